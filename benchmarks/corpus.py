"""Full-length real music in five formats. Needs the ffmpeg program."""

import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import mutagen

from skipplay.library.scan import audio_files

ENCODINGS = {
    "mp3": "-ar 44100 -c:a libmp3lame -b:a 192k -compression_level 7",
    "flac": "-ar 44100 -sample_fmt s16",
    "m4a": "-ar 44100 -c:a aac -aac_coder fast -b:a 192k",
    "ogg": "-ar 44100 -c:a libvorbis -q:a 5",
    "opus": "-c:a libopus -b:a 128k -compression_level 2",
}
TRACKS, CUTS = 10, 15


def _seconds(path):
    try:
        return mutagen.File(path).info.length
    except (mutagen.MutagenError, AttributeError):
        return 0


def _ffmpeg(*words):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, words)], check=True)


def transcoded(music, work):
    """Each track is also cut at later starts, which gives other excerpts and other identities at no cost."""
    folders = {suffix: work / suffix for suffix in ENCODINGS}
    if all(len(list(folder.glob("*"))) == TRACKS * CUTS for folder in folders.values()):
        return folders
    sources = [path for path in sorted(audio_files(str(music))) if 205 < _seconds(path) < 290]
    if len(sources) < TRACKS:
        raise SystemExit(f"{music} needs {TRACKS} tracks of about four minutes")

    def encode(job):
        number, source, suffix = job
        folders[suffix].mkdir(parents=True, exist_ok=True)
        first = folders[suffix] / f"{number}-0.{suffix}"
        _ffmpeg("-i", source, "-vn", "-ac", 2, *ENCODINGS[suffix].split(), first)
        cuts = [["-ss", cut, "-c", "copy", folders[suffix] / f"{number}-{cut}.{suffix}"] for cut in range(1, CUTS)]
        if suffix == "flac":  # a copied FLAC stream would keep the old length in its header
            cuts = [[*cut[:2], cut[-1]] for cut in cuts]
        _ffmpeg("-i", first, *(word for cut in cuts for word in cut))

    chosen = random.Random(0).sample(sources, TRACKS)
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(encode, [(number, source, suffix) for number, source in enumerate(chosen) for suffix in ENCODINGS])
        )
    return folders
