"""Queens, as the shared layers see them."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.queens import making
from cpknight.queens.base import QueensProblem
from cpknight.queens.coloured_graph import coloured_graph
from cpknight.queens.packing import Packing
from cpknight.queens.policy import POLICIES
from cpknight.queens.reasons import obstacles
from cpknight.queens.refuting import refute_placement
from cpknight.queens.solution import Placement
from cpknight.queens.view import QueensView
from cpknight.solving.puzzle import Draws, ProblemGraph, Puzzle

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel


class QueensPuzzle(Puzzle[QueensProblem, Packing, Placement]):
    noun = "placement"
    policies = POLICIES
    view = QueensView
    rule_certificates = ("attack",)

    def compile(self, problem: QueensProblem, model: FrozenModel[Placement] | None) -> Packing:
        if model is None:
            return Packing(problem)
        from cpknight.queens.recognition import compile_model

        return compile_model(model)

    def keywords(self, problem: QueensProblem) -> list[str]:
        return list(dict.fromkeys(_name(problem, cell) for cell in paced(problem.placed)))

    def keeping(self, problem: QueensProblem, keywords: Collection[str]) -> QueensProblem:
        placed = [cell for cell in paced(problem.placed) if _name(problem, cell) in keywords]
        return problem.with_arguments(
            placed=placed, number=len(placed) if problem.number == "max" else problem.number
        )

    def explain(self, problem: QueensProblem, options: Options) -> Refuted:
        for obstacle in obstacles(problem):
            return obstacle
        raise GaveUp

    def refute(self, problem: QueensProblem, options: Options) -> Refuted:
        return refute_placement(problem, options)

    def coloured_graph(self, problem: QueensProblem) -> ProblemGraph:
        return coloured_graph(problem)

    def sample(self, problem: QueensProblem, packing: Packing, draws: Draws[Placement]) -> list[Placement]:
        if not packing.is_plain():
            raise GaveUp
        return making.sample(packing.problem, draws)

    def add_clues(self, problem: QueensProblem, draws: Draws[Placement]) -> tuple[QueensProblem, Placement]:
        return making.add_clues(problem, draws)


QUEENS = QueensPuzzle()


def _name(problem: QueensProblem, cell: Any) -> str:
    return f"{problem.piece} on {problem.name(cell)}"
