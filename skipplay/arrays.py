"""Names for the kinds of array that the packages pass to one another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def from_commas(listed: str) -> Ints:
    """As SQLite's group_concat lists them, which is far quicker than row by row."""
    return np.fromstring(listed, np.int64, sep=",")
