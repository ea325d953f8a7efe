"""The model of a placement.

Where each row has exactly one queen, a variable for each row may hold her column. Otherwise a Boolean for
each cell says whether it has a queen. Each of the `formulations` keeps them apart in its own way.
"""

from __future__ import annotations

from ortools.sat.python.cp_model import IntVar

from cpknight.boards import Square
from cpknight.boards.places import own_node
from cpknight.core.clock import paced
from cpknight.modelling.builder import Builder
from cpknight.queens.base import QueensProblem
from cpknight.queens.encoding import QueensEncoding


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
        problem, queens = self.problem, self._encoding
        if self.formulation == "boolean":
            queens.choose_cells()
        else:
            queens.choose_columns()
        queens.formulate(self.formulation)

        with self._part("the placed pieces stay where they are"):
            for cell in paced(problem.placed):
                self.cp.add(queens.queen(cell) == 1)

        if problem.number == "max":
            free = list(queens.cells())
            self._optimise(f"the number of {problem.piece}s", free, [1] * len(free), terms_used=len(free))

    def queen(self, cell: Square) -> IntVar:
        """True if a queen stands on `cell`."""
        return self._encoding.queen(own_node(self.problem.place, cell))

    def column(self, row: int) -> IntVar:
        """The column of the queen in `row`. If it has none, one less than the frame's first: usually -1."""
        return self._encoding.column(self._encoding.row_with_one_column(row))
