"""Walls between the cells of a board."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cpknight.boards.region import distinct
from cpknight.graphs.adjacency import Bools, Ints


@dataclass(frozen=True, eq=False)
class Walls:
    """A sorted row for each wall, with the places of its two cells, which new holes do not change."""

    pairs: Ints

    def adding(self, pairs: Ints) -> Walls:
        return Walls(np.unique(np.vstack([self.pairs, np.sort(pairs, axis=1)]), axis=0))

    def away_from(self, places: Ints) -> Walls:
        return Walls(self.pairs[~np.isin(self.pairs, places).any(axis=1)])

    def between(self, first: Ints, second: Ints) -> Bools:
        """Whether there is a wall between each place of `first` and the one of `second`."""
        if not self:
            return np.zeros(len(first), dtype=bool)
        keys = self._keys_of(np.minimum(first, second), np.maximum(first, second))
        return np.asarray(self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys)

    def _keys_of(self, lower: Ints, higher: Ints) -> Ints:
        """One number for each pair, or -1. Two places need not fit in 64 bits, so their ranks stand in."""
        ends = self._ends
        low, high = np.searchsorted(ends, lower), np.searchsorted(ends, higher)
        known = (ends.take(low, mode="clip") == lower) & (ends.take(high, mode="clip") == higher)
        return np.where(known, low * len(ends) + high, -1)

    @cached_property
    def _ends(self) -> Ints:
        return distinct(self.pairs)

    @cached_property
    def _keys(self) -> Ints:
        return self._keys_of(*self.pairs.T)

    def __len__(self) -> int:
        return len(self.pairs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Walls) and np.array_equal(self.pairs, other.pairs)

    def __hash__(self) -> int:
        return hash(self.pairs.tobytes())

    def __getstate__(self) -> dict[str, Any]:
        return {"pairs": self.pairs}


NO_WALLS = Walls(np.empty((0, 2), dtype=np.int64))
