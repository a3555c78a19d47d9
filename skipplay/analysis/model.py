"""The network's weights on disk. They come from the wheel that its makers published, and only when asked for."""

import os
import sys
import zlib

from skipplay import places
from skipplay.errors import SkipplayError

REQUIREMENT = "musicnn==0.1.0"
NOT_INSTALLED = "the neural model is not installed; skipplay model install gets it (29 MB), for fewer skips"
_WHEEL_BYTES, _WHEEL_SHA256 = 29_292_476, "f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa"
_MEMBER, _MEMBER_BYTES, _MEMBER_CRC = "musicnn/MSD_musicnn/.data-00000-of-00001", 9_465_596, 0xA44AF3C1


def weights_file() -> str:
    return os.path.join(places.model_folder(), "MSD_musicnn.weights")


def read() -> bytes:
    try:
        with open(weights_file(), "rb") as file:
            weights = file.read(_MEMBER_BYTES + 1)
    except FileNotFoundError:
        raise SkipplayError(NOT_INSTALLED) from None
    except OSError as error:
        raise SkipplayError(f"cannot read {weights_file()}: {error.strerror}; run skipplay model install") from None
    if zlib.crc32(weights) != _MEMBER_CRC:
        raise SkipplayError(f"the neural model {weights_file()} is damaged; skipplay model install gets it again")
    return weights


def trouble() -> str | None:
    """Why it cannot be used, if it cannot."""
    try:
        read()
    except SkipplayError as error:
        return str(error)
    return None


def install(wheel: str | None = None) -> None:
    """With no `wheel`, pip downloads it, through the listener's own index and proxy. Nothing in it is run."""
    import tempfile

    with tempfile.TemporaryDirectory(dir=places.private(places.model_folder())) as folder:
        weights, partial = _unpacked(wheel or _download(folder)), os.path.join(folder, "weights")
        with open(partial, "wb") as file:
            file.write(weights)
        os.replace(partial, weights_file())


def _download(folder: str) -> str:
    import subprocess

    options = [
        "--quiet",
        "--no-input",
        "--disable-pip-version-check",
        "--retries=1",
        "--no-deps",
        "--only-binary=:all:",
    ]
    command = [sys.executable, "-P", "-m", "pip", "download", *options, f"--dest={folder}", REQUIREMENT]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
    if done.returncode or not os.listdir(folder):
        said = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
        raise SkipplayError(
            f"cannot download {REQUIREMENT} ({said}); check the network, "
            "or fetch that wheel elsewhere and run skipplay model install --from FILE"
        )
    return os.path.join(folder, os.listdir(folder)[0])


def _unpacked(wheel: str) -> bytes:
    import hashlib
    import io
    import zipfile

    with open(wheel, "rb") as file:
        data = file.read(_WHEEL_BYTES + 1)
    if hashlib.sha256(data).hexdigest() != _WHEEL_SHA256:
        raise SkipplayError(
            f"{os.path.basename(wheel)} is damaged, or is not the wheel of {REQUIREMENT}: its SHA-256 hash differs; "
            f"pip download --no-deps {REQUIREMENT} gets that"
        )
    return zipfile.ZipFile(io.BytesIO(data)).read(_MEMBER)
