"""The rotations and reflections of a board's frame."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeAlias

import numpy as np

from cpknight.boards.board import Board
from cpknight.boards.geometry import grid_of
from cpknight.boards.moves import move_network
from cpknight.boards.network import cell_indices
from cpknight.boards.pieces import Piece
from cpknight.boards.region import Cell
from cpknight.core.clock import check_time
from cpknight.core.errors import InputError
from cpknight.core.limits import MAX_CELLS, check_limit
from cpknight.graphs.adjacency import Adjacency, Ints

Symmetry: TypeAlias = Callable[[Cell], Cell]


def symmetries(board: Board, pieces: Iterable[Piece]) -> list[Symmetry]:
    """Those that keep the board's cells and the moves of each piece."""
    check_frame(board)
    check_limit(len(board), MAX_CELLS, "cells", f"the {board.description}")
    # On a flat board, a piece that moves alike in all directions is kept by every symmetry of the lattice.
    in_doubt = [piece for piece in set(pieces) if not board.is_flat or piece.exact_offsets]
    moves = [move_network(board, piece).adjacency for piece in in_doubt]
    images = {}
    for image in map(board.region.indices, grid_of(board).frame_images(board.region)):
        check_time()
        if image.min() >= 0 and all(_keeps(adjacency, image) for adjacency in moves):
            images[image.tobytes()] = _as_function(board, image)
    return list(images.values())


def check_frame(board: Board) -> None:
    if not board.has_frame:
        raise InputError(
            f'the {board.description} has no frame to rotate or reflect; count with up_to_symmetry="all"'
        )


def _as_function(board: Board, image: Ints) -> Symmetry:
    return cache(lambda cell: board.region.cells(image[cell_indices(board, [cell])])[0])


def _keeps(moves: Adjacency, image: Ints) -> bool:
    before = moves.tails.astype(np.int64) * len(moves) + moves.heads
    after = image[moves.tails] * len(moves) + image[moves.heads]
    return np.array_equal(np.sort(before), np.sort(after))
