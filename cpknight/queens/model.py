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
from cpknight.boards.lines import directions, has_parallel_lines, leap_lines, line_numbers, lines_of_attack
from cpknight.boards.moves import leap_offsets
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InputError, quote
from cpknight.core.options import Options
from cpknight.core.validation import whole_number
from cpknight.cpsat.builder import ProblemModel
from cpknight.graphs.adjacency import Ints
from cpknight.queens.problem import Queens
from cpknight.queens.solution import Placement

ALONG_A_ROW = (0, 1)


class QueensModel(ProblemModel[Queens]):
    """Pieces that do not attack each other, open to rules of one's own.

    >>> model = QueensModel(Queens(8))
    >>> _ = model.cp.add(model.queen("a1") == 1)
    >>> model.count()
    4
    """

    _problem_type = Queens
    _serves = "a Queens problem, such as Queens(8)"

    def _build(self, options: Options) -> None:
        self._queens: dict[Cell, IntVar] = {}
        self._columns: dict[int, IntVar] = {}
        self._by_rows = self._has_one_queen_per_row()
        if self._by_rows:
            self._choose_a_column_for_each_row()
        else:
            self._choose_cells()
        for cell in paced(self.problem.placed):
            self.cp.add(self._queen(cell) == 1)

    def _has_one_queen_per_row(self) -> bool:
        board = self.problem.board
        if not has_parallel_lines(board) or ALONG_A_ROW not in directions(board, self.problem.piece):
            return False
        if self.problem.number != board.shape[0]:
            return False
        if not board.region.hole_count:
            return True
        self._check_size(board.region.volume)
        rows, lines = board.region.coordinates()[0], line_numbers(board, ALONG_A_ROW)
        return len(np.unique(rows)) == len(np.unique(lines)) == board.shape[0]

    def _choose_a_column_for_each_row(self) -> None:
        board, piece, cp = self.problem.board, self.problem.piece, self.cp
        (top, left), (height, width) = board.region.corner, board.shape
        self._check_size(height)
        for row in paced(range(top, top + height)):
            self._columns[row] = cp.new_int_var(left, left + width - 1, f"column {row}")

        # No queen stands on a blocked square.
        for row, column in paced(self.problem.blocked):
            cp.add(self._columns[row] != column)

        # No two queens share a column or a diagonal.
        for direction in directions(board, piece):
            if direction != ALONG_A_ROW or board.region.hole_count:
                cp.add_all_different(self._line_of_each_queen(direction))

        # Nor are any two a leap apart, if the piece can leap.
        if leap_offsets(board, piece):
            self._check_size(len(board))
            self._keep_apart(sorted(leap_lines(board, piece)))

    def _line_of_each_queen(self, direction: Offset) -> list[Any]:
        """For each row, a number that is the same all along a line in this direction."""
        board, (down, across) = self.problem.board, direction
        if board.is_flat and not board.region.hole_count and math.gcd(down, across) == 1:
            return [down * column - across * row for row, column in paced(self._columns.items())]
        # Lines that wrap, or stop at holes, are looked up.
        self._check_size(len(board))
        (rows, columns), numbers = board.region.coordinates(), line_numbers(board, direction)
        lines = []
        for row, column in self._columns.items():
            check_time()
            pairs = np.column_stack([columns[rows == row], numbers[rows == row]]).tolist()
            lines.append(self.cp.new_int_var_from_domain(Domain.from_values([line for _, line in pairs]), ""))
            self.cp.add_allowed_assignments([column, lines[-1]], pairs)
        return lines

    def _choose_cells(self) -> None:
        problem, cp = self.problem, self.cp
        self._check_size(problem.size)
        blocked = set(problem.blocked)
        for cell in paced(problem.board):
            self._queens[cell] = self._false if cell in blocked else cp.new_bool_var(f"queen {cell}")

        # No two queens share a line of attack.
        self._keep_apart(lines_of_attack(problem.board, problem.piece))

        # There are as many queens as asked for, or as fit.
        queens = [queen for cell, queen in self._queens.items() if cell not in blocked]
        if problem.number == "max":
            self._optimise(queens, [1] * len(queens), terms_used=len(queens))
        else:
            cp.add(LinearExpr.sum(queens) == problem.number)

    def _keep_apart(self, lines: Iterable[Sequence[int]]) -> None:
        queens = [self._queen(cell) for cell in paced(self.problem.board)]
        for line in paced(lines):
            self.cp.add_at_most_one(queens[index] for index in line)

    def queen(self, cell: Square) -> IntVar:
        """True if a queen stands on `cell`."""
        return self._shown(self._queen(self.problem.board.cell(cell)))

    def _queen(self, cell: Cell) -> IntVar:
        if cell not in self._queens:
            row, column = cell
            with self._own_rules():
                queen = self._queens[cell] = self.cp.new_bool_var(f"queen {cell}")
                self.cp.add(self._columns[row] == column).only_enforce_if(queen)
                self.cp.add(self._columns[row] != column).only_enforce_if(~queen)
        return self._queens[cell]

    def column(self, row: int) -> IntVar:
        """The column of the queen in `row`. If it has none, one less than the frame's first: usually -1."""
        board, row = self.problem.board, whole_number(row, "a row")
        if len(board.shape) != 2:
            raise InputError(f"the {board.description} has no rows and columns; use queen(cell)")
        top, left = board.region.corner
        if not top <= row < top + board.shape[0]:
            raise InputError(f"{quote(row)} is not a row; they run from {top} to {top + board.shape[0] - 1}")
        if row not in self._columns:
            queens = {column: queen for (its_row, column), queen in self._queens.items() if its_row == row}
            self._check_one_line(row)
            with self._own_rules():
                self._columns[row] = self.cp.new_int_var(left - 1, left + board.shape[1] - 1, f"column {row}")
                beyond = sum((column - left + 1) * queen for column, queen in queens.items())
                self.cp.add(self._columns[row] == left - 1 + beyond)
        return self._shown(self._columns[row])

    def _check_one_line(self, row: int) -> None:
        board = self.problem.board
        cells = set(np.flatnonzero(board.region.coordinates()[0] == row).tolist())
        if len(cells) > 1 and not any(map(cells.issubset, lines_of_attack(board, self.problem.piece))):
            raise InputError(f"row {row} can hold several pieces, so it has no one column; use queen(cell)")

    def _identity(self) -> list[Any]:
        return list((self._columns if self._by_rows else self._queens).values())

    def _solution(self, values: Ints) -> Placement:
        if self._by_rows:
            return Placement((row, int(values[column.index])) for row, column in self._columns.items())
        return Placement(cell for cell, queen in self._queens.items() if values[queen.index])

    def _hints_from(self, solution: Placement) -> list[tuple[Any, int]]:
        cells = set(solution.cells)
        columns = [(self._columns[cell[0]], cell[1]) for cell in solution.cells if cell[0] in self._columns]
        if self.problem.number not in ("max", len(cells)):
            return columns + [(self._queens[cell], 1) for cell in solution.cells if cell in self._queens]
        return columns + [(queen, cell in cells) for cell, queen in self._queens.items()]
