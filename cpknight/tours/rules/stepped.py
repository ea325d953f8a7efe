"""A tour whose nodes come at the steps that clues, an order or rules on positions ask for."""

from __future__ import annotations

import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps, within
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Adjacency
from cpknight.hamilton.annealing import StepRules, annealing_steps
from cpknight.tours.base import TourProblem
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.methods import WORK_PER_ATTEMPT, WORK_PER_NODE, quick_attempt
from cpknight.tours.rules.keywords import Move, own_moves
from cpknight.tours.solution import Tour

# A sum of steps that a rule bounds: the factor of each node's step from 0, the least and the most.
StepRule = tuple[Mapping[int, int], float, float]

SHORT_GAP = 8
ROUTES_TO_TRY = 50
FIRST_PATIENCE, PATIENCE_GROWTH = 0.6, 1.2  # In work.


def step_rules(problem: TourProblem) -> list[StepRule]:
    index = problem.network.index
    clues: list[StepRule] = [({index(node): 1}, step - 1, step - 1) for node, step in problem.clues.items()]
    return clues + [({index(a): -1, index(b): 1}, 1, np.inf) for a, b in pairwise(problem.order)]


def by_annealing(plain: TourProblem, rules: list[StepRule], options: Options) -> Steps[Result]:
    """A tour of an undirected graph whose steps keep the rules. Each attempt is more patient."""
    table, chance = _as_a_table(rules, shift=not plain.closed), random.Random(options.seed)
    for attempt in count():
        seed, pinned = options.seed + attempt, _with_short_gaps_bridged(plain, rules, chance)
        result = quick_attempt(pinned, replace(options, seed=seed))
        yield WORK_PER_ATTEMPT + WORK_PER_NODE * plain.size
        if isinstance(result, CycleForm) or result.solution is None:
            if pinned is plain:
                break
            continue
        cycle = plain.network.indices(result.solution.nodes)
        cycle = cycle if plain.closed else np.insert(cycle, 0, plain.size)
        with suppress(GaveUp):
            steps = annealing_steps(*_as_a_cycle(pinned), cycle, table, seed)
            found = yield from within(FIRST_PATIENCE * PATIENCE_GROWTH**attempt, steps)
            nodes = plain.network.labels(found if plain.closed else found[1:])
            return Result(status=Status.FEASIBLE, solution=Tour(nodes, plain.closed))
    raise GaveUp


def _with_short_gaps_bridged(plain: TourProblem, rules: list[StepRule], chance: random.Random) -> TourProblem:
    """Between two close clues there are so few routes that annealing seldom meets one. So one is required."""
    clues = {
        int(low): node
        for factors, low, high in rules
        for node in factors
        if factors == {node: 1} and low == high
    }
    start, end = plain.numbered_ends
    clues |= {step: node for step, node in ((0, start), (plain.size - 1, end)) if node is not None}
    taken, moves = set(clues.values()), list[Move]()
    for earlier, later in pairwise(sorted(clues)):
        if later - earlier <= SHORT_GAP:
            route = _route(
                plain.network.adjacency, clues[earlier], clues[later], later - earlier, taken, chance
            )
            taken.update(route)
            moves += pairwise(plain.network.labels(route))
    return (
        plain.with_rules(required=own_moves(plain, [*plain.required, *moves], "required")) if moves else plain
    )


def _route(
    graph: Adjacency, origin: int, target: int, moves: int, taken: set[int], chance: random.Random
) -> list[int]:
    """A random path of just so many moves through nodes that are not taken, if one is soon found."""
    distances = graph.search(target).depths()
    for _ in range(ROUTES_TO_TRY):
        route = [origin]
        for left in reversed(range(1, moves)):
            free = [node for node in graph.neighbours(route[-1]) if node not in taken and node not in route]
            route += (
                chance.sample(near, 1) if (near := [node for node in free if distances[node] <= left]) else []
            )
        if len(route) == moves and target in graph.neighbours(route[-1]):
            return [*route, target]
    return []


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
