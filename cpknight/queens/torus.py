"""Pólya's theorem: n queens fit on the n x n torus exactly when n is coprime to 6."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator

from cpknight.boards import QUEEN, Board
from cpknight.boards.moves import ride_offsets
from cpknight.boards.surfaces import TORUS
from cpknight.core.clock import check_time
from cpknight.core.errors import InvalidSolution
from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement
from cpknight.refutation.certificates import Certificate, impossible

QUEENS_LINES = {(0, 1), (1, 0), (1, 1), (1, -1)}
MOST_FAILURES = 10
MAX_TORUS_SIDE = 2_000  # Checking a placement takes a step for each cell, in each direction.


def check_polya(problem: QueensProblem, certificate: Certificate) -> None:
    """With one queen on each of the n lines in each direction, these are all permutations modulo n: the rows
    r, the columns c, r + c and r - c.

    Let S be the sum of 0 to n - 1, and Q that of their squares. Adding up r + c gives S = 2S modulo n, which
    fails if n is even. Adding up (r + c)² + (r - c)² gives 2Q = 4Q, which fails if 3 divides n.
    """
    side = _side(problem)
    if side is None:
        raise InvalidSolution("Pólya's argument needs a whole square torus, and a piece with a queen's lines")
    if problem.number == "max" or problem.number < side:
        raise InvalidSolution(f"Pólya's argument needs at least {side} pieces")
    divisor = certificate.get("divisor")
    if type(divisor) is not int or divisor not in (2, 3) or side % divisor:
        raise InvalidSolution(f'"divisor" must be 2 or 3, and divide the side, {side}')


def polyas_obstacle(problem: QueensProblem) -> Iterator[Refuted]:
    side = _side(problem)
    if side is None or math.gcd(side, 6) == 1 or problem.number == "max" or problem.number < side:
        return
    divisor = 3 if side % 2 else 2
    reason = (
        f"by Pólya's theorem, {side} {problem.piece}s fit on a torus of side {side} only if neither 2 nor 3 "
        f"divides it, and {divisor} does"
    )
    yield impossible(reason, "polya", divisor=divisor)


def place_on_a_torus(problem: QueensProblem, seed: int) -> Placement:
    """Put the queen of row r in column `slope * r + shift`, if that suits the placed and blocked squares."""
    side = _side(problem)
    if side is None or math.gcd(side, 6) > 1:
        raise GaveUp
    number = side if problem.number == "max" else problem.number
    if number > side:
        raise GaveUp
    rng = random.Random(seed)
    slopes = [slope for slope in range(side) if math.gcd((slope - 1) * slope * (slope + 1), side) == 1]
    failures = 0
    for slope in rng.sample(slopes, len(slopes)):
        check_time()
        shifts = set(range(side)) - {(column - slope * row) % side for row, column in problem.blocked}
        for row, column in problem.placed:
            shifts &= {(column - slope * row) % side}
        if not shifts:
            continue
        shift = rng.choice(sorted(shifts))
        cells = dict.fromkeys(
            [*problem.placed, *((row, (slope * row + shift) % side) for row in range(side))]
        )
        placement = Placement(sorted(list(cells)[:number]))
        # A piece that has more moves than a queen may still attack another.
        if problem.piece == QUEEN or problem.accepts(placement):
            return placement
        if (failures := failures + 1) == MOST_FAILURES:
            break
    raise GaveUp


def is_whole_square_torus(board: Board) -> bool:
    return (
        board.surface == TORUS and not board.has_own_step and board.is_unbroken and len(set(board.shape)) == 1
    )


def _side(problem: QueensProblem) -> int | None:
    """The side, if the theorem applies to the board and the piece."""
    board = problem.board_or_none
    if board is None or not is_whole_square_torus(board):
        return None
    return board.shape[0] if QUEENS_LINES.issubset(ride_offsets(board, problem.piece)) else None
