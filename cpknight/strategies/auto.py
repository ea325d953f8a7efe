"""`auto`: the best that we know for each kind of problem."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from cpknight.errors import NotApplicable, TimeLimitExceeded
from cpknight.problems import Meeting, Options, Problem, Queens, Result, Status, TourProblem
from cpknight.strategies import meeting, queens
from cpknight.strategies.proofs.at_a_glance import refute_at_a_glance
from cpknight.strategies.tiny import NotTiny


def solve(problem: Any, options: Options) -> Result:
    if isinstance(problem, Meeting):
        return meeting.auto(problem, options)
    if not problem.has_objective and options.hint is not None and problem.accepts(options.hint):
        return Result(status=Status.FEASIBLE, solution=options.hint)
    if isinstance(problem, Queens):
        return queens.auto(problem, options)
    if problem.has_objective:
        from cpknight.strategies import best_tours

        return (best_tours.cheapest if problem.visits_all else best_tours.longest)(problem, options)
    from cpknight.strategies import tours

    return tours.auto(problem, options)


def solutions(problem: Problem, options: Options) -> Iterator[Any]:
    if isinstance(problem, Meeting):
        yield from meeting.best_meetings(problem, options)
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
            from cpknight.strategies import tours

            with suppress(NotTiny):
                yield from tours.list_if_tiny(problem, options)
                return
    from cpknight.strategies import models

    yield from models.solutions(problem, options)


def count(problem: Problem, options: Options) -> int:
    if isinstance(problem, TourProblem) and not problem.has_objective:
        from cpknight.strategies import tours

        if refute_at_a_glance(problem) is not None:
            return 0
        with suppress(NotApplicable):
            return tours.count_by_elimination(problem, options)
    return sum(1 for _ in solutions(problem, options))
