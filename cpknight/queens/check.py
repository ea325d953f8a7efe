"""Is this a placement? Does this certificate prove that there is none?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from cpknight.boards import Board, Piece
from cpknight.boards.lines import directions
from cpknight.boards.moves import NOWHERE, leap, leaps, moves_from, ride_offsets
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time
from cpknight.core.errors import InvalidSolution, quote
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.formula import check_proof
from cpknight.queens.solution import Placement
from cpknight.queens.torus import check_polya
from cpknight.refutation.certificates import Certificate, entry, from_plain, kind_of


def check_placement(problem: QueensProblem, placement: Placement) -> None:
    pieces = np.sort(problem.indices(placement.cells))

    def name(index: int) -> str:
        return problem.name(problem.labels(np.array([index]))[0])

    if len(repeats := pieces[1:][pieces[1:] == pieces[:-1]]):
        raise InvalidSolution(f"{name(repeats[0])} is listed twice")
    if problem.number not in ("max", len(pieces)):
        raise InvalidSolution(f"the placement has {plural(len(pieces), 'piece')}, not {problem.number}")
    if problem.placed and len(gone := np.setdiff1d(problem.indices(problem.placed), pieces, True)):
        raise InvalidSolution(f"the piece placed on {name(gone[0])} is missing")
    if problem.blocked and len(barred := np.intersect1d(problem.indices(problem.blocked), pieces, True)):
        raise InvalidSolution(f"{name(barred[0])} is blocked")
    if pair := two_that_attack(problem, pieces):
        raise InvalidSolution(f"{problem.name(pair[0])} and {problem.name(pair[1])} attack each other")


def two_that_attack(problem: QueensProblem, indices: Ints) -> list[Any]:
    """Two of the distinct cells at `indices` of which one attacks the other, if there are any."""
    if len(indices) < 2:
        return []
    ordered = np.sort(indices)
    for attackers, targets in _attacks(problem, ordered):
        hits = ordered.take(np.searchsorted(ordered, targets), mode="clip") == targets
        if (hits := hits & (targets != attackers)).any():
            return problem.labels(np.sort([attackers[hits.argmax()], targets[hits.argmax()]]))
    return []


def _attacks(problem: QueensProblem, pieces: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Batches of pieces with a cell that each attacks. Every attack on another piece is among them."""
    board = problem.board_or_none
    if board is None:
        yield problem.network.moves_from(pieces)
    elif board.is_flat:
        yield from _attacks_on_a_flat_board(board, problem.piece, pieces)
    else:
        yield from moves_from(board, problem.piece, pieces)


def _attacks_on_a_flat_board(board: Board, piece: Piece, pieces: Ints) -> Iterator[tuple[Ints, Ints]]:
    origins = board.region.coordinates(pieces)
    for way in leaps(board, piece):
        yield pieces, leap(board, origins, *way)
    for offset in directions(board, piece):
        check_time()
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


def check_no_placement(problem: QueensProblem, certificate: Certificate) -> None:
    checks = {
        "attack": _check_attack,
        "crowded": _check_crowded,
        "full": _check_full,
        "polya": check_polya,
        "refutation": check_proof,
    }
    checks[kind_of(certificate, checks)](problem, certificate)


def _check_full(problem: QueensProblem, certificate: Certificate) -> None:
    if problem.number == "max" or problem.number <= problem.size - len(problem.blocked):
        raise InvalidSolution("there are enough free cells for the pieces")


def _check_attack(problem: QueensProblem, certificate: Certificate) -> None:
    cells = np.unique(problem.indices(from_plain(list(entry(certificate, "nodes")))))
    if not np.isin(cells, problem.indices(problem.placed)).all():
        raise InvalidSolution("not all of these pieces are placed")
    if not two_that_attack(problem, cells):
        raise InvalidSolution("these pieces do not attack each other")


def _check_crowded(problem: QueensProblem, certificate: Certificate) -> None:
    board, direction = problem.board_or_none, from_plain(list(entry(certificate, "direction")))
    if board is None or not board.is_flat or direction not in (offsets := ride_offsets(board, problem.piece)):
        raise InvalidSolution(f"the piece has no straight line in the direction {quote(direction)}")
    lines = straight_lines(board, offsets[offsets.index(direction)])
    if problem.number == "max" or problem.number <= lines:
        raise InvalidSolution(f"the {lines} lines in that direction could hold the pieces")


def straight_lines(board: Board, direction: Offset) -> int:
    """How many lines in `direction` a flat board has: one for each cell that is the last on its line."""
    check_time()
    listed = board.region.coordinates_of(board.region.listed)
    if not board.region.lists_holes:
        return int((leap(board, listed, direction) == NOWHERE).sum())
    # Of the frame's steps, take away those from a hole, and those from a cell into a hole.
    steps = math.prod(max(side - abs(by), 0) for side, by in zip(board.shape, direction, strict=True))
    if not listed.size:
        return len(board) - steps
    offset = np.array(direction)[:, None]
    steps -= int((board.region.places(listed + offset) != NOWHERE).sum())
    steps -= int((board.region.indices(listed - offset) != NOWHERE).sum())
    return len(board) - steps


def lines_by_direction(problem: QueensProblem) -> Iterator[tuple[Offset, int]]:
    """How many straight lines there are in each of the piece's directions. Only a flat board has any."""
    if (board := problem.board_or_none) is not None and board.is_flat:
        yield from ((way, straight_lines(board, way)) for way in directions(board, problem.piece))
