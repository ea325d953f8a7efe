"""Tours, as the shared layers see them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import TYPE_CHECKING, Any

from immutabledict import immutabledict

from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.words import distinct_names
from cpknight.graphs.adjacency import Ints
from cpknight.solving.puzzle import Draws, ProblemGraph, Puzzle
from cpknight.solving.search import Search
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.obstacle import Obstacle
from cpknight.tours.certificates.refuting import refute_tour
from cpknight.tours.circuit import Circuit
from cpknight.tours.coloured_graph import coloured_graph
from cpknight.tours.compiling import compile_tour
from cpknight.tours.engines.inspection import first_of, obstacles
from cpknight.tours.engines.patching import Patcher
from cpknight.tours.formulations import FORMULATIONS
from cpknight.tours.making import puzzles, sampling
from cpknight.tours.policy import POLICIES
from cpknight.tours.solution import Tour
from cpknight.tours.view import TourView

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel
    from cpknight.cpsat.space import SearchSpace


class Tours(Puzzle[TourProblem, Circuit, Ints]):
    noun = "tour"
    policies = POLICIES
    formulations = FORMULATIONS
    view = TourView
    rule_certificates = ("clues", "symmetry")

    def compile(self, problem: TourProblem, model: FrozenModel[Ints] | None) -> Circuit:
        return compile_tour(problem, model)

    def search_space(self, model: FrozenModel[Ints]) -> SearchSpace[Ints]:
        from cpknight.tours.space.space import TourSpace

        return TourSpace(model)

    def decode(self, problem: TourProblem, answer: Ints) -> Tour:
        return Tour(problem.all_moves.labels(answer), problem.closed)

    def decode_partial(self, problem: TourProblem, answer: Ints) -> Tour:
        return Tour(problem.all_moves.labels(answer))

    def encode(self, problem: TourProblem, solution: Tour) -> Ints:
        return problem.all_moves.indices(solution.nodes)

    def worded(self, problem: TourProblem, circuit: Circuit, refuted: Refuted) -> Refuted:
        return (
            refuted.obstacle.worded(circuit, problem) if isinstance(refuted.obstacle, Obstacle) else refuted
        )

    def keywords(self, problem: TourProblem) -> list[str]:
        return distinct_names(problem.keyword_rule_name(*rule) for rule in _keyword_rules(problem))

    def keeping(self, problem: TourProblem, is_kept: Sequence[bool]) -> TourProblem:
        kept: dict[str, list[Any]] = {keyword: [] for keyword in _KEYWORDS}
        for keyword, item in compress(_keyword_rules(problem), is_kept):
            kept[keyword].append(item)
        return problem.with_rules(
            start=problem.first if problem.closed else problem.start,
            clues=immutabledict(kept.pop("clues")),
            symmetry=next(iter(kept.pop("symmetry")), None),
            weight=None,
            **{keyword: tuple(items) for keyword, items in kept.items()},
        )

    def explain(self, problem: TourProblem, options: Options) -> Refuted:
        if not (circuit := problem.as_circuit).visits_all:
            raise GaveUp

        def from_two_factors() -> Iterator[Obstacle]:
            if circuit.size >= 3:
                yield from Patcher(circuit, Search(circuit, options)).obstacles()

        return self.worded(problem, circuit, first_of(chain(obstacles(circuit), from_two_factors())))

    def refute(self, problem: TourProblem, options: Options) -> Refuted:
        return refute_tour(problem, options)

    def coloured_graph(self, problem: TourProblem) -> ProblemGraph:
        return coloured_graph(problem)

    def sample(self, problem: TourProblem, circuit: Circuit, draws: Draws[Ints]) -> list[Ints]:
        return sampling.sample(problem, circuit, draws)

    def add_clues(self, problem: TourProblem, draws: Draws[Ints]) -> tuple[TourProblem, Ints]:
        return puzzles.add_clues(problem, draws)


TOURS = Tours()

_KEYWORDS = ("required", "forbidden", "clues", "order", "through", "symmetry")


def _keyword_rules(problem: TourProblem) -> Iterator[tuple[str, Any]]:
    """Each item of each keyword. The 1 from which a closed tour's clues count is its start, and no rule."""
    is_anchored_by_a_clue = problem.closed and problem.start is None
    clues = [
        clue for clue in problem.clues.items() if not (is_anchored_by_a_clue and clue == (problem.first, 1))
    ]
    items: dict[str, Any] = {"clues": clues, "symmetry": [problem.symmetry] * bool(problem.symmetry)}
    for keyword in _KEYWORDS:
        yield from ((keyword, item) for item in items.get(keyword, getattr(problem, keyword)))
