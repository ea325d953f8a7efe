"""The strategies that hand the whole problem to a model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cpknight.core.errors import TimeLimitExceeded, TooLarge
from cpknight.core.options import Options
from cpknight.core.problem import Problem
from cpknight.core.result import Result, Status
from cpknight.cpsat.model import Model
from cpknight.cpsat.parameters import LEAN
from cpknight.meeting.model import MeetingModel
from cpknight.meeting.problem import Meeting
from cpknight.queens.model import QueensModel
from cpknight.queens.problem import Queens
from cpknight.tours.model import CircuitModel
from cpknight.tours.position import PositionModel
from cpknight.tours.problem import TourProblem

QUICK_CONFLICTS = 1_000


def model_of(problem: Any, options: Options) -> Model:
    if isinstance(problem, Queens):
        return QueensModel(problem, options=options)
    if isinstance(problem, Meeting):
        return MeetingModel(problem, options=options)
    return CircuitModel(problem, options=options)


def solve(problem: Problem, options: Options) -> Result:
    return model_of(problem, options).solve(options)


def solve_briefly(model: Model, options: Options) -> Result:
    return model.solve(options, params={**LEAN, "max_number_of_conflicts": QUICK_CONFLICTS})


def solve_quickly_or_fully(problem: Problem, options: Options) -> Result:
    """A brief search without preparation settles most small problems before the full one would begin."""
    model = model_of(problem, options)
    if not options.params:
        result = solve_briefly(model, options)
        if result.status is not Status.UNKNOWN:
            return result
    return model.solve(options)


def improve(problem: Problem, found: list[Any], bound: float, options: Options) -> Result:
    """The model's answer, or the best of `found` and the hint, if the model cannot better that in time."""
    if options.hint is not None and problem.accepts(options.hint):
        found = [*found, options.hint]
    if not found:
        return solve(problem, options)
    sign = -1 if problem.maximises else 1

    def cost(solution: Any) -> float:
        return sign * (problem.objective_of(solution) or 0)

    best = min(found, key=cost)
    so_far = Result(status=Status.FEASIBLE, solution=best, bound=bound)
    try:
        result = solve(problem, replace(options, hint=best))
    except (TimeLimitExceeded, TooLarge):
        return so_far
    if result.status is Status.OPTIMAL:
        return result
    if result.bound is not None:
        bound = sign * max(sign * bound, sign * result.bound)
    is_better = result.solution is not None and cost(result.solution) <= cost(best)
    return replace(result if is_better else so_far, bound=bound)


def solutions(problem: Problem, options: Options) -> Iterator[Any]:
    return (result.solution for result in model_of(problem, options).solutions(options))


def solve_by_position(problem: TourProblem, options: Options) -> Result:
    return PositionModel(problem, options=options).solve(options)


def solutions_by_position(problem: TourProblem, options: Options) -> Iterator[Any]:
    return (result.solution for result in PositionModel(problem, options=options).solutions(options))
