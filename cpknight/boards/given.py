"""What a user gives a board, checked and turned into regions, cells and places."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cpknight.boards import notation
from cpknight.boards.moves import are_neighbours
from cpknight.boards.network import cell_indices
from cpknight.boards.region import Cell, Region
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection, whole_number
from cpknight.graphs.adjacency import Ints

if TYPE_CHECKING:
    from cpknight.boards.board import Board, Square


def frame(sides: Sequence[int]) -> Region:
    return Region.whole([whole_number(side, "a board's side", least=1) for side in sides])


def region_of_cells(cells: Iterable[Sequence[int]]) -> Region:
    """These cells, in the smallest frame that holds them."""
    listed = [_as_cell(cell) for cell in collection(cells, "a board's cells")]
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


def wall_places(board: Board, pairs: Iterable[Sequence[Square]]) -> Ints:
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


def position(board: Board, square: Square) -> Cell:
    """The position in the frame that `square` stands for, which may be a hole."""
    if not isinstance(square, str):
        cell: Cell | None = _as_cell(square)
    else:
        cell = notation.parse_coordinates(square)
        if cell is None and board.has_square_names:
            cell = notation.parse_square_name(square, board.region)
    if cell is None or board.region.place(cell) is None:
        extent = _extent(board, by_name=isinstance(square, str) and "," not in square)
        raise InputError(f"{quote(square)} is not on this {board.description}, whose {extent}")
    return cell


def _extent(board: Board, *, by_name: bool) -> str:
    first = board.region.corner
    last = tuple(start + side - 1 for start, side in zip(first, board.shape, strict=True))
    if by_name and board.has_square_names:
        return f"squares run from a1 to {board.name((first[0], last[1]))}"
    if by_name and not board.has_frame:
        return f"tiles are numbered from 0 to {last[0]}"
    return f"coordinates run from {first} to {last}"


def _as_cell(cell: Any) -> Cell:
    try:
        if isinstance(cell, tuple | list | np.ndarray) and len(cell):
            return tuple(map(operator.index, cell))
    except TypeError:
        pass
    raise InputError(
        f"{quote(cell)} is not a cell, which is a tuple of whole numbers such as (0, 3), or (5,) on tiles"
    )
