"""Searches for a tour with clues, an order or a symmetry, which need no model."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import count

from immutabledict import immutabledict

from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps, finished, interleaved, within
from cpknight.core.result import Result, Status
from cpknight.hamilton.numbering import Numberings, possible_steps
from cpknight.tours.base import TourProblem
from cpknight.tours.counting import has_step_rules
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import quick_attempt
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.reasons.from_rules import refute_by_the_rules
from cpknight.tours.rules.numbered import numbered_clues, numbering_rules
from cpknight.tours.rules.ordered import by_routing
from cpknight.tours.rules.stepped import by_annealing, step_rules
from cpknight.tours.rules.symmetric import by_quotients
from cpknight.tours.solution import Tour

WORK_PER_PLACE = 2e-5  # To state that a node may be at a step.
WORK_TO_CHECK = 2e-5  # For each node of a tour.
SMALL_BOARD = 64  # Nodes, for which numbering is quick even without clues.
MOST_NUMBERED = 1_000  # Nodes. The places grow with their square.
MODEL_WORK_PER_NODE = 1e-2  # Before the model joins in. The larger the board, the less it can do.


def without_global_rules(problem: TourProblem) -> TourProblem:
    """Any tour with the problem's ends, and its required and forbidden moves."""
    start = problem.start if problem.first == problem.end else problem.first
    return problem.with_rules(
        start=start, clues=immutabledict(), order=(), symmetry=None, weight=None, is_longest=False
    )


def quick_tour(plain: TourProblem, options: Options) -> Result:
    """A tour or a proof, by the methods that take little time."""
    if isinstance(result := quick_attempt(plain, options), CycleForm):
        raise GaveUp
    return result


def numbered_tours(problem: TourProblem, options: Options) -> Generator[float | list[int], None, None]:
    """Each numbering that keeps the problem's rules, and between them the work done. May raise `GaveUp`."""
    if problem.size > MOST_NUMBERED:
        raise GaveUp
    rules, clues = numbering_rules(problem), numbered_clues(problem)
    if len({node for node, _ in clues}) < len(set(clues)) or len({step for _, step in clues}) < len(
        set(clues)
    ):
        return
    # Few clues leave a large formula, which waits until the other methods have worked as much.
    yield WORK_PER_PLACE * float(possible_steps(rules, dict(clues)).sum())
    with Numberings(rules, dict(clues), options.seed) as numberings:
        while (nodes := (yield from numberings.another())) is not None:
            yield nodes.tolist()


def _by_numbering(problem: TourProblem, options: Options) -> Steps[Result]:
    with closing(numbered_tours(problem, options)) as steps:
        for step in steps:
            if isinstance(step, list):
                return Result(
                    status=Status.FEASIBLE, solution=Tour(problem.network.labels(step), problem.closed)
                )
            yield step
    return Result(status=Status.INFEASIBLE, reason="a complete search found no tour that keeps the clues")


def symmetric_tour(problem: TourProblem, options: Options) -> Steps[Result]:
    proof = refute_by_the_rules(problem)
    return (yield from by_quotients(problem, options)) if proof is None else proof


def _symmetric_in_order(problem: TourProblem, options: Options) -> Steps[Result]:
    """One symmetric tour after another, as a short order is soon kept by chance."""
    unordered = without_global_rules(problem).with_rules(symmetry=problem.symmetry)
    for seed in count(options.seed):
        result = yield from symmetric_tour(unordered, replace(options, seed=seed))
        if result.solution is None:
            return result
        if (tour := _turned_to_fit(problem, result.solution)) is not None:
            break
        yield WORK_TO_CHECK * problem.size
    return replace(result, solution=tour)


def _in_order(problem: TourProblem, options: Options) -> Steps[Result]:
    stops = problem.network.indices(problem.order).tolist()
    result = yield from by_routing(without_global_rules(problem), stops, options)
    if (tour := _turned_to_fit(problem, result.solution)) is None:
        raise GaveUp
    return replace(result, solution=tour)


def _turned_to_fit(problem: TourProblem, tour: Tour) -> Tour | None:
    """The tour from the problem's start and in its direction, if it then keeps every rule."""
    turned = problem.tour_through(problem.network.indices(tour.nodes))
    return turned if problem.accepts(turned) else None


def without_the_model(problem: TourProblem, options: Options) -> Result | None:
    """An answer from the methods that suit its rules, unless they give up or take too long."""
    for refute in (refute_by_the_rules, refute_at_a_glance):
        if (proof := refute(problem)) is not None:
            return replace(proof, strategy="inspection")
    searches, rules = {}, step_rules(problem)
    has_only_an_order = len(problem.order) > 1 and set(problem.clues.values()) <= {1}
    if problem.clues or (problem.order and problem.size <= SMALL_BOARD):
        searches["numbering"] = _by_numbering(problem, options)
    if problem.symmetry and not has_step_rules(problem):
        searches["quotient"] = symmetric_tour(problem, options)
    elif problem.symmetry and has_only_an_order:
        searches["quotient"] = _symmetric_in_order(problem, options)
    elif has_only_an_order:
        searches["routing"] = _in_order(problem, options)
    if not problem.symmetry and not problem.directed and rules:
        searches["annealing"] = by_annealing(without_global_rules(problem), rules, options)
    try:
        name, result = finished(within(MODEL_WORK_PER_NODE * problem.size, interleaved(searches)))
    except GaveUp:
        return None
    return replace(result, strategy=name)
