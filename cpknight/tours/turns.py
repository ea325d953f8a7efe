"""The turns of a board under which a tour can be asked to stay the same."""

from typing import Any

import numpy as np

from cpknight.boards import Board
from cpknight.core.errors import InputError, quote
from cpknight.graphs.adjacency import Ints

# How many of each turn make a whole one.
TURNS = {"half-turn": 2, "quarter-turn": 4}


def turned_cells(board: Board | None, symmetry: Any) -> Ints:
    """The number of the cell to which the turn takes each cell."""
    if not isinstance(symmetry, str) or symmetry not in TURNS:
        raise InputError(f'the symmetry must be "half-turn" or "quarter-turn", not {quote(symmetry)}')
    if board is None or len(board.shape) != 2:
        place = "a graph" if board is None else f"the {board.description}"
        raise InputError(f"{place} has no rows and columns to turn, so it cannot have a {symmetry} symmetry")
    (top, left), (height, width) = board.region.corner, board.shape
    rows, columns = board.region.coordinates() - np.array([[top], [left]])
    if TURNS[symmetry] == 2:
        turned = board.region.indices([top + height - 1 - rows, left + width - 1 - columns])
    else:
        turned = board.region.indices([top + columns, left + height - 1 - rows])
    if turned.min() < 0:
        lost = board.name(board.region.cells(np.array([turned.argmin()]))[0])
        raise InputError(f"a {symmetry} does not keep this {board.description}: it takes {lost} to no cell")
    return turned
