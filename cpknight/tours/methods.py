"""The strategies for tours that visit every node and have no objective."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any, TypeAlias

from cpknight.core.clock import check_time
from cpknight.core.errors import NotApplicable, TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.tiny import NotTiny
from cpknight.cpsat import strategies as models
from cpknight.graphs.adjacency import Adjacency
from cpknight.hamilton import cuts, portfolio, tiny
from cpknight.hamilton.elimination import search as elimination
from cpknight.hamilton.elimination.tables import TooWide
from cpknight.tours.base import TourProblem
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.patch import COVERS, Patcher
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.reasons.from_rules import refute_by_the_rules
from cpknight.tours.solution import Tour

CycleFinder: TypeAlias = Callable[[Adjacency, Options, dict[str, Any]], list[int] | None]

NONE_FOUND = "a complete search found no tour"
# `auto` soon leaves a graph to the methods for hard ones; but the larger it is, the less those could do.
NODES_PER_WINDOW_NODE = 50
QUICK_TO_ELIMINATE = 60
STEPS_BETWEEN_TOURS = 50_000
WORK_PER_ATTEMPT, WORK_PER_NODE = 0.01, 3e-6  # What a race counts for one `quick_attempt`.


def by_the_quickest(problem: TourProblem, options: Options) -> Result:
    result = quick_attempt(problem, options)
    if isinstance(result, CycleForm):
        result = _by(portfolio.by_portfolio, result, options)
        return replace(result, strategy=result.stats.get("method"))
    return result


def explain(problem: TourProblem, options: Options) -> Result | None:
    if not problem.visits_all:
        return None
    if (proof := refute_by_the_rules(problem)) is not None:
        return proof
    if (proof := refute_at_a_glance(problem)) is not None or problem.size < 3:
        return proof
    return Patcher(CycleForm.of(problem), options).explain()


def quick_attempt(problem: TourProblem, options: Options) -> Result | CycleForm:
    """A tour or a proof by the cheap methods, whatever its weight; or else the form for the costly ones."""
    if (result := _at_a_glance(problem)) is not None:
        return replace(result, strategy="inspection")
    check_time()
    patcher = Patcher(CycleForm.of(problem), options)
    try:
        cycle = tiny.find_cycle(patcher.form.graph, options)
    except NotTiny:
        covers = 1 if problem.size <= QUICK_TO_ELIMINATE else COVERS
        result = patcher.attempt(problem.size // NODES_PER_WINDOW_NODE, covers)
        return patcher.form if result is None else result
    if cycle is not None:
        return Result(status=Status.FEASIBLE, solution=patcher.form.tour(cycle), strategy="bitset")
    proof = patcher.explain()
    return replace(
        Result(status=Status.INFEASIBLE, reason=NONE_FOUND) if proof is None else proof, strategy="bitset"
    )


def by_patching(problem: TourProblem, options: Options) -> Result:
    if (result := _at_a_glance(problem)) is not None:
        return result
    patcher = Patcher(CycleForm.of(problem), options)
    if (result := patcher.attempt(largest_window=problem.size)) is not None:
        return result
    # The last window is the whole problem, which makes the method complete.
    result = models.solve_quickly_or_fully(problem, options)
    return replace(result, strategy="patch", stats={**patcher.stats, **result.stats})


def _at_a_glance(problem: TourProblem) -> Result | None:
    return _by_trying_all(problem) if problem.size < 3 else refute_at_a_glance(problem)


def by_cuts(problem: TourProblem, options: Options) -> Result:
    return _by_trying_all(problem) if problem.size < 3 else _by(cuts.by_cuts, CycleForm.of(problem), options)


def by_elimination(problem: TourProblem, options: Options) -> Result:
    if problem.size < 3:
        return _by_trying_all(problem)
    return _by(elimination.by_elimination, CycleForm.of(problem), options)


def list_if_tiny(problem: TourProblem, options: Options) -> Iterator[Tour]:
    """Every tour, or some and then `NotTiny`."""
    if not 3 <= problem.size <= tiny.MOST_NODES:
        raise NotTiny
    form = CycleForm.of(problem)
    return map(form.tour, tiny.list_cycles(form.graph, options, STEPS_BETWEEN_TOURS))


def count_by_elimination(problem: TourProblem, options: Options) -> int:
    if problem.size < 3:
        return len({problem.identity(tour) for tour in _all_tours(problem)})
    try:
        return elimination.count_cycles(CycleForm.of(problem).graph)
    except TooWide as error:
        raise NotApplicable(f"this graph is too wide to count by elimination: {error}") from None


def _by(method: CycleFinder, form: CycleForm, options: Options) -> Result:
    stats: dict[str, Any] = {}
    try:
        cycle = method(form.graph, options, stats)
    except TimeLimitExceeded as error:
        return Result(status=Status.UNKNOWN, reason=str(error), stats=stats)
    except TooWide as error:
        return Result(
            status=Status.UNKNOWN, reason=f"the graph is too wide to eliminate: {error}", stats=stats
        )
    if cycle is None:
        return Result(status=Status.INFEASIBLE, reason=NONE_FOUND, stats=stats)
    return Result(status=Status.FEASIBLE, solution=form.tour(cycle), stats=stats)


def _by_trying_all(problem: TourProblem) -> Result:
    """One or two nodes are too few for the cycle form."""
    if tours := _all_tours(problem):
        return Result(status=Status.FEASIBLE, solution=tours[0])
    proof = refute_at_a_glance(problem)
    return Result(status=Status.INFEASIBLE, reason=NONE_FOUND) if proof is None else proof


def _all_tours(problem: TourProblem) -> list[Tour]:
    tours = (Tour(order, problem.closed) for order in permutations(problem.place))
    return list(filter(problem.accepts, tours))
