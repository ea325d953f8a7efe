"""The lines on which pieces stand, for the formulations."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import Domain

from cpknight.boards.lines import directions, leap_lines, line_numbers
from cpknight.boards.moves import leap_offsets
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time, paced
from cpknight.queens.encoding import QueensEncoding
from cpknight.queens.formulations import ALONG_A_ROW


def lines_of_the_queens(queens: QueensEncoding) -> Iterator[list[Any]]:
    """For each direction of attack, the line that each row's queen is on. On a plain board they are sums."""
    board = queens.problem.place
    for direction in directions(board, queens.problem.piece):
        if direction != ALONG_A_ROW or not board.is_unbroken:
            yield _along(queens, direction)


def _along(queens: QueensEncoding, direction: Offset) -> list[Any]:
    board, cp, (down, across), given = queens.problem.place, queens.cp, direction, queens.every_column()
    if board.is_flat and not board.region.hole_count and math.gcd(down, across) == 1:
        return [down * column - across * row for row, column in paced(given.items())]
    queens.check_size(len(board))
    (rows, columns), numbers = board.region.coordinates(), line_numbers(board, direction)
    lines = []
    with queens.stating("a line that wraps, or is cut short, is looked up by the queen's column"):
        for row, column in given.items():
            check_time()
            pairs = np.column_stack([columns[rows == row], numbers[rows == row]]).tolist()
            domain = Domain.from_values([line for _, line in pairs])
            lines.append(cp.new_int_var_from_domain(domain, f"line {row} along {down},{across}"))
            cp.add_allowed_assignments([column, lines[-1]], pairs)
    return lines


def keep_a_leap_apart(queens: QueensEncoding) -> None:
    """For a piece that also leaps, which columns and lines do not cover."""
    board, piece = queens.problem.place, queens.problem.piece
    if leap_offsets(board, piece):
        queens.check_size(len(board))
        with queens.stating(f"no two {piece}s are a leap apart"):
            at_most_one_on_each(queens, sorted(leap_lines(board, piece)))


def at_most_one_on_each(queens: QueensEncoding, lines: Iterable[Sequence[int]]) -> None:
    """A line is the numbers of its cells."""
    stands = [queens.queen(cell) for cell in paced(queens.problem.place)]
    for line in paced(lines):
        queens.cp.add_at_most_one(stands[index] for index in line)
