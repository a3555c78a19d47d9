"""Three exact ways to slide filters over a patch and keep the maximum over frequency, each quickest for one shape.

A kernel is frames x bands x filters, a patch bands x frames, and the result filters x frames.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skipplay.arrays import Floats

Slide = Callable[[Floats], Floats]
_BLOCK = 16  # frames


def slide(kernel: Floats, bands: int) -> Slide:
    """For patches with this many bands."""
    if kernel.shape[1] == bands:
        return _over_all_bands(kernel)
    return _along_time(kernel[:, 0]) if kernel.shape[1] == 1 else _by_fourier(kernel, bands)


def _over_all_bands(kernel: Floats) -> Slide:
    flat = np.ascontiguousarray(kernel.T.reshape(kernel.shape[2], -1))
    return lambda patch: flat @ _delayed(patch, len(kernel)).reshape(-1, patch.shape[1])


def _along_time(kernel: Floats) -> Slide:
    """A block of frames at a time, so that a long filter does not need a copy of the patch for every delay."""
    frames, filters = kernel.shape
    shifted = np.stack([np.pad(kernel, ((shift, _BLOCK - 1 - shift), (0, 0))) for shift in range(_BLOCK)], axis=1)
    shifted = shifted.reshape(len(shifted), -1)

    def run(patch: Floats) -> Floats:
        bands, length = patch.shape
        padded = np.pad(patch, ((0, 0), ((frames - 1) // 2, frames // 2 + -length % _BLOCK)))
        windows = sliding_window_view(padded, len(shifted), axis=1)[:, ::_BLOCK].reshape(-1, len(shifted))
        maxima: Floats = (windows @ shifted).reshape(bands, -1, filters).max(axis=0)
        return maxima[:length].T

    return run


def _by_fourier(kernel: Floats, bands: int) -> Slide:
    """Sliding over frequency is a product of transforms. They are matrices here, with real and imaginary rows."""
    frames, height, filters = kernel.shape
    waves = np.fft.rfft(np.eye(bands), axis=0)
    forward = np.stack([waves.real, waves.imag], axis=1).reshape(-1, bands).astype(np.float32)
    back = np.linalg.pinv(forward)[: bands - height + 1].astype(np.float32)
    spectra = np.fft.rfft(kernel, bands, axis=1).transpose(1, 2, 0)
    times_conjugate = np.block([[spectra.real, spectra.imag], [-spectra.imag, spectra.real]]).astype(np.float32)

    def run(patch: Floats) -> Floats:
        delayed = _delayed(forward @ patch, frames).reshape(len(waves), 2 * frames, -1)
        products = (times_conjugate @ delayed).reshape(len(forward), -1)
        maxima: Floats = (back @ products).max(axis=0)
        return maxima.reshape(filters, -1)

    return run


def _delayed(rows: Floats, frames: int) -> Floats:
    """Rows x delays x frames, centred."""
    padded = np.pad(rows, ((0, 0), ((frames - 1) // 2, frames // 2)))
    return sliding_window_view(padded, rows.shape[1], axis=1)
