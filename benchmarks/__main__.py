"""python -m benchmarks MUSIC: every speed figure, beside the peers, in one run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import commands, corpus, indexing, playing, synthetic

PARTS = ("indexing", "playing", "commands")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("music", type=Path, help="a folder of full-length real music")
parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10_000, 100_000])
parser.add_argument("--only", choices=PARTS, nargs="*", default=PARTS)
parser.add_argument("--keep", type=Path, help="keep the transcoded files and the libraries here for the next run")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="sp") as scratch:
    work = (arguments.keep or Path(scratch)).absolute()
    folders = corpus.transcoded(arguments.music, work / "formats")
    if "indexing" in arguments.only:
        indexing.run(folders)
    for size in arguments.sizes:
        print(f"\n{size:,} tracks")
        library = synthetic.library(arguments.music, folders["mp3"], work, size)
        if "indexing" in arguments.only and 2000 <= size <= 11_000:
            indexing.matrix(library, folders["mp3"])
        if "playing" in arguments.only:
            playing.run(library, folders)
        if "commands" in arguments.only:
            commands.run(library)
