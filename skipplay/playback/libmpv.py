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


def new_instance(output: str, replaygain: str) -> Any:
    mpv = load_library().MPV(**_OPTIONS)
    for script in _SCRIPTS.split():
        with suppress(AttributeError):
            mpv[script] = False
    mpv["replaygain"] = "no" if replaygain == "off" else replaygain
    try:
        set_output(mpv, output)
    except SkipplayError:
        mpv.terminate()
        raise
    return mpv


def set_output(mpv: Any, output: str) -> None:
    try:
        mpv["ao"] = "" if output == "auto" else output
    except (ValueError, TypeError, AttributeError, RuntimeError):
        raise SkipplayError(f"mpv has no audio output {output}; try auto, pipewire, pulse, alsa or null") from None


def check_output(output: str) -> None:
    """Only that mpv knows the name."""
    new_instance(output, "off").terminate()


def silence() -> Place:
    """Half a second of it, to try the sound device with."""
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, 44100, 0, "NONE", ""))
        out.writeframes(bytes(44100))
    return Place(f"hex://{file.getvalue().hex()}")
