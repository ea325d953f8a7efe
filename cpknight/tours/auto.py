"""`auto` for tours: the best that we know."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.tiny import NotTiny
from cpknight.cpsat import strategies as models
from cpknight.tours import counting, methods
from cpknight.tours.problem import TourProblem
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.solution import Tour


def solve(problem: TourProblem, options: Options) -> Result:
    if not problem.has_objective and options.hint is not None and problem.accepts(options.hint):
        return Result(status=Status.FEASIBLE, solution=options.hint, strategy="hint")
    if problem.has_global_rules or not (problem.visits_all or problem.is_longest):
        return models.solve_with_rules(problem, options)
    if problem.has_objective:
        # They load the solvers, which most tours do not need.
        from cpknight.tours.best import cheapest
        from cpknight.tours.longest import longest

        return (cheapest if problem.visits_all else longest)(problem, options)
    return methods.by_the_quickest(problem, options)


def solutions(problem: TourProblem, options: Options) -> Iterator[Tour]:
    if problem.has_objective:
        yield from models.solutions(problem, options)
    elif problem.has_global_rules or not problem.visits_all:
        yield from models.solutions_with_rules(problem, options)
    else:
        yield from models.after_the_first(solve(problem, options), problem, _listed(problem, options))


def _listed(problem: TourProblem, options: Options) -> Iterator[Tour]:
    """Every tour, some of them twice."""
    try:
        yield from methods.list_if_tiny(problem, options)
    except NotTiny:
        yield from models.solutions(problem, options)


def count(problem: TourProblem, options: Options) -> int:
    if problem.visits_all and not problem.has_objective:
        if refute_at_a_glance(problem) is not None:
            return 0
        with suppress(NotApplicable):
            return counting.count(problem, options)
    return sum(1 for _ in solutions(problem, options))
