"""`auto`: the best that we know for each kind of problem."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from cpknight.core.errors import NotApplicable, TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.problem import Problem
from cpknight.core.result import Result, Status
from cpknight.core.tiny import NotTiny
from cpknight.meeting import auto as meeting
from cpknight.meeting.problem import Meeting
from cpknight.queens import auto as queens
from cpknight.queens.problem import Queens
from cpknight.tours.problem import TourProblem
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance


def solve(problem: Any, options: Options) -> Result:
    if isinstance(problem, Meeting):
        return meeting.auto(problem, options)
    if not problem.has_objective and options.hint is not None and problem.accepts(options.hint):
        return Result(status=Status.FEASIBLE, solution=options.hint)
    if isinstance(problem, Queens):
        return queens.auto(problem, options)
    if problem.has_objective:
        from cpknight.tours import best as best_tours

        return (best_tours.cheapest if problem.visits_all else best_tours.longest)(problem, options)
    from cpknight.tours import auto as tours

    return tours.auto(problem, options)


def solutions(problem: Problem, options: Options) -> Iterator[Any]:
    if isinstance(problem, Meeting):
        yield from meeting.best_meetings(problem)
        return
    seen: set[Hashable] = set()
    for solution in _some_twice(problem, options):
        if (identity := problem.identity(solution)) not in seen:
            seen.add(identity)
            yield solution


def _some_twice(problem: Problem, options: Options) -> Iterator[Any]:
    """Every solution. The quick methods go first, as they may prove that there are no more."""
    if not problem.has_objective:
        result = solve(problem, options)
        if result.status is Status.INFEASIBLE:
            return
        if result.status is Status.UNKNOWN:
            raise TimeLimitExceeded(result.reason)
        yield result.solution
        if isinstance(problem, TourProblem):
            from cpknight.tours import auto as tours

            with suppress(NotTiny):
                yield from tours.list_if_tiny(problem, options)
                return
    from cpknight.cpsat import strategies as models

    yield from models.solutions(problem, options)


def count(problem: Problem, options: Options) -> int:
    if isinstance(problem, TourProblem) and not problem.has_objective:
        from cpknight.tours import auto as tours

        if refute_at_a_glance(problem) is not None:
            return 0
        with suppress(NotApplicable):
            return tours.count_by_elimination(problem, options)
    return sum(1 for _ in solutions(problem, options))
