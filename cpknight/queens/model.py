"""Queens as all-different constraints.

Where each row has exactly one queen, a variable for each row holds her column. Elsewhere a Boolean for
each cell says whether it has a queen, and each line of attack has at most one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ortools.sat.python.cp_model import IntVar, LinearExpr

from cpknight.boards import Cell, Square
from cpknight.boards.lines import directions, leap_lines, lines_of_attack
from cpknight.boards.moves import leap_offsets
from cpknight.boards.places import own_node
from cpknight.core.clock import paced
from cpknight.queens.builder import ALONG_A_ROW, QueensBuilder


class QueensModel(QueensBuilder):
    """Pieces that do not attack each other, open to rules of one's own.

    >>> from cpknight import Queens
    >>> model = QueensModel(Queens(8))
    >>> _ = model.cp.add(model.queen("a1") == 1)
    >>> model.count()
    4
    """

    def _state(self) -> None:
        self._prepare()
        if self._by_rows:
            self._choose_a_column_for_each_row()
        else:
            self._choose_cells()
        with self._part("the placed pieces stay where they are"):
            for cell in paced(self.problem.placed):
                self.cp.add(self._queen(cell) == 1)

    def _choose_a_column_for_each_row(self) -> None:
        board, piece, cp = self.problem.place, self.problem.piece, self.cp
        (top, left), (height, width) = board.region.corner, board.shape

        with self._part(f"where the {piece} of each row stands"):
            for row in paced(range(top, top + height)):
                self._columns[row] = cp.new_int_var(left, left + width - 1, f"column {row}")

        with self._part(f"no two {piece}s share a column or a diagonal"):
            for direction in directions(board, piece):
                if direction != ALONG_A_ROW or not board.is_unbroken:
                    cp.add_all_different(self._line_of_each_queen(direction))

        with self._part(f"no {piece} stands on a blocked square"):
            for row, column in paced(self.problem.blocked):
                cp.add(self._columns[row] != column)

        if leap_offsets(board, piece):
            self._check_size(len(board))
            with self._part(f"no two {piece}s are a leap apart"):
                self._keep_apart(sorted(leap_lines(board, piece)))

    def _choose_cells(self) -> None:
        problem, piece, cp = self.problem, self.problem.piece, self.cp
        blocked = set(problem.blocked)

        with self._part(f"a {piece} stands here"):
            for cell in paced(problem.place):
                self._queens[cell] = self._false if cell in blocked else cp.new_bool_var(problem.name(cell))
        queens = [queen for cell, queen in self._queens.items() if cell not in blocked]

        with self._part(f"no two {piece}s share a line of attack"):
            self._keep_apart(lines_of_attack(problem.place, piece))

        if problem.number == "max":
            self._optimise(f"the number of {piece}s", queens, [1] * len(queens), terms_used=len(queens))
        else:
            with self._part(f"there are as many {piece}s as asked for"):
                cp.add(LinearExpr.sum(queens) == problem.number)

    def _keep_apart(self, lines: Iterable[Sequence[int]]) -> None:
        queens = [self._queen(cell) for cell in paced(self.problem.place)]
        for line in paced(lines):
            self.cp.add_at_most_one(queens[index] for index in line)

    def queen(self, cell: Square) -> IntVar:
        """True if a queen stands on `cell`."""
        return self._shown(self._queen(own_node(self.problem.place, cell)))

    def column(self, row: int) -> IntVar:
        """The column of the queen in `row`. If it has none, one less than the frame's first: usually -1."""
        row, board = self._row_with_one_column(row), self.problem.place
        if row not in self._columns:
            none = board.region.corner[1] - 1
            with self._part(f"where the {self.problem.piece} of a row stands, if it has one"):
                self._columns[row] = self.cp.new_int_var(none, none + board.shape[1], f"column {row}")
                beyond = sum(
                    (cell[1] - none) * queen for cell, queen in self._queens.items() if cell[0] == row
                )
                self.cp.add(self._columns[row] == none + beyond)
        return self._shown(self._columns[row])

    def _queen(self, cell: Cell) -> IntVar:
        if cell not in self._queens:
            row, column = cell
            with self._part(f"a {self.problem.piece} stands here"):
                queen = self._queens[cell] = self.cp.new_bool_var(self.problem.name(cell))
                self.cp.add(self._columns[row] == column).only_enforce_if(queen)
                self.cp.add(self._columns[row] != column).only_enforce_if(~queen)
        return self._queens[cell]
