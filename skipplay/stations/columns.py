"""Many rows of whole numbers, read as one list with commas for each column."""

from collections.abc import Sequence

from skipplay.arrays import Ints, from_commas
from skipplay.stations.store import Store


def read(store: Store, names: Sequence[str], source: str, arguments: Sequence[object] = ()) -> list[Ints]:
    listed = ", ".join(f"group_concat({name})" for name in names)
    texts = store.db.execute(f"SELECT {listed} FROM {source}", arguments).fetchone()
    return [from_commas(text or "") for text in texts]
