"""The moves on a board as a numbered graph, whose labels are the cells."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from cpknight.boards.geometry import Geometry
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.network import Network


class BoardNetwork(Network):
    """The cells of a board in reading order, each with its moves in the piece's order."""

    def __init__(self, board: Geometry, adjacency: Adjacency, *, directed: bool = False) -> None:
        self.board, self.adjacency, self.directed = board, adjacency, directed

    def indices(self, nodes: Sequence[Any]) -> Ints:
        return cell_indices(self.board, nodes)

    def labels(self, indices: Sequence[int] | Ints) -> list[Any]:
        return self.board.region.cells(np.asarray(indices, dtype=np.int64))


def cell_indices(board: Geometry, squares: Sequence[Any]) -> Ints:
    """The indices of cells or square names. One that is not on the board raises `InputError`."""
    dimensions = len(board.shape)
    # Plain tuples of ints, as a million-cell tour has them, go through in bulk.
    with suppress(TypeError, OverflowError):
        if set(map(type, squares)) <= {tuple, list} and set(map(len, squares)) == {dimensions}:
            flat = np.frombuffer(array("q", chain.from_iterable(squares)), dtype=np.int64)
            indices = board.region.indices(flat.reshape(-1, dimensions).T)
            if indices.min() >= 0:
                return indices
    cells = np.array([board.cell(square) for square in squares], dtype=np.int64)
    return board.region.indices(cells.reshape(-1, dimensions).T)
