"""Arrays to and from disk: flat files of one row a track, and stored features."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skipplay.analysis.features import FEATURES
from skipplay.arrays import Floats, Ints
from skipplay.library.index import DamagedIndex, Index
from skipplay.library.manifest import Entry, new_file
from skipplay.library.names import KEYS_FIELDS

RECORD = np.dtype([("id", "<i8"), ("file", "<i8"), ("seconds", "<f4"), ("available", "?"), ("keys", KEYS_FIELDS)])
_NARROW = 128
_ROWS_A_READ = 20_000  # one read gives at most 2 GB


class FileTable:
    """Reads scattered rows on demand. It maps nothing, since a mapped file that is cut short kills its reader."""

    def __init__(self, folder: str, entry: Entry, rows: int, row_bytes: int = 0) -> None:
        self._file = open(os.path.join(folder, entry.file), "rb", buffering=0)  # noqa: SIM115 - closed in __del__
        self._rows, self._row_bytes = rows, row_bytes or entry.size // entry.rows

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, ids: Ints | slice) -> Floats:
        if isinstance(ids, slice) or self._row_bytes <= 4 * _NARROW:
            return self._whole[ids]
        descriptor, size = self._file.fileno(), self._row_bytes
        data = bytearray().join([os.pread(descriptor, size, offset) for offset in (ids * size).tolist()])
        if len(data) < len(ids) * size:
            raise DamagedIndex
        return np.frombuffer(data, np.float32).reshape(len(ids), size // 4)

    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    @cached_property
    def _whole(self) -> Floats:
        table = np.empty((self._rows, self._row_bytes // 4), np.float32)
        for start in range(0, self._rows, _ROWS_A_READ):
            rows = table[start : start + _ROWS_A_READ]
            if os.preadv(self._file.fileno(), [rows.data], start * self._row_bytes) < rows.nbytes:
                raise DamagedIndex
        return table


def append(folder: str, name: str, entry: Entry | None, batches: Iterable[NDArray[Any]]) -> Entry:
    """Start a file, or go on from the end of what `entry` vouches for."""
    file, rows, size = entry[:3] if entry else (new_file(name), 0, 0)
    with open(os.open(os.path.join(folder, file), os.O_RDWR | os.O_CREAT, 0o600), "r+b") as out:
        out.seek(size)
        for batch in batches:
            out.write(batch.tobytes())
            rows += len(batch)
        out.truncate()
        out.flush()
        os.fsync(out.fileno())
    return Entry.of(folder, file, rows, entry.holes if entry else None)


def stored_features(index: Index, kind: str, slots: Ints) -> Floats:
    """Read from the index itself. Zeros for a track that lacks them."""
    (length,) = index.db.execute("SELECT length(data) FROM features WHERE kind = ?", [kind]).fetchone()
    rows = index.db.execute(
        """SELECT data FROM json_each(?) JOIN tracks ON slot = value
           LEFT JOIN features ON kind = ? AND track = tracks.id ORDER BY json_each.key""",
        [str(slots.tolist()), kind],
    )
    data = b"".join([blob or bytes(length) for (blob,) in rows])
    return np.frombuffer(data, FEATURES[kind].dtype).reshape(len(slots), -1).astype(np.float32)
