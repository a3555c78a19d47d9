"""Setting libmpv up."""

import io
import locale
import wave
from contextlib import suppress
from typing import Any

from skipplay.analysis.formats import DEMUXERS
from skipplay.errors import SkipplayError
from skipplay.library.track import Place

NO_LIBMPV = (
    "libmpv is missing; install it (Debian and Ubuntu: apt install libmpv2, Fedora: dnf install mpv-libs, "
    "Arch: pacman -S mpv, macOS: brew install mpv)"
)
_OPTIONS = {
    "video": "no",
    "audio-display": "no",
    "idle": "yes",
    "gapless-audio": "weak",
    "hr-seek-demuxer-offset": "0.5",  # a lossy decoder needs a run-up
    "prefetch-playlist": "yes",
    "audio-client-name": "skipplay",
    # A file must never lead mpv to other files, to scripts or to the network.
    "access-references": "no",
    "demuxer": "lavf",
    "demuxer-lavf-o": f"format_whitelist=[{','.join(DEMUXERS)}]",
    "load-scripts": "no",
    "autoload-files": "no",
    "demuxer-max-bytes": "4MiB",
    "demuxer-max-back-bytes": "1MiB",
}
# Built-in scripts. Each costs a thread, and not every build has them.
_SCRIPTS = (
    "ytdl osc load-stats-overlay load-osd-console load-console load-auto-profiles load-select load-positioning "
    "load-commands load-context-menu"
)


def load_library() -> Any:
    try:
        import mpv
    except OSError:
        raise SkipplayError(NO_LIBMPV) from None
    locale.setlocale(locale.LC_NUMERIC, "C")
    return mpv


def new_instance(output: str) -> Any:
    mpv = load_library().MPV(**_OPTIONS)
    for script in _SCRIPTS.split():
        with suppress(AttributeError):
            mpv[script] = False
    try:
        set_output(mpv, output)
    except SkipplayError:
        mpv.terminate()
        raise
    return mpv


def has_old_ffmpeg() -> bool:
    """mpv 0.35, with version 2 of its API, came out after FFmpeg 5.1."""
    return bool(load_library().MPV_VERSION < (2, 0))


def set_output(mpv: Any, output: str) -> None:
    try:
        mpv["ao"] = "" if output == "auto" else output
    except (ValueError, TypeError, AttributeError, RuntimeError):
        raise SkipplayError(f"mpv has no audio output {output}; try auto, pipewire, pulse, alsa or null") from None


def check_output(output: str) -> None:
    """Only that mpv knows the name."""
    new_instance(output).terminate()


def silence() -> Place:
    """Half a second of it, to try the sound device with."""
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, 44100, 0, "NONE", ""))
        out.writeframes(bytes(44100))
    return Place(f"hex://{file.getvalue().hex()}")
