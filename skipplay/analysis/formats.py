"""Which files count as audio."""

from skipplay.errors import SkipplayError

# The suffix only finds a file. Its content decides how it is read.
SUFFIXES = frozenset(
    "aac aif aifc aiff alac ape caf dff dsf flac m4a m4b m4p m4r mka mp+ mp2 mp3 mp4 mpc mpga mpp oga ogg opus spx tak "
    "tta w64 wav weba webm wma wv".split()
)
MAY_BE_VIDEO = (".mp4", ".webm")
# Audio that is counted, and not read.
OTHER_SUFFIXES = frozenset(
    "3ga 3gp aa aax ac3 amr au dts eac3 it mid midi mod nsf ofr ra s3m shn sid spc vgm vgz xm".split()
)
LARGEST_TAG = 32 * 2**20  # or picture

# Why a sound file is no music.
TOO_SHORT, SILENT, VIDEO = "less than 0.5 s of sound", "only silence", "it is a video"

# FFmpeg would otherwise follow a text playlist named .mp3 to other files, or to the network.
DEMUXERS = (
    *("aac", "aiff", "ape", "asf", "caf", "dsf", "flac", "iff", "matroska"),
    *("mov", "mp3", "mpc", "mpc8", "ogg", "tak", "tta", "w64", "wav", "wv"),
)


class Unusable(SkipplayError):
    """The file's content cannot be analysed, and will not be until it changes."""


def id3_size(start: bytes) -> int:
    """Of the ID3v2 tag that a file begins with, from its first ten bytes; 0 for none."""
    if not start.startswith(b"ID3") or len(start) < 10:
        return 0
    footer = 10 if start[5] & 0x10 else 0
    return 10 + footer + sum(byte << 7 * place for place, byte in enumerate(reversed(start[6:10])))
