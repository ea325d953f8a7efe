"""`Packing`: what a queens problem, or its model, compiles to."""

from __future__ import annotations

from dataclasses import dataclass

from cpknight.queens.base import QueensProblem
from cpknight.queens.solution import Placement


@dataclass(frozen=True)
class Packing:
    """A user's constraints that only place a piece or block a cell have become keywords of the `problem`."""

    problem: QueensProblem
    rules: tuple[object, ...] = ()  # The others, which only the model can judge.
    has_other_objective: bool = False  # Than the problem's, which is the most pieces, or none.

    def keeps(self, answer: Placement) -> bool:
        return True

    def is_plain(self) -> bool:
        """Whether the problem says it all."""
        return not self.rules and not self.has_other_objective

    @property
    def seeks_most(self) -> bool:
        return self.problem.has_objective and not self.has_other_objective
