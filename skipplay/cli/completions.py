"""skipplay completions: scripts for bash, zsh and fish, from the command table and the parser."""

import argparse
import shlex
from collections.abc import Iterator

from skipplay.cli import parser
from skipplay.config.settings import LIVE
from skipplay.protocol.commands import COMMANDS, LISTS


def run(arguments: argparse.Namespace) -> None:
    print(script(arguments.shell), end="")


def script(shell: str) -> str:
    lines = {"bash": _bash, "zsh": _zsh, "fish": _fish}[shell]
    return "\n".join([*lines(*_tables()), ""])


Words = dict[str, list[str]]


def _tables() -> tuple[dict[str, str], Words, Words]:
    """Each command's help, what may follow each command, and what may follow a word."""
    about, following = dict[str, str](), Words()
    for name, command in COMMANDS.items():
        first, *rest = name.split()
        about.setdefault(first, "manage the stations" if first == "station" else command.help)
        following.setdefault(first, []).extend(rest)
    following |= {"set": list(LIVE), "list": list(LISTS), "repeat": ["queue", "track", "off"]}
    for name, each in parser.build()[1].items():
        about[name] = each.description or ""
        shown = [action for action in each._actions if action.help != argparse.SUPPRESS]
        following[name] = [word for action in shown for word in action.option_strings or action.choices or ()]
    values = {word: choices for option, choices in parser.VALUES.items() for word in (option, option[2:])}
    return about, {name: words for name, words in following.items() if words}, values


def _cases(
    about: dict[str, str], following: Words, values: Words, *, command: str, previous: str, position: str
) -> Iterator[str]:
    yield f'    case "{position}:{command}:{previous}" in'
    yield f'        1:*) offered="{" ".join(about)}" ;;'
    yield from (f'        *:{word}) offered="{" ".join(choices)}" ;;' for word, choices in values.items())
    yield from (f'        *:{name}:*) offered="{" ".join(words)}" ;;' for name, words in following.items())
    yield "    esac"


def _bash(about: dict[str, str], following: Words, values: Words) -> Iterator[str]:
    yield from ("# Made by: skipplay completions bash", "_skipplay() {", "    local offered=")
    yield from _cases(about, following, values, command="${COMP_WORDS[1]}", previous="$3", position="$COMP_CWORD")
    yield "    [[ $2 == -* ]] || offered=${offered%%-h *}  # options only after a dash, so that file names complete"
    yield from ('    COMPREPLY=($(compgen -W "$offered" -- "$2"))', "}", "complete -o default -F _skipplay skipplay")


def _zsh(about: dict[str, str], following: Words, values: Words) -> Iterator[str]:
    yield from ("#compdef skipplay", "# Made by: skipplay completions zsh", "local offered=")
    cases = _cases(
        about, following, values, command="${words[2]}", previous="${words[CURRENT-1]}", position="$((CURRENT-1))"
    )
    yield from (line[4:] for line in cases)
    yield from ("[[ $PREFIX == -* ]] || offered=${offered%%-h *}", "compadd -- ${=offered} || _files")


def _fish(about: dict[str, str], following: Words, values: Words) -> Iterator[str]:
    yield "# Made by: skipplay completions fish"
    for name, text in about.items():
        yield f"complete -c skipplay -f -n __fish_use_subcommand -a {name} -d {shlex.quote(text)}"
    for name, words in following.items():
        for word in words:
            offer = (
                f"-l {word[2:]}"
                if word.startswith("--")
                else f"-s {word[1:]}"
                if word.startswith("-")
                else f"-f -a {word}"
            )
            choices = f" -x -a '{' '.join(values[word])}'" if word.startswith("--") and word in values else ""
            yield f"complete -c skipplay -n '__fish_seen_subcommand_from {name}' {offer}{choices}"
