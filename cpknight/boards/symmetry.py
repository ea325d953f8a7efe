"""The rotations and reflections of a board's frame."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import permutations, product
from typing import TypeAlias

import numpy as np

from cpknight.boards.board import Board
from cpknight.boards.moves import move_network
from cpknight.boards.network import cell_indices
from cpknight.boards.pieces import Piece
from cpknight.boards.region import Cell
from cpknight.core.limits import MAX_CELLS, check_limit
from cpknight.graphs.adjacency import Adjacency, Ints

Symmetry: TypeAlias = Callable[[Cell], Cell]

MAX_SYMMETRIES = 50_000


def symmetries(board: Board, pieces: Iterable[Piece]) -> list[Symmetry]:
    """Those that keep the board's cells and the moves of each piece."""
    check_limit(len(board), MAX_CELLS, "cells", f"the {board.description}")
    # On a flat board every symmetry of the lattice keeps the moves.
    moves = [] if board.is_flat else [move_network(board, piece).adjacency for piece in set(pieces)]
    images = {
        image.tobytes(): image
        for image in map(board.region.indices, _frame_images(board))
        if image.min() >= 0 and all(_keeps(adjacency, image) for adjacency in moves)
    }
    return [_as_function(board, image) for image in images.values()]


def _as_function(board: Board, image: Ints) -> Symmetry:
    return cache(lambda cell: board.region.cells(image[cell_indices(board, [cell])])[0])


def _frame_images(board: Board) -> Iterator[Ints]:
    coordinates = board.region.coordinates()
    if board.surface.hexagonal:
        q, r = coordinates
        for image in permutations((q, r, -q - r), 2):
            yield from (np.array(image), -np.array(image))
        return
    shape, corner = board.shape, np.array(board.region.corner)[:, None]
    axes = range(len(shape))
    most = math.factorial(len(shape)) * 2 ** len(shape)
    check_limit(most, MAX_SYMMETRIES, "symmetries to try", f"the {board.description}")
    forward = coordinates - corner
    ways = (forward, np.array(shape)[:, None] - 1 - forward)
    for order in permutations(axes):
        if all(shape[axis] == shape[order[axis]] for axis in axes):
            for flips in product((0, 1), repeat=len(shape)):
                yield np.array([ways[flips[axis]][axis] for axis in order]) + corner


def _keeps(moves: Adjacency, image: Ints) -> bool:
    before = moves.tails.astype(np.int64) * len(moves) + moves.heads
    after = image[moves.tails] * len(moves) + image[moves.heads]
    return np.array_equal(np.sort(before), np.sort(after))
