"""A track's excerpts, and the spectrograms that every feature shares (thesis §2.2.2)."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from skipplay.analysis.formats import SILENT, TOO_SHORT, Unusable
from skipplay.arrays import Floats

RATE = 22050
FRAME = 512
FRAME_RATE = RATE / FRAME
BANDS = 36
FULL_SCALE_DB = 96
SHORTEST_S = 0.5
_SILENCE = 10 ** (-80 / 20)

T = TypeVar("T")


class Sound:
    """Mono excerpts at RATE, in [-1, 1]. Each representation is computed once, when first asked for."""

    def __init__(self, excerpts: Sequence[Floats]) -> None:
        whole = [piece[: len(piece) // FRAME * FRAME] for piece in excerpts if len(piece) >= FRAME]
        if sum(map(len, whole)) < SHORTEST_S * RATE:
            raise Unusable(TOO_SHORT)
        self.samples: Floats = np.concatenate(whole, dtype=np.float32)
        peak = max(self.samples.max(), -self.samples.min())
        if not peak < 16:  # damaged floating-point audio, NaN included
            self.samples = np.nan_to_num(self.samples).clip(-1, 1)
            peak = np.abs(self.samples).max()
        if peak < _SILENCE:
            raise Unusable(SILENT)
        self._joins = np.cumsum([len(piece) // FRAME for piece in whole])[:-1]
        self._shared: dict[Callable[[Sound], Any], Any] = {}

    def shared(self, compute: Callable[["Sound"], T]) -> T:
        """`compute(self)`, kept for the next feature that needs it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        result: T = self._shared[compute]
        return result

    def by_excerpt(self, frames: NDArray[Any]) -> list[NDArray[Any]]:
        """Split one row a frame where the excerpts join, so that no window straddles two."""
        return np.split(frames, self._joins)

    @cached_property
    def power(self) -> Floats:
        """Frames x 257."""
        return power_spectrum(self.samples, FRAME)

    @cached_property
    def mel_power(self) -> Floats:
        """Frames x BANDS."""
        return self.power @ _mel_filters()

    @cached_property
    def mel_db(self) -> Floats:
        """Frames x BANDS, from 0 dB up."""
        return 10 * np.log10(np.maximum(self.mel_power, 1))

    @cached_property
    def mfcc(self) -> Floats:
        """Frames x 19, without the coefficient that holds the loudness."""
        return self.mel_db @ cosine_basis(BANDS, 20)[:, 1:]


def power_spectrum(samples: Floats, size: int, bins: int | None = None) -> Floats:
    """Frames x bins of Hann-windowed frames with no overlap. A full-scale sine peaks at FULL_SCALE_DB."""
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    # With any other norm, NumPy transforms float32 through float64.
    spectrum = np.fft.rfft(frames * _window(size), norm="forward")[:, :bins]
    power: Floats = np.abs(spectrum)
    power *= power
    return power


@cache
def cosine_basis(bands: int, count: int) -> Floats:
    """Bands x count, the discrete cosine transform."""
    angles = np.outer(np.arange(bands) + 0.5, np.arange(count)) * np.pi / bands
    basis: Floats = (np.sqrt(2 / bands) * np.cos(angles)).astype(np.float32)
    return basis


@cache
def _window(size: int) -> Floats:
    hann = np.hanning(size)
    window: Floats = (hann * (2 * size / hann.sum() * 10 ** (FULL_SCALE_DB / 20))).astype(np.float32)
    return window


@cache
def _mel_filters() -> Floats:
    """257 x BANDS triangles of equal area, their corners on the nearest FFT bins."""
    hz = np.fft.rfftfreq(FRAME, 1 / RATE)
    mel = np.log1p(hz / 700)
    corners = hz[np.abs(mel - np.linspace(0, mel[-1], BANDS + 2)[:, None]).argmin(axis=1)]
    low, centre, high = corners[:-2], corners[1:-1], corners[2:]
    rising, falling = (hz[:, None] - low) / (centre - low), (high - hz[:, None]) / (high - centre)
    filters: Floats = (np.minimum(rising, falling).clip(0) * 2 / (high - low)).astype(np.float32)
    return filters
