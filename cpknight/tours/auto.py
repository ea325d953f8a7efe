"""`auto` for tours: the best that we know."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.race import GaveUp
from cpknight.core.result import Result, Status
from cpknight.core.tiny import NotTiny
from cpknight.cpsat import strategies as models
from cpknight.tours import counting, methods
from cpknight.tours.base import TourProblem
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.reasons.from_rules import refute_by_the_rules
from cpknight.tours.rules import search
from cpknight.tours.rules.blame import with_blame
from cpknight.tours.solution import Tour

# With clues at least this close on average, numbering the nodes lists tours faster than choosing moves.
STEPS_BETWEEN_CLUES = 16


def solve(problem: TourProblem, options: Options) -> Result:
    return with_blame(_by_the_best_method(problem, options), problem, _by_the_best_method, options)


def _by_the_best_method(problem: TourProblem, options: Options) -> Result:
    """The policy of `auto`. `TourStructure.searches` has the rest, for a problem that needs its model."""
    if not problem.has_objective and options.hint is not None and problem.accepts(options.hint):
        return Result(status=Status.FEASIBLE, solution=options.hint, strategy="hint")
    if problem.is_longest or (problem.visits_all and problem.has_objective and not problem.has_global_rules):
        # They load the solvers, which most tours do not need.
        from cpknight.tours.best.cheapest import cheapest
        from cpknight.tours.best.longest import longest

        return (longest if problem.is_longest else cheapest)(problem, options)
    if not problem.visits_all:
        route = _any_route(problem)
        return models.solve_with_rules(problem, options) if route is None else route
    if not problem.has_global_rules:
        return methods.by_the_quickest(problem, options)
    # On a large board, building the model would take longer than most searches.
    result = search.without_the_model(problem, options.for_a_part()) if problem.size >= 3 else None
    if result is not None and not (problem.has_objective and result.solution):
        return result
    return models.solve_with_rules(
        problem, options if result is None else replace(options, hint=result.solution)
    )


def _any_route(problem: TourProblem) -> Result | None:
    """A shortest path, if nothing is asked of a path but its two ends."""
    start, end = problem.numbered_ends
    if start is None or end is None or problem.through or problem.has_objective:
        return None
    if not (tree := problem.network.adjacency.search(start)).reached()[end]:
        return None
    return Result(status=Status.FEASIBLE, solution=problem.tour_through(tree.path_to(end)), strategy="bfs")


def solutions(problem: TourProblem, options: Options) -> Iterator[Tour]:
    if problem.has_objective:
        yield from models.solutions(problem, options)
    elif not problem.visits_all:
        yield from models.solutions_with_rules(problem, options)
    else:
        yield from models.after_the_first(
            _by_the_best_method(problem, options), problem, _listed(problem, options)
        )


def _listed(problem: TourProblem, options: Options) -> Iterator[Tour]:
    """Every tour, some of them twice."""
    if len(problem.clues) * STEPS_BETWEEN_CLUES >= problem.size:
        with suppress(GaveUp):
            steps = search.numbered_tours(problem, options)
            yield from (
                Tour(problem.network.labels(step), problem.closed) for step in steps if isinstance(step, list)
            )
            return
    if problem.has_global_rules:
        yield from models.solutions_with_rules(problem, options)
        return
    try:
        yield from methods.list_if_tiny(problem, options)
    except NotTiny:
        yield from models.solutions(problem, options)


def count(problem: TourProblem, options: Options) -> int:
    if problem.visits_all and not problem.has_objective:
        if refute_at_a_glance(problem) is not None or refute_by_the_rules(problem) is not None:
            return 0
        with suppress(NotApplicable):
            return counting.count(problem, options)
    return sum(1 for _ in solutions(problem, options))
