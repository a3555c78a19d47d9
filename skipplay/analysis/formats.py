"""Which files count as audio."""

from skipplay.errors import SkipplayError

# The suffix only finds a file. Its content decides how it is read.
SUFFIXES = frozenset("aac aif aifc aiff alac ape dff dsf flac m4a m4b mka mp2 mp3 mpc oga ogg opus wav wma wv".split())

# FFmpeg would otherwise follow a text playlist named .mp3 to other files, or to the network.
DEMUXERS = (
    *("aac", "aiff", "ape", "asf", "dsf", "flac", "iff", "matroska"),
    *("mov", "mp3", "mpc", "mpc8", "ogg", "w64", "wav", "wv"),
)


class Unusable(SkipplayError):
    """The file's content cannot be analysed, and will not be until it changes."""
