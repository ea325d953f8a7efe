"""Searches for a tour with clues, an order or a symmetry, which need no model."""

from __future__ import annotations

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import count, pairwise

import numpy as np
from immutabledict import immutabledict

from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps, finished, interleaved
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.numbering import Numberings, possible_steps
from cpknight.hamilton.reversals import StepRules, reversal_steps
from cpknight.tours.counting import has_step_rules
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import quick_attempt
from cpknight.tours.numbered import numbered_clues, numbering_rules
from cpknight.tours.problem import TourProblem
from cpknight.tours.reasons.at_a_glance import refute_at_a_glance
from cpknight.tours.rule_reasons import refute_by_the_rules
from cpknight.tours.solution import Tour
from cpknight.tours.symmetric import by_quotients

# A sum of steps that a rule bounds: the factor of each node's step from 0, the least and the most.
StepRule = tuple[Mapping[int, int], float, float]

WORK_PER_NODE = 3e-6  # For a quick attempt.
WORK_PER_PLACE = 2e-5  # To state that a node may be at a step.
MOST_NUMBERED = 1_000  # Nodes. The places grow with their square.
BEFORE_THE_MODEL, MODEL_WORK_PER_NODE = 1.0, 1e-3
FIRST_PATIENCE, PATIENCE_GROWTH = 0.2, 1.3  # In work, before reversals start from another tour.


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


def step_rules(problem: TourProblem) -> list[StepRule]:
    index = problem.network.index
    clues: list[StepRule] = [({index(node): 1}, step - 1, step - 1) for node, step in problem.clues.items()]
    return clues + [({index(a): -1, index(b): 1}, 1, np.inf) for a, b in pairwise(problem.order)]


def by_reversals(plain: TourProblem, rules: list[StepRule], options: Options) -> Steps[Result]:
    """A tour of an undirected graph whose steps keep the rules, or a proof that there is no tour at all."""
    graph, required, table = *_as_a_cycle(plain), _as_a_table(rules, shift=not plain.closed)
    patience = FIRST_PATIENCE + 100 * WORK_PER_NODE * plain.size
    for attempt in count():
        seed = options.seed + attempt
        if (result := quick_tour(plain, replace(options, seed=seed))).solution is None:
            return result
        yield WORK_PER_NODE * plain.size
        cycle = plain.network.indices(result.solution.nodes)
        steps = reversal_steps(
            graph, cycle if plain.closed else np.insert(cycle, 0, plain.size), required, table, seed
        )
        if (found := (yield from _within(patience * PATIENCE_GROWTH**attempt, steps))) is not None:
            nodes = plain.network.labels(found if plain.closed else found[1:])
            return Result(status=Status.FEASIBLE, solution=Tour(nodes, plain.closed))
    raise GaveUp


def _within(work: float, steps: Steps[Ints]) -> Steps[Ints | None]:
    while work > 0:
        try:
            work -= (step := next(steps))
        except StopIteration as stop:
            return np.asarray(stop.value)
        yield step
    return None


def _as_a_cycle(plain: TourProblem) -> tuple[Adjacency, Adjacency]:
    """The moves and the required edges. An open tour closes through a depot, which is next to every node."""
    graph, size, (start, end) = plain.network.adjacency, plain.size, plain.numbered_ends
    required = plain.numbered(plain.required).tolist()
    if plain.closed:
        required += [] if end is None else [[start, end]]
    else:
        graph = graph.with_edges(size + 1, np.column_stack([np.full(size, size), np.arange(size)]))
        required += [[size, node] for node in (start, end) if node is not None]
    return graph, Adjacency.from_edges(len(graph), required)


def _as_a_table(rules: list[StepRule], shift: int) -> StepRules:
    """`shift` is how many steps the cycle has before the tour's first."""
    nodes = sorted({node for factors, _, _ in rules for node in factors})
    factors = np.array([[row.get(node, 0) for node in nodes] for row, _, _ in rules], dtype=float)
    low, high = np.array([bounds for _, *bounds in rules], dtype=float).T + shift * factors.sum(axis=1)
    return StepRules(np.array(nodes, dtype=int), factors, low, high)


def numbered_tours(problem: TourProblem, options: Options) -> Generator[float | list[int], None, None]:
    """Each numbering that keeps all the problem's rules, and between them the work done. May raise `GaveUp`."""
    rules, clues = numbering_rules(problem), numbered_clues(problem)
    if problem.size > MOST_NUMBERED:
        raise GaveUp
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


def without_the_model(problem: TourProblem, options: Options) -> Result | None:
    """An answer from those of the methods that suit its rules, if that comes sooner than a model could be built."""
    if (proof := refute_by_the_rules(problem)) is not None:
        return replace(proof, strategy="inspection")
    if (proof := refute_at_a_glance(problem)) is not None:
        return replace(proof, strategy="inspection")
    searches, rules = {}, step_rules(problem)
    if problem.clues:
        searches["numbering"] = _by_numbering(problem, options)
    if problem.symmetry and not has_step_rules(problem):
        searches["quotient"] = by_quotients(problem, options)
    if not problem.symmetry and not problem.directed and rules:
        searches["reversals"] = by_reversals(without_global_rules(problem), rules, options)
    try:
        name, result = finished(interleaved(searches), BEFORE_THE_MODEL + MODEL_WORK_PER_NODE * problem.size)
    except GaveUp:
        return None
    return replace(result, strategy=name)
