"""Each command through the CLI, the socket and the TUI."""

import json
import shlex
import time
from functools import partial

from benchmarks.harness import median_ms, report, terminal, wall_ms


def run(home):
    track = home.start("--station", "long")["track"]
    word, path = track["title"].split()[0], track["path"]
    pairs = [
        ("status",),
        ("accept",),
        ("next",),
        ("love", "undo"),
        ("skip", "undo"),
        ("ban", "undo"),
        ("previous",),
        ("toggle",),
    ]
    pairs += [
        ("seek +1",),
        ("volume -1",),
        ("set artist_gap 2", "set artist_gap 3"),
        ("set heuristic D", "set heuristic adaptive"),
    ]
    pairs += [
        ("recent",),
        ("station list",),
        (f"search {word}",),
        *(
            (f"search {words}",)
            for words in ("nothing like this", "a", "jazz", "calm 70s rock", "rock -ba", "unplayed")
        ),
        *((f"search {words}",) for words in (track["artists"][0], f"artist:{word[:3]} year:1970..", f"path:{word}")),
        ("loved",),
        ("taste",),
        *((f"list {what} --from 3000 --count 200",) for what in ("artists", "albums", "added", "history")),
        ("list genres",),
        (f"list similar --count 30 {track['artists'][0]}",),
        (
            "queue genre:jazz",
            "queue shuffle",
            "queue move 5000 3",
            "queue remove 9",
            "queue list --count 200",
            "skip",
            "unqueue",
        ),
        (f"queue {shlex.quote(path)}", "unqueue"),
    ]
    pairs += [(f"start --seed {word}", "start calm jazz", "station switch long")]
    with home.connect() as socket:

        def ask(line):
            reply = socket.ask(line)
            assert reply["ok"], json.dumps(reply)

        for lines in pairs:
            times = {(way, line): [] for line in lines for way in ("socket", "cli")}
            for way, send in (("socket", ask), ("cli", lambda line: home.out(*shlex.split(line)))) * 3:
                for line in lines:
                    times[way, line].append(wall_ms(partial(send, line)))
                    home.settled()
                    time.sleep(0.05)
            for line in lines:
                by_socket, by_cli = (sorted(times[way, line])[1] for way in ("socket", "cli"))
                report(
                    f"socket: {line[:30]}" + (f" after {lines[0][:16]}" if line == "undo" else ""),
                    by_socket,
                    "ms",
                    f"CLI {by_cli:.0f} ms",
                )
    out = home.path / "out"
    for words in (
        ["similar", path],
        ["playlist", "--seed", path],
        ["playlist", "--only", "calm jazz"],
        ["playlist", "--seed", path, "--to", home.do("status")["track"]["path"]],
        ["history"],
        ["map", "--rebuild", "-o", f"{out}.html"],
        ["map", "-o", f"{out}.html"],
        ["map", "-o", f"{out}.png"],
        ["browse"],
        ["browse"],
        ["artists", "similar", track["artists"][0]],
        ["doctor"],
    ):
        shown = " ".join(
            each.rpartition(".")[2] for each in words if each == words[0] or each.startswith(("--", str(out)))
        )
        report(f"CLI: {shown}", median_ms(partial(home.out, *words), 1), "ms")
    home.do("pause")
    with terminal(home) as screen:
        screen.until("Up next")
        report("TUI: s to the new track shown", screen.press("s", "▶"), "ms")
        home.do("pause")
        for key, shown in (
            ("3", "Tracks"),
            ("l", "Title"),
            ("4", "Year"),
            ("G", "Zenzen"),
            ("7", "Title"),
            ("1", "Up next"),
        ):
            report(f"TUI: {key} in the library", screen.press(key, shown), "ms")
        report("TUI: / to the search", screen.press("/", "Search"), "ms")
        report("TUI: a word to its results", screen.press(word.lower(), word), "ms")
        screen.press("\x1b", "Up next")
        report("TUI: m to the map", screen.press("m", "timbre"), "ms")
        report("TUI: t to the tree", screen.press("t", " artists\x1b"), "ms")
    home.quit()
