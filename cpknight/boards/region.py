"""A set of cells inside a frame, numbered in reading order."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from cpknight.core.errors import InputError
from cpknight.core.limits import MAX_DIMENSIONS, check_limit
from cpknight.graphs.adjacency import Bools, Ints

Cell: TypeAlias = tuple[int, ...]
Offset: TypeAlias = tuple[int, ...]

# A place in the frame must fit in 64 bits, with room to add an offset.
MAX_PLACES = 2**60
_CELLS_AT_A_TIME = 65_536


@dataclass(frozen=True, eq=False)
class Region:
    """A *place* is a position in the frame, counted in reading order; an *index* counts cells only.

    Only the places of the holes or of the cells are stored, whichever are fewer. In arrays, many
    cells are a row of coordinates per axis.
    """

    corner: Cell
    shape: tuple[int, ...]
    listed: Ints
    lists_holes: bool

    @classmethod
    def whole(cls, shape: Sequence[int], corner: Sequence[int] | None = None) -> Region:
        corner = corner or [0] * len(shape)
        name = "x".join(map(str, shape))
        check_limit(len(shape), MAX_DIMENSIONS, "dimensions", f"the {name} board")
        check_limit(math.prod(shape), MAX_PLACES, "squares", f"the {name} frame")
        if max(map(abs, corner)) > MAX_PLACES:
            raise InputError(f"the cell {tuple(corner)} has a coordinate beyond {MAX_PLACES:,}")
        return cls(tuple(corner), tuple(shape), np.empty(0, dtype=np.int64), lists_holes=True)

    def only(self, places: Ints) -> Region:
        """The same frame, with cells at `places` alone."""
        return self._listing(distinct(places), holes=False)

    def without(self, places: Ints) -> Region:
        if self.lists_holes:
            return self._listing(distinct(np.concatenate([self.listed, places])), holes=True)
        return self._listing(self.listed[~np.isin(self.listed, places)], holes=False)

    def _listing(self, places: Ints, *, holes: bool) -> Region:
        hole_count = len(places) if holes else self.volume - len(places)
        if hole_count == self.volume:
            raise InputError("a board needs at least one cell, and this one has none")
        fewer_holes = 2 * hole_count <= self.volume
        if fewer_holes != holes:
            others = np.ones(self.volume, dtype=bool)
            others[places] = False
            places = np.flatnonzero(others)
        return Region(self.corner, self.shape, places.astype(np.int64), fewer_holes)

    @cached_property
    def volume(self) -> int:
        return math.prod(self.shape)

    @property
    def hole_count(self) -> int:
        return self.volume - len(self)

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal regions."""
        return self.corner, self.shape, self.lists_holes, self.listed.tobytes()

    def __len__(self) -> int:
        return self.volume - len(self.listed) if self.lists_holes else len(self.listed)

    def __iter__(self) -> Iterator[Cell]:
        for first in range(0, len(self), _CELLS_AT_A_TIME):
            yield from self.cells(np.arange(first, min(first + _CELLS_AT_A_TIME, len(self))))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def place(self, cell: Cell) -> int | None:
        """Where `cell` is in the frame, or None if it is outside."""
        if len(cell) != len(self.shape):
            return None
        place = 0
        for coordinate, first, side in zip(cell, self.corner, self.shape, strict=True):
            if not first <= coordinate < first + side:
                return None
            place = place * side + coordinate - first
        return place

    @cached_property
    def _listed_set(self) -> frozenset[int]:
        return frozenset(self.listed.tolist())

    def holds(self, cell: Cell) -> bool:
        place = self.place(cell)
        return place is not None and (place in self._listed_set) != self.lists_holes

    def places(self, coordinates: Sequence[Ints] | Ints) -> Ints:
        """The places of many cells, with -1 for those outside the frame."""
        places = np.zeros(len(coordinates[0]), dtype=np.int64)
        outside = np.zeros(len(places), dtype=bool)
        for axis, first, side in zip(coordinates, self.corner, self.shape, strict=True):
            along = axis - first
            outside |= (along < 0) | (along >= side)
            places *= side
            places += along
        places[outside] = -1
        return places

    def indices(self, coordinates: Sequence[Ints] | Ints) -> Ints:
        """The indices of many cells, with -1 for holes and for cells outside the frame."""
        places = self.places(coordinates)
        if not len(self.listed):
            return places
        if len(places) > self.volume // 8:
            return self._index_of_place[places]
        before = np.searchsorted(self.listed, places)
        is_listed: Bools = self.listed.take(before, mode="clip") == places
        if self.lists_holes:
            return np.where(is_listed, -1, places - before)
        return np.where(is_listed, before, -1)

    @cached_property
    def _index_of_place(self) -> Ints:
        """Quicker than searching, for many cells. A last entry serves the place -1."""
        is_cell = np.full(self.volume + 1, self.lists_holes)
        is_cell[self.listed], is_cell[-1] = not self.lists_holes, False
        return np.where(is_cell, np.cumsum(is_cell) - 1, -1)

    def coordinates(self, indices: Ints | None = None) -> Ints:
        """The coordinates of the cells at `indices`, or of all cells."""
        return self.coordinates_of(self.places_at(indices))

    def places_at(self, indices: Ints | None = None) -> Ints:
        """The places of the cells at `indices`, or of all cells."""
        indices = np.arange(len(self)) if indices is None else np.asarray(indices, dtype=np.int64)
        if self.lists_holes:
            return np.asarray(indices + np.searchsorted(self._cells_before_hole, indices, side="right"))
        return self.listed[indices]

    @cached_property
    def _cells_before_hole(self) -> Ints:
        return self.listed - np.arange(len(self.listed))

    def coordinates_of(self, places: Ints) -> Ints:
        return np.asarray(np.array(np.unravel_index(places, self.shape)) + np.array(self.corner)[:, None])

    def cells(self, indices: Ints) -> list[Cell]:
        return as_cells(self.coordinates(indices))


def distinct(numbers: Ints) -> Ints:
    """Sorted, without repeats. `np.unique` hashes, which on millions takes seconds and ignores Ctrl-C."""
    ordered = np.sort(numbers, axis=None)
    is_first = np.ones(len(ordered), dtype=bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]


def as_cells(coordinates: Ints) -> list[Cell]:
    return list(zip(*coordinates.tolist(), strict=True))
