import csv
import io
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from importlinter.cli import lint_imports

from skipplay.cli import IN_PROCESS, parser
from skipplay.daemon.handlers import HANDLERS
from skipplay.library import playlists
from skipplay.protocol.commands import COMMANDS
from tests.conftest import needs
from tests.signals import song

TOP = Path(__file__).parent.parent


def imported(home, *words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *home.command(*words)[1:]],
        env=home.env,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        check=True,
    )
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def playlist(home, *words):
    home.out("playlist", *words, "-o", home.path / "l.m3u8", "--force")
    return [entry.path for entry in playlists.read(str(home.path / "l.m3u8"))[0]]


def test_the_layers_hold(monkeypatch):
    monkeypatch.chdir(TOP)
    assert lint_imports(no_cache=True) == 0


def test_the_command_tables_agree():
    assert set(IN_PROCESS) == set(parser.build()[1])
    assert set(COMMANDS) == {*HANDLERS, "status", "subscribe", "quit"}
    for path, text in runpy.run_path(str(TOP / "contrib/generate.py"))["generated"]().items():
        assert path.read_text() == text, "run contrib/generate.py"


def test_the_help_lists_every_command_and_the_listeners_first(home):
    text = home.out("--help")
    line_of = {name: text.index(f"\n  {name} ") for name in (*IN_PROCESS, *COMMANDS)}
    assert line_of["start"] < line_of["skip"] < line_of["backup"] < line_of["eval"]


def test_headless_commands_import_nothing_heavy(playing, tracks):
    heavy = {"textual", "numpy", "scipy", "sklearn", "av", "mpv", "matplotlib"}
    assert not imported(playing, "skip") & (heavy | {"argparse", "asyncio", "sqlite3"})
    assert not (imported(playing, "start", "--seed", tracks[0].path) | imported(playing, "index")) & heavy
    loaded = (
        {
            Path(line.split()[-1]).parent.name
            for line in Path(f"/proc/{playing.settled()['pid']}/maps").read_text().splitlines()
        }
        if sys.platform == "linux"
        else set()
    )
    assert not loaded & {"sklearn", "av", "scipy.libs", "matplotlib"}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("skipp", "did you mean skip"),
        ("skip", "not running; start it"),
        ("seek", "usage: seek TIME"),
        ("station", "station list or"),
        ("start --seed gone.mp3", "there is no file"),
        ("start --sed x", "--help"),
        ("start --measure g2", "one of auto, neural, g1c+"),
        ("start --library /no/such", "not a folder"),
        ("start", "no library yet"),
        ("index", "skipplay index DIR"),
        ("similar x.mp3", "there is no file"),
        ("matrix -o x.npz", "run skipplay index"),
        ("playlist -n 0", "above 0"),
        ("map -o x.html", "no analysed tracks"),
        ("status --format {nope}", "{title}"),
        ("eval gone.tsv", "No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_daemon(home, words, said):
    assert said in home.error(*words.split())
    assert not (home.path / "skipplay.sock").exists()


def test_a_bad_config_a_damaged_store_and_a_missing_libmpv(home):
    seed = song(home.music / "a.flac")
    home.configure("artist_gap = 'many'")
    assert re.search(r"config\.toml: artist_gap must be", home.error("start", "--seed", seed))
    assert "FAIL  config" in home.run("doctor").stdout
    home.configure("")
    (home.path / "sitecustomize.py").write_text("import ctypes.util\nctypes.util.find_library = lambda name: None\n")
    home.env["PYTHONPATH"] = str(home.path)
    assert "apt install libmpv2" in home.error("start", "--seed", seed)
    assert "FAIL  libmpv" in home.run("doctor").stdout
    (home.path / "state/stations.db").write_text("junk" * 999)
    assert "left untouched" in home.error("start", "--seed", seed)
    assert (home.path / "state/stations.db").read_text() == "junk" * 999


def test_doctor(home, tracks):
    assert "FAIL" not in home.out("doctor")
    home.music.mkdir()
    home.out("library", "add", home.music)
    next((home.path / "cache/5x6").glob("g1.*")).unlink()
    failures = [line for line in home.run("doctor").stdout.splitlines() if line.startswith("FAIL")]
    assert ["skipplay index" in failures[0], "library remove" in failures[1]] == [True, True]


def test_similar_and_matrix_agree_and_take_a_file_from_outside(home, tracks):
    home.out("matrix", "-o", home.path / "m.npz")
    with np.load(home.path / "m.npz") as arrays:
        paths, distances = arrays["paths"], arrays["distances"]
    assert [track["path"] for track in home.json("similar", paths[0], "-n", 5)] == paths[
        distances[0].argsort()[1:6]
    ].tolist()
    outsider = song(home.path / "x.flac", style="metal")
    assert all("Metal" in track["path"] for track in home.json("similar", outsider, "-n", 3))
    assert home.index()["found"] == 40
    assert "audio file" in home.error("matrix", "-o", tracks[0].path)
    (home.path / "junk.mp3").write_text("junk")
    assert "cannot analyse" in home.error("similar", home.path / "junk.mp3")


def test_what_should_never_come_up(home):
    kinds = {
        "a": {},
        "b": {},
        "c": {},
        "jingle": {"seconds": 5},
        "carol": {"album": "A Christmas Album"},
        "sleigh": {"genre": "Holiday"},
    }
    paths = {name: song(home.music / f"{name}.flac", n, **options) for n, (name, options) in enumerate(kinds.items())}
    home.index(home.music)

    def offered(seed):
        by_similar = {Path(track["path"]).stem for track in home.json("similar", paths[seed])}
        assert by_similar == {Path(path).stem for path in playlist(home, "--seed", paths[seed])[1:]}
        return by_similar

    home.configure("[exclude]\nchristmas = 'never'")
    assert offered("a") == {"b", "c"}
    assert offered("carol") == {"a", "b", "c", "sleigh"}


def test_playlists(playing, tracks):
    style = {track.path: track.style for track in tracks}
    by_count = playlist(playing, "--seed", tracks[10].path, "-n", 6)
    assert (by_count[0], len(set(by_count)), {style[path] for path in by_count}) == (tracks[10].path, 6, {"piano"})
    assert len(playlist(playing, "--seed", "amber harbour", "--minutes", 1)) == 3
    assert len(playlist(playing, "--seed", tracks[0].path, "-n", 99)) == 40
    path = playlist(playing, "--seed", tracks[0].path, "--to", tracks[-1].path, "-n", 8)
    assert (len(set(path)), path[0], path[-1], style[path[1]], style[path[-2]]) == (
        8,
        tracks[0].path,
        tracks[-1].path,
        "club",
        "ambient",
    )
    skipped = playing.do("next")["track"]["path"]
    playing.do("skip")
    playing.do("station", "save", "mine")
    assert skipped not in playlist(playing, "--station", "mine", "-n", 30)


def test_history_and_its_exports(home):
    home.start("--seed", song(home.music / "a.flac", title="=cmd()\nx", artist="A, B"), "--library", home.music)
    home.do("play", song(home.path / "b.flac", 1))
    home.wait(lambda status: status["position_s"] >= 1)
    home.do("skip")
    home.do("quit")
    exported = home.json("history")
    assert [play["verdict"] for play in exported["plays"]][:2] == ["accepted", "skipped"]
    assert (sum(period["skips"] for period in exported["periods"]), exported["plays"][1]["heard_s"] > 0.5) == (1, True)
    first = next(csv.DictReader(io.StringIO(home.out("history", "--csv"))))
    assert (first["title"], first["artists"]) == ("'=cmd() x", "A, B")
    assert "+ A, B - =cmd() x" in home.out("history")


def test_the_waybar_module_follows_the_player_and_outlives_it(home):
    home.start("--seed", song(home.music / "a.flac", title='"Q" \\'), "--library", home.music)
    module = json.loads((TOP / "contrib/waybar.jsonc").read_text().partition("\n")[2])["custom/skipplay"]
    with subprocess.Popen(home.command(*shlex.split(module["exec"])[1:]), env=home.env, stdout=subprocess.PIPE) as bar:
        try:
            for command, text, state in (
                ("status", '"Q" \\', "playing"),
                ("pause", '"Q" \\', "paused"),
                ("quit", "", "stopped"),
            ):
                home.do(command)
                shown = json.loads(bar.stdout.readline())
                assert (shown["text"], shown["class"]) == (text, state)
        finally:
            bar.kill()


def test_the_demo_needs_no_music_and_leaves_nothing(home):
    command = home.command("demo", "--audio-output", "pulse")
    env = home.env | {"PULSE_SERVER": f"unix:{home.path}/none"}
    with subprocess.Popen(
        command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as demo:
        lines = [demo.stdout.readline() for _ in range(2)]
        demo.terminate()
        throwaway = re.search(r"SKIPPLAY_HOME=(\S+)", demo.stderr.read())[1]
    assert (lines[0].startswith("playing: Club"), "silently" in lines[1]) == (True, True)
    assert not os.path.exists(throwaway)
    assert os.listdir(home.path) == ["config.toml"]


@needs("systemd-analyze")
@pytest.mark.parametrize("unit", ["skipplay.service", "skipplay-mpd.service"])
def test_the_systemd_units(tmp_path, unit):
    command = ["systemd-analyze", "--user", "verify", TOP / "contrib" / unit]
    done = subprocess.run(
        command,
        env={"XDG_RUNTIME_DIR": tmp_path, "HOME": tmp_path, "PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, unit in done.stderr) == (0, False), done.stderr


@needs("bash", "zsh", "fish")
def test_completions_work_in_each_shell():
    folder = TOP / "contrib/completions"
    scripts = {
        "bash": f"source {folder}/skipplay.bash; COMP_WORDS=(skipplay station s) COMP_CWORD=2; "
        "_skipplay skipplay s station; echo ${COMPREPLY[@]}",
        "zsh": f"compadd() {{ echo $@ }}; words=(skipplay station s) CURRENT=3; source {folder}/_skipplay",
        "fish": f"source {folder}/skipplay.fish; complete -C 'skipplay station s'",
    }
    for shell, script in scripts.items():
        assert {"save", "switch"} <= set(subprocess.check_output([shell, "-c", script], text=True).split()), shell


def test_the_hotkey_examples_name_real_commands():
    for file in (TOP / "contrib/hotkeys").iterdir():
        used = re.findall(r"\w+", " ".join(re.findall(r"skipplay (\S+)", file.read_text())))
        assert len(used) == 5 and set(used) <= set(COMMANDS)
