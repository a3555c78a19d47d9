"""python -m benchmarks.words LABELS.tsv [WORD=LABEL]...: what the real player plays for a word, with no key pressed.

Each word is tried on the files as they are, and on copies that have their label as a genre tag.
With WORDs, it is only the files as they are; with none, each label is its own word.
"""

import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import mutagen

from benchmarks.harness import Installed
from skipplay.evaluation import labels

TRACKS, STARTS = 20, 3


def hands_off(home, word):
    """A seek to just before the end lets each track end by itself."""
    status, heard = home.do("start", word), []
    while len(heard) < TRACKS:
        heard.append(Path(status["track"]["path"]).name)
        home.do("seek", status["track"]["duration_s"] - 0.1)
        status = home.wait(lambda now, last=status["play"]: now["play"] != last and now["phase"] == "playing")
    return heard


def run(entries, words, *, tagged):
    label_of = {Path(entry.path).name: entry.genre for entry in entries}
    home = Installed(Path(tempfile.mkdtemp(prefix="sp")))
    try:
        home.music.mkdir()
        for entry in entries:
            copy = shutil.copy(entry.path, home.music)
            if tagged:
                file = mutagen.File(copy, easy=True)
                file["genre"] = entry.genre
                file.save()
        home.index(home.music)
        home.out("backup", home.path / "new.db")
        home.start()
        for word, label in words:
            runs = []
            for _ in range(STARTS):
                home.do("restore", home.path / "new.db")
                runs.append(Counter(label_of[name] for name in hands_off(home, word)))
            spread = ", ".join(f"{name} {count / STARTS:.1f}" for name, count in sum(runs, Counter()).most_common(4))
            print(
                f"  {word:14} {label:10} {' '.join(f'{each[label]:2}' for each in runs)} of {TRACKS}   ({spread})",
                flush=True,
            )
    finally:
        home.close()


if __name__ == "__main__":
    collection = labels.read(sys.argv[1])
    asked = [pair.split("=") for pair in sys.argv[2:]]
    print("as they are")
    run(collection, asked or [(name, name) for name in sorted({entry.genre for entry in collection})], tagged=False)
    if not asked:
        print("with genre tags")
        run(collection, [(name, name) for name in sorted({entry.genre for entry in collection})], tagged=True)
