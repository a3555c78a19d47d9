"""A measure's distances, computed on demand from its components (thesis eq. 2.41)."""

import pkgutil
from collections.abc import Callable, Mapping

import numpy as np

from skipplay.arrays import Floats, Ints
from skipplay.similarity.distances import Table
from skipplay.similarity.measures import COMPONENTS, LARGEST_LIBRARY, Measure

Kernel = Callable[[Floats, Floats], Floats]


def kernel_of(component: str) -> Kernel:
    kernel: Kernel = pkgutil.resolve_name(f"skipplay.similarity.{COMPONENTS[component].kernel}")
    return kernel


class Recipe:
    """The published sum also subtracts each component's mean. Leaving that out puts a track at 0 from itself."""

    def __init__(self, measure: Measure, tables: Mapping[str, Table], usable: Ints | None = None) -> None:
        """`usable` names the tracks to measure spreads on, where some rows are only padding."""
        self._size = len(tables[next(iter(measure.weights))])
        self._parts = []
        for name, weight in measure.weights.items():
            if measure.spreads:
                spread = measure.spreads[name]
            elif len(measure.weights) > 1:
                spread = _spread(name, tables[name], np.arange(self._size) if usable is None else usable)
            else:
                spread = 1
            self._parts.append((kernel_of(name), tables[name], weight / spread))

    def __len__(self) -> int:
        return self._size

    def rows(self, ids: Ints) -> Floats:
        return self.between(ids, slice(None))

    def between(self, ids: Ints, among: Ints | slice) -> Floats:
        total = None
        for kernel, table, scale in self._parts:
            part = kernel(table[ids], table[among])
            part *= scale
            total = part if total is None else np.add(total, part, out=total)
        assert total is not None
        if isinstance(among, slice):
            start, stop, _ = among.indices(self._size)
            inside = np.flatnonzero((ids >= start) & (ids < stop))
            total[inside, ids[inside] - start] = 0
        else:
            total[ids[:, None] == among] = 0
        return total


def _spread(component: str, table: Table, usable: Ints) -> float:
    count = 400 if COMPONENTS[component].limit == LARGEST_LIBRARY else 60
    sample = table[usable[:: max(1, len(usable) // count)]]
    pairs = kernel_of(component)(sample, sample)[np.triu_indices(len(sample), 1)]
    return (float(pairs.std()) if len(pairs) else 0) or 1
