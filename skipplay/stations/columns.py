"""Many rows of whole numbers, read as one list with commas for each column. That is far quicker than row by row."""

from collections.abc import Sequence

import numpy as np

from skipplay.arrays import Ints
from skipplay.stations.store import Store


def read(store: Store, names: Sequence[str], source: str, arguments: Sequence[object] = ()) -> list[Ints]:
    listed = ", ".join(f"group_concat({name})" for name in names)
    texts = store.db.execute(f"SELECT {listed} FROM {source}", arguments).fetchone()
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]
