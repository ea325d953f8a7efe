"""Is this a placement? Does this certificate prove that there is none?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from cpknight.boards import Board, Cell, Piece
from cpknight.boards.moves import NOWHERE, leap, leap_offsets, ride, ride_offsets
from cpknight.boards.network import cell_indices
from cpknight.boards.region import Offset
from cpknight.core.certificates import Certificate, check_by_kind, entry, from_plain
from cpknight.core.errors import InvalidSolution, quote
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Ints
from cpknight.queens.solution import Placement

if TYPE_CHECKING:
    from cpknight.queens.problem import Queens


def check_placement(problem: Queens, placement: Placement) -> None:
    board = problem.board
    pieces = np.sort(cell_indices(board, placement.cells))

    def name(index: int) -> str:
        return board.name(board.region.cells(np.array([index]))[0])

    if len(repeats := pieces[1:][pieces[1:] == pieces[:-1]]):
        raise InvalidSolution(f"{name(repeats[0])} is listed twice")
    if problem.number not in ("max", len(pieces)):
        raise InvalidSolution(f"the placement has {plural(len(pieces), 'piece')}, not {problem.number}")
    if problem.placed and len(gone := np.setdiff1d(cell_indices(board, problem.placed), pieces, True)):
        raise InvalidSolution(f"the piece placed on {name(gone[0])} is missing")
    if problem.blocked and len(barred := np.intersect1d(cell_indices(board, problem.blocked), pieces, True)):
        raise InvalidSolution(f"{name(barred[0])} is blocked")
    if pair := attacking_pair(board, problem.piece, pieces):
        raise InvalidSolution(f"{board.name(pair[0])} and {board.name(pair[1])} attack each other")


def attacking_pair(board: Board, piece: Piece, indices: Ints) -> list[Cell]:
    """Two of the distinct cells at `indices` that attack each other, if there are any."""
    if len(indices) < 2:
        return []
    ordered = np.sort(indices)
    for attackers, targets in _attacks(board, piece, ordered):
        hits = (ordered.take(np.searchsorted(ordered, targets), mode="clip") == targets) & (
            targets != attackers
        )
        if hits.any():
            return board.region.cells(np.sort([attackers[hits.argmax()], targets[hits.argmax()]]))
    return []


def _attacks(board: Board, piece: Piece, pieces: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Batches of pieces with a cell that each attacks. Every attack on another piece is among them."""
    origins = board.region.coordinates(pieces)
    for offset in leap_offsets(board, piece):
        yield pieces, leap(board, origins, offset)
    for offset in ride_offsets(board, piece):
        if not board.is_flat:
            yield from ((pieces, targets) for targets in ride(board, origins, offset))
        elif offset > (0,) * len(offset):
            for first, second in _neighbours_in_line(origins, offset):
                if _is_clear(board, origins[:, first], origins[:, second], offset):
                    yield pieces[[first]], pieces[[second]]


def _neighbours_in_line(origins: Ints, offset: Offset) -> Iterator[tuple[int, int]]:
    """Pieces that follow each other on a straight line. Sorting finds them without walking any line."""
    axis = int(np.flatnonzero(offset)[0])
    feet = origins - np.array(offset)[:, None] * (origins[axis] // offset[axis])
    feet -= feet.min(axis=1, keepdims=True)
    sides = (feet.max(axis=1) + 1).tolist()
    if np.prod(sides, dtype=float) < 2**62:
        keys = np.sort(np.ravel_multi_index(tuple(feet), sides))
        if (keys[1:] != keys[:-1]).all():
            return
    order = np.lexsort(feet)
    for rank in np.flatnonzero((feet[:, order[1:]] == feet[:, order[:-1]]).all(axis=0)):
        yield order[rank], order[rank + 1]


def _is_clear(board: Board, first: Ints, second: Ints, offset: Offset) -> bool:
    """Whether no hole lies between two cells of a straight line."""
    axis = int(np.flatnonzero(offset)[0])
    distance = (second[axis] - first[axis]) // offset[axis]
    between = first[:, None] + np.array(offset)[:, None] * np.arange(distance)
    return bool((board.region.indices(between) != NOWHERE).all())


def check_no_placement(problem: Queens, certificate: Certificate) -> None:
    check_by_kind(
        {"attack": _check_attack, "crowded": _check_crowded, "full": _check_full}, problem, certificate
    )


def _check_full(problem: Queens, certificate: Certificate) -> None:
    if problem.number == "max" or problem.number <= problem.size - len(problem.blocked):
        raise InvalidSolution("there are enough free cells for the pieces")


def _check_attack(problem: Queens, certificate: Certificate) -> None:
    cells = np.unique(cell_indices(problem.board, entry(certificate, "nodes")))
    if not np.isin(cells, cell_indices(problem.board, problem.placed)).all():
        raise InvalidSolution("not all of these pieces are placed")
    if not attacking_pair(problem.board, problem.piece, cells):
        raise InvalidSolution("these pieces do not attack each other")


def _check_crowded(problem: Queens, certificate: Certificate) -> None:
    board, direction = problem.board, from_plain(list(entry(certificate, "direction")))
    offsets = ride_offsets(board, problem.piece)
    if not board.is_flat or direction not in offsets:
        raise InvalidSolution(f"the piece has no straight line in the direction {quote(direction)}")
    lines = straight_lines(board, offsets[offsets.index(direction)])
    if problem.number == "max" or problem.number <= lines:
        raise InvalidSolution(f"the {lines} lines in that direction could hold the pieces")


def straight_lines(board: Board, direction: Offset) -> int:
    """How many lines in `direction` a flat board has: one for each cell that is the last on its line."""
    listed = board.region.coordinates_of(board.region.listed)
    if not board.region.lists_holes:
        return int((leap(board, listed, direction) == NOWHERE).sum())
    # Of the frame's steps, take away those from a hole, and those from a cell into a hole.
    steps = math.prod(max(side - abs(by), 0) for side, by in zip(board.shape, direction, strict=True))
    offset = np.array(direction)[:, None]
    steps -= int((board.region.places(listed + offset) != NOWHERE).sum())
    steps -= int((board.region.indices(listed - offset) != NOWHERE).sum())
    return len(board) - steps
