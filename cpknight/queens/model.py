"""Queens as all-different constraints.

Where each row has exactly one queen, a variable for each row holds her column. Elsewhere a Boolean for
each cell says whether it has a queen, and each line of attack has at most one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import Domain, IntVar, LinearExpr

from cpknight.boards import Cell, Square
from cpknight.boards.lines import directions, leap_lines, line_numbers, lines_of_attack
from cpknight.boards.moves import leap_offsets
from cpknight.boards.places import own_node
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time, paced
from cpknight.modelling.builder import Builder
from cpknight.queens.base import QueensProblem
from cpknight.queens.encoding import ALONG_A_ROW, QueensEncoding


class QueensModel(Builder[QueensProblem, QueensEncoding]):
    """Pieces that do not attack each other, open to rules of one's own.

    >>> from cpknight import Queens
    >>> model = QueensModel(Queens(8))
    >>> _ = model.cp.add(model.queen("a1") == 1)
    >>> model.count()
    4
    """

    _encoding_type = QueensEncoding

    def _state(self) -> None:
        if self._encoding.by_rows:
            self._choose_a_column_for_each_row()
        else:
            self._choose_cells()
        with self._part("the placed pieces stay where they are"):
            for cell in paced(self.problem.placed):
                self.cp.add(self._queen(cell) == 1)

    def _choose_a_column_for_each_row(self) -> None:
        board, piece, cp = self.problem.place, self.problem.piece, self.cp
        columns = self._encoding.columns
        (top, left), (height, width) = board.region.corner, board.shape

        with self._part(f"where the {piece} of each row stands"):
            for row in paced(range(top, top + height)):
                columns[row] = cp.new_int_var(left, left + width - 1, f"column {row}")

        with self._part(f"no two {piece}s share a column or a diagonal"):
            for direction in directions(board, piece):
                if direction != ALONG_A_ROW or not board.is_unbroken:
                    cp.add_all_different(self._line_of_each_queen(direction))

        with self._part(f"no {piece} stands on a blocked square"):
            for row, column in paced(self.problem.blocked):
                cp.add(columns[row] != column)

        if leap_offsets(board, piece):
            self._encoding.check_size(len(board))
            with self._part(f"no two {piece}s are a leap apart"):
                self._keep_apart(sorted(leap_lines(board, piece)))

    def _choose_cells(self) -> None:
        problem, piece, cp = self.problem, self.problem.piece, self.cp
        blocked = set(problem.blocked)

        with self._part(f"a {piece} stands here"):
            for cell in paced(problem.place):
                self._encoding.queens[cell] = (
                    self._encoding.false if cell in blocked else cp.new_bool_var(problem.name(cell))
                )
        queens = [queen for cell, queen in self._encoding.queens.items() if cell not in blocked]

        with self._part(f"no two {piece}s share a line of attack"):
            self._keep_apart(lines_of_attack(problem.place, piece))

        if problem.number == "max":
            self._optimise(
                f"the number of {piece}s",
                [queen.index for queen in queens],
                [1] * len(queens),
                terms_used=len(queens),
            )
        else:
            with self._part(f"there are as many {piece}s as asked for"):
                cp.add(LinearExpr.sum(queens) == problem.number)

    def _line_of_each_queen(self, direction: Offset) -> list[Any]:
        """For each row, a number that is the same all along a line in this direction."""
        board, (down, across) = self.problem.place, direction
        if board.is_flat and not board.region.hole_count and math.gcd(down, across) == 1:
            return [down * column - across * row for row, column in paced(self._encoding.columns.items())]
        self._encoding.check_size(len(board))
        (rows, columns), numbers = board.region.coordinates(), line_numbers(board, direction)
        lines = []
        with self._part("a line that wraps, or is cut short, is looked up by the queen's column"):
            for row, column in self._encoding.columns.items():
                check_time()
                pairs = np.column_stack([columns[rows == row], numbers[rows == row]]).tolist()
                domain = Domain.from_values([line for _, line in pairs])
                lines.append(self.cp.new_int_var_from_domain(domain, f"line {row} along {down},{across}"))
                self.cp.add_allowed_assignments([column, lines[-1]], pairs)
        return lines

    def _keep_apart(self, lines: Iterable[Sequence[int]]) -> None:
        queens = [self._queen(cell) for cell in paced(self.problem.place)]
        for line in paced(lines):
            self.cp.add_at_most_one(queens[index] for index in line)

    def queen(self, cell: Square) -> IntVar:
        """True if a queen stands on `cell`."""
        return self._queen(own_node(self.problem.place, cell))

    def column(self, row: int) -> IntVar:
        """The column of the queen in `row`. If it has none, one less than the frame's first: usually -1."""
        row, board = self._encoding.row_with_one_column(row), self.problem.place
        if row not in self._encoding.columns:
            none = board.region.corner[1] - 1
            with self._part(f"where the {self.problem.piece} of a row stands, if it has one"):
                self._encoding.columns[row] = self.cp.new_int_var(
                    none, none + board.shape[1], f"column {row}"
                )
                beyond = sum(
                    (cell[1] - none) * queen
                    for cell, queen in self._encoding.queens.items()
                    if cell[0] == row
                )
                self.cp.add(self._encoding.columns[row] == none + beyond)
        return self._encoding.columns[row]

    def _queen(self, cell: Cell) -> IntVar:
        if cell not in self._encoding.queens:
            row, column = cell
            with self._part(f"a {self.problem.piece} stands here"):
                queen = self._encoding.queens[cell] = self.cp.new_bool_var(self.problem.name(cell))
                self.cp.add(self._encoding.columns[row] == column).only_enforce_if(queen)
                self.cp.add(self._encoding.columns[row] != column).only_enforce_if(~queen)
        return self._encoding.queens[cell]
