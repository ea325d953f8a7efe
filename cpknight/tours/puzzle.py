"""Tours: their strategies, their saved form and their pictures."""

from collections.abc import Iterator

from cpknight.core.options import Options
from cpknight.core.puzzle import Method, Puzzle, no_objective
from cpknight.core.result import Result
from cpknight.cpsat.strategies import WHOLE_MODEL, solve_whole
from cpknight.tours import auto, counting, files, methods
from cpknight.tours.base import TourProblem
from cpknight.tours.baselines import backtracking, greedy
from cpknight.tours.certificates.formula import formula_of
from cpknight.tours.making import puzzles, sampling
from cpknight.tours.pattern import pattern
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath, KnightTour
from cpknight.tours.reasons.refuting import refute_tour
from cpknight.tours.simple import LongestCycle, LongestPath, SimpleCycle, SimplePath
from cpknight.tours.solution import Tour
from cpknight.tours.view import TourView


def _by_position(problem: TourProblem, options: Options) -> Result:
    from cpknight.tours.position import PositionModel

    return solve_whole(PositionModel(problem), options)


def _listed_by_position(problem: TourProblem, options: Options) -> Iterator[Tour]:
    from cpknight.tours.position import PositionModel

    return (result.solution for result in PositionModel(problem).solutions(options))


def _all_nodes(problem: TourProblem) -> str | None:
    return None if problem.visits_all else "cannot leave nodes out"


def _any_whole_tour(problem: TourProblem) -> str | None:
    return no_objective(problem) or _all_nodes(problem)


def _a_bare_graph(problem: TourProblem) -> str | None:
    return _any_whole_tour(problem) or (
        "cannot keep clues, an order or a symmetry" if problem.has_global_rules else None
    )


PUZZLE = Puzzle(
    methods={
        "auto": Method(
            auto.solve, auto.solutions, auto.count, count_fixed=counting.count_fixed, sample=sampling.sample
        ),
        "cpsat": WHOLE_MODEL,
        "cpsat-position": Method(_by_position, _listed_by_position, limit=_all_nodes),
        "backtracking": Method(backtracking.find_tour, backtracking.list_tours, limit=_any_whole_tour),
        "first-move": Method(greedy.first_move, limit=_any_whole_tour),
        "accessibility": Method(greedy.accessibility, limit=_any_whole_tour),
        "warnsdorff": Method(greedy.warnsdorff, limit=_any_whole_tour),
        "lookahead": Method(greedy.lookahead, limit=_any_whole_tour),
        "patch": Method(methods.by_patching, limit=_a_bare_graph),
        "cuts": Method(methods.by_cuts, limit=_a_bare_graph),
        "elimination": Method(
            methods.by_elimination, count=methods.count_by_elimination, limit=_a_bare_graph
        ),
    },
    saved_problems=(
        KnightTour,
        HamiltonianCycle,
        HamiltonianPath,
        LongestPath,
        LongestCycle,
        SimplePath,
        SimpleCycle,
    ),
    saved_solution=(Tour, {"nodes": list, "closed": bool}),
    pattern=pattern,
    view=TourView,
    add_clues=puzzles.add_clues,
    explain=methods.explain,
    refute=refute_tour,
    formula=formula_of,
    result_files={".tour": files.tour_text},
    problem_files={".hcp": files.hcp_text, ".tsp": files.tsp_text},
)
