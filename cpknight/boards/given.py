"""What a user gives a board, checked and turned into regions, cells and places."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cpknight.boards.geometry import Geometry, Square, as_cell
from cpknight.boards.moves import are_neighbours
from cpknight.boards.network import cell_indices
from cpknight.boards.region import Region
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection, whole_number
from cpknight.graphs.adjacency import Ints


def frame(sides: Sequence[int]) -> Region:
    return Region.whole([whole_number(side, "a board's side", least=1) for side in sides])


def region_of_cells(cells: Iterable[Sequence[int]]) -> Region:
    """These cells, in the smallest frame that holds them."""
    listed = [as_cell(cell) for cell in collection(cells, "a board's cells")]
    if not listed:
        raise InputError("a board needs at least one cell, and this one has none")
    for cell in listed:
        if len(cell) != len(listed[0]):
            raise InputError(f"the cells {listed[0]} and {cell} have different numbers of coordinates")
    axes = list(zip(*listed, strict=True))
    whole = Region.whole([max(axis) - min(axis) + 1 for axis in axes], [min(axis) for axis in axes])
    return whole.only(whole.places(np.array(axes)))


def region_of_mask(array: ArrayLike) -> Region:
    try:
        mask = np.asarray(array)
    except ValueError:
        raise InputError(f"the rows of the mask {quote(array)} differ in length") from None
    if mask.ndim == 0 or mask.dtype.kind not in "biuf" or np.isnan(mask).any():
        raise InputError(f"a mask must be an array of true and false, not {quote(array)}")
    return frame(mask.shape).without(np.flatnonzero(mask == 0))


def wall_places(board: Geometry, pairs: Iterable[Sequence[Square]]) -> Ints:
    """A row for each wall, with the places of the two cells that it parts."""
    listed = collection(pairs, "the walls")
    for pair in listed:
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f'a wall is a pair of cells, such as ("a1", "a2"), not {quote(pair)}')
    ends = cell_indices(board, [square for pair in listed for square in pair]).reshape(-1, 2)
    if len(apart := np.flatnonzero(~are_neighbours(board.unwalled(), *ends.T))):
        first, second = map(quote, listed[apart[0]])
        raise InputError(f"{first} and {second} are not neighbours, so no wall can stand between them")
    return board.region.places_at(ends)
