"""Queens, as the shared layers see them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, compress
from typing import TYPE_CHECKING

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.words import distinct_names
from cpknight.queens import making
from cpknight.queens.base import QueensProblem
from cpknight.queens.coloured_graph import coloured_graph
from cpknight.queens.formulations import FORMULATIONS
from cpknight.queens.packing import Packing
from cpknight.queens.policy import POLICIES
from cpknight.queens.reasons import obstacles
from cpknight.queens.refuting import refute_placement
from cpknight.queens.solution import Placement
from cpknight.queens.view import QueensView
from cpknight.solving.puzzle import Draws, ProblemGraph, Puzzle

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel
    from cpknight.cpsat.space import SearchSpace


class QueensPuzzle(Puzzle[QueensProblem, Packing, Placement]):
    noun = "placement"
    policies = POLICIES
    formulations = FORMULATIONS
    view = QueensView
    rule_certificates = ("attack",)

    def compile(self, problem: QueensProblem, model: FrozenModel[Placement] | None) -> Packing:
        if model is None:
            return Packing(problem)
        from cpknight.queens.recognition import compile_model

        return compile_model(model)

    def search_space(self, model: FrozenModel[Placement]) -> SearchSpace[Placement]:
        from cpknight.queens.space import QueensSpace

        return QueensSpace(model)

    def keywords(self, problem: QueensProblem) -> list[str]:
        placed = (f"{problem.piece} on {problem.name(cell)}" for cell in problem.placed)
        blocked = (f"blocked {problem.name(cell)}" for cell in problem.blocked)
        return distinct_names(paced(chain(placed, blocked)))

    def keeping(self, problem: QueensProblem, is_kept: Sequence[bool]) -> QueensProblem:
        placed = list(compress(problem.placed, is_kept))
        blocked = list(compress(problem.blocked, is_kept[len(problem.placed) :]))
        number = len(placed) if problem.number == "max" else problem.number
        return problem.with_arguments(placed=placed, blocked=blocked, number=number)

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
