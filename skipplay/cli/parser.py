"""The commands that run in this process. Each has a module of its own name, imported only when it is used."""

import argparse
import importlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NoReturn

from skipplay.cli import IN_PROCESS
from skipplay.errors import SkipplayError
from skipplay.protocol.commands import COMMANDS, parse
from skipplay.radio.choosers import CHOOSERS
from skipplay.similarity.measures import MEASURES

VALUES = {"--measure": ["auto", *MEASURES, "custom"], "--heuristic": list(CHOOSERS), "--player": ["mpv", "mpd"]}
_TO_LISTEN = ("start", "status", "demo")
_FOR_RESEARCH = ("eval", "tune", "compare", "inspect", "matrix")
_SETTINGS = {
    "measure": ("M", ", ".join(VALUES["--measure"])),
    "heuristic": ("H", ", ".join(VALUES["--heuristic"])),
    "artist-gap": ("N", "tracks before an artist may return"),
    "variety": ("V", "from 0 (close) to 1 (adventurous)"),
    "audio-output": ("AO", "an mpv audio output, such as pipewire, alsa or null"),
    "player": ("P", "mpv, which is built in, or your own mpd"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SkipplayError(f"{message}; see {self.prog} --help")


def run(words: list[str]) -> None:
    top, each = build()
    if words[:1] == ["artists"]:  # an option may stand between its action and the name
        arguments = each["artists"].parse_intermixed_args(
            words[1:], argparse.Namespace(command="artists", version=False)
        )
    else:
        arguments = top.parse_args(_with_carets(words) if words[:1] in (["start"], ["playlist"]) else words)
    if arguments.version:
        from importlib.metadata import version

        print("skipplay", version("skipplay"))
    elif arguments.command == "help":
        topic = " ".join(arguments.topic)
        print(each.get(topic, top).format_help() if topic in ("", *each) else describe(arguments.topic))
    else:
        importlib.import_module(f"skipplay.cli.{arguments.command or 'attach'}").run(arguments)


def describe(words: list[str]) -> str:
    """The help for a player command, or for a family of them."""
    names = [name for name in COMMANDS if f"{name} ".startswith(" ".join(words) + " ")]
    return _player_help(names or [parse(words, IN_PROCESS).name])


def build() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    top = _Parser(
        prog="skipplay",
        description="Radio from your own music files that learns from one key.\n"
        "Begin with: skipplay start --seed song.mp3. With no command, the TUI attaches.",
        usage="skipplay [COMMAND] ...",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="store_true", help="show the version")
    commands = top.add_subparsers(dest="command", prog="skipplay", metavar="COMMAND", help=argparse.SUPPRESS)

    def command(name: str, about: str, *settings: str, json: bool = False) -> Callable[..., object]:
        parser = commands.add_parser(name, description=about)
        for setting in settings:
            parser.add_argument(f"--{setting}", metavar=_SETTINGS[setting][0], help=_SETTINGS[setting][1])
        if json:
            parser.add_argument("--json", action="store_true", help="print JSON")
        return parser.add_argument

    def seeds(add: Callable[..., object]) -> None:
        add("words", nargs="*", metavar="WORDS", help="files, or a query such as: calm jazz, 70s, artist:abba, loved")
        add("--seed", action="append", default=[], help="a file, a folder, a playlist or a query; may be repeated")
        add("--only", metavar="QUERY", help="never leave the tracks that match; '' lifts a station's limit")
        add("--station", metavar="NAME", help="a named station")

    add = command("start", "play a seed or some words, or resume a station", *_SETTINGS)
    seeds(add)
    add("--library", action="append", default=[], metavar="DIR", help="add a music folder, and remember it")
    add("--no-tui", action="store_true", help="return once the seed is playing")
    add = command("status", "show what is playing", json=True)
    add("--format", metavar="TEMPLATE", help="such as '{artist} - {title} {position}/{duration}'")
    add("--follow", action="store_true", help="print a line whenever it changes")
    add("--escape", choices=["json", "markup"], help="escape the template's fields for JSON or for Pango markup")
    add = command("daemon", "run the player in the foreground, for systemd", *_SETTINGS)
    add("--detached", action="store_true", help=argparse.SUPPRESS)
    add = command("demo", "try it on a small generated library, in throwaway state", "audio-output")
    add("--no-tui", action="store_true", help="play in the foreground until interrupted")
    add = command("index", "analyse the library now", "measure", json=True)
    add("folders", nargs="*", metavar="DIR", help="add a music folder, and remember it")
    add("--jobs", metavar="N", help="worker processes")
    add("--quick", action="store_true", help="stop once every track can play, before the slow stage")
    add("--failed", action="store_true", help="list the files that could not be analysed")
    add = command("library", "list or change the music folders")
    add("action", nargs="?", default="list", choices=["list", "add", "remove", "forget-missing"])
    add("folder", nargs="?", metavar="DIR")
    add = command("matrix", "export the distance matrix", "measure")
    add("-o", "--output", required=True, metavar="FILE.npz")
    add = command("similar", "list a track's nearest neighbours", "measure", json=True)
    add("file", metavar="FILE", help="a file, or some words")
    add("-n", type=_positive(int), default=10, help="how many (default 10)")
    add = command("playlist", "write a static playlist", "measure", "heuristic", "artist-gap", "variety")
    seeds(add)
    add("--queue", action="store_true", help="write the queue instead")
    add("--to", metavar="FILE", help="make it a smooth path from the seed to this track")
    add("-n", type=_positive(int), help="how many tracks (default 20)")
    add("--minutes", type=_positive(float), metavar="M", help="how long")
    add("-o", "--output", metavar="FILE.m3u8", help="instead of standard output")
    add("-f", "--force", action="store_true", help="overwrite that file if it exists")
    add = command("history", "show or export what was played, with skips per hour", json=True)
    add("--csv", action="store_true", help="print every play as CSV")
    add("--station", metavar="NAME", help="only this station")
    add("--by", choices=["day", "week", "month"], default="day", help="the period of the skip rates")
    add("-n", type=_positive(int), help="only the last N plays and periods (default 20, or all in an export)")
    add = command(
        "eval", "score measures and heuristics against simulated listeners", "artist-gap", "variety", json=True
    )
    add("labels", metavar="LABELS.tsv", help="columns path, genre and artist; or a folder of files with genre tags")
    for setting in ("measure", "heuristic"):
        add(f"--{setting}", action="append", metavar=_SETTINGS[setting][0], help="repeat it, or use commas, to compare")
    add("--pair", action="append", default=[], metavar="A,B", help="two related genres, for the change of mood")
    add("--songs", type=_positive(int), default=20, metavar="N", help="accepted tracks that end a run (default 20)")
    add("--cache", metavar="DIR", help="keep this collection's analysis here for the next run")
    add("--plot", nargs="?", const="eval.png", metavar="FILE.png", help="draw confusion matrices and skips by position")
    add = command("tune", "search for a recipe's weights on one collection, and report on another", json=True)
    add("tune_on", metavar="TUNE.tsv")
    add("report_on", metavar="REPORT.tsv")
    add("--components", metavar="A,B", help="the components to weigh (default: all that are quick)")
    add = command("compare", "a blind listening test of two measures", "audio-output")
    add("measures", nargs=2, metavar="MEASURE")
    add("-n", type=_positive(int), default=12, help="how many seeds (default 12)")
    add = command("inspect", "draw what the analysis sees in a file")
    add("file", metavar="FILE")
    add("-o", "--output", required=True, metavar="FILE.png")
    add = command("map", "see the library as islands, in the TUI or in a file", "measure")
    add("-o", "--output", metavar="FILE.html|FILE.png")
    add("--rebuild", action="store_true", help="arrange the map afresh")
    add("--layer", default="islands", help="for a picture: bass, pace, brightness, loudness or a genre")
    add = command("browse", "show the artists as a tree of labelled groups", json=True)
    add("--depth", type=_positive(int), help="levels to print (default 2, or all in JSON)")
    add = command("artists", "list the artists like one, or fetch the artists' articles from Wikipedia", json=True)
    add("action", choices=["similar", "fetch"])
    add(
        "name",
        nargs="*",
        metavar="NAME",
        help="an artist; fetch takes all that it has not asked about, if none is named",
    )
    add(
        "--by",
        choices=["text", "sound", "both"],
        default="both",
        type=str.lower,
        help="what similar goes by (default both)",
    )
    add("-n", type=_positive(int), default=10, help="how many similar ones (default 10)")
    add("--contact", metavar="ADDRESS", help="your email address, for Wikipedia, which then lets fetch go faster")
    add("--api", metavar="URL", help="the api.php of a mirror of the English Wikipedia")
    add("-y", "--yes", action="store_true", help="fetch without asking")
    add = command("model", "show or install the neural model, which the best measure needs")
    add("action", nargs="?", default="show", choices=["show", "install"])
    add("--from", dest="wheel", metavar="FILE", help="a copy of musicnn-0.1.0-py3-none-any.whl, in place of a download")
    command("backup", "copy the stations, history, loves and bans to one file")("file", metavar="FILE")
    command("doctor", "check the installation and say how to mend it", "player")
    add = command("completions", "print a shell's completions")
    add("shell", choices=["bash", "zsh", "fish"])
    command("help", "show this help, or a command's")("topic", nargs="*", metavar="COMMAND")
    top.epilog = _overview(commands.choices)
    return top, dict(commands.choices)


def _overview(parsers: Mapping[str, argparse.ArgumentParser]) -> str:
    def listed(names: Iterable[str]) -> str:
        return "\n".join(f"  {name:25} {parsers[name].description}" for name in names)

    sections = {
        "to listen": listed(_TO_LISTEN),
        "while it plays (add --json for the whole reply)": _player_help(
            [name for name in COMMANDS if name not in parsers]
        ),
        "your library, and setting up": listed(name for name in parsers if name not in _TO_LISTEN + _FOR_RESEARCH),
        "research tools": listed(_FOR_RESEARCH),
    }
    return "\n\n".join(f"{heading}:\n{lines}" for heading, lines in sections.items())


def _with_carets(words: list[str]) -> list[str]:
    """A query's -live would be taken for an option, and ^live means the same. -n5 and -ofile.m3u are options."""
    end = words.index("--") if "--" in words else len(words)
    return [re.sub(r"^-(?!n\d+$|o.*[./])(?=\w.)", "^", word) for word in words[:end]] + words[end:]


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) <= 1e6:
            raise argparse.ArgumentTypeError(f"must be above 0 and at most a million, not {text}")
        return value

    return number


def _player_help(names: list[str]) -> str:
    return "\n".join(f"  {f'{name} {COMMANDS[name].usage}':25} {COMMANDS[name].help}" for name in names)
