"""Bring given nodes to the steps that rules ask for, by annealing a cycle with 2- and 3-exchanges.

An exchange cuts the cycle after the steps i < j <= k. The stretches B, from i + 1 to j, and C, from j + 1
to k, are then swapped or reversed. That moves the nodes inside them to other steps, and leaves the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpknight.core.outcomes import GaveUp
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints

TEMPERATURE = 0.5  # In the square roots of the steps by which rules are missed.
WEIGHT_GROWTH, WEIGHT_DECAY = 0.1, 0.98  # A rule that stays broken gains weight, until others give way.
MOST_FIRST_ARCS = 1_500  # Beyond that, exchanges are sought from a sample of the arcs.
WORK_PER_STEP, WORK_PER_NODE, WORK_PER_CELL = 2e-3, 3e-8, 4e-8


class StepRules(NamedTuple):
    """Row r says that `low[r] <= factors[r] @ steps <= high[r]`, for the steps of the `nodes`."""

    nodes: Ints
    factors: NDArray[Any]
    low: NDArray[Any]
    high: NDArray[Any]

    def misses(self, steps: Ints) -> NDArray[Any]:
        """How badly each row of steps breaks each rule. The root favours meeting some rules exactly."""
        totals = steps.astype(float) @ self.factors.T
        return np.asarray(np.sqrt(np.maximum(self.low - totals, 0) + np.maximum(totals - self.high, 0)))


class _Exchanges(NamedTuple):
    """A column of values for each field, with a row for each exchange."""

    i: Ints
    j: Ints
    k: Ints
    swaps: Ints
    reverses_b: Ints
    reverses_c: Ints

    def applied_to(self, steps: Ints) -> Ints:
        """For each exchange, the steps to which it moves these."""
        i, j, k = self.i, self.j, self.k
        in_b = np.where(self.reverses_b, i + 1 + j - steps, steps) + self.swaps * (k - j)
        in_c = np.where(self.reverses_c, j + 1 + k - steps, steps) - self.swaps * (j - i)
        return np.where((steps <= i) | (steps > k), steps, np.where(steps <= j, in_b, in_c))


def annealing_steps(
    graph: Adjacency, required: Adjacency, cycle: Ints, rules: StepRules, seed: int
) -> Steps[Ints]:
    """A cycle of an undirected graph that keeps the rules. Its first node and required edges stay."""
    random, weights, steps = np.random.default_rng(seed), np.ones(len(rules.low)), np.argsort(cycle)
    while (misses := rules.misses(steps[rules.nodes])).any():
        weights = 1 + WEIGHT_DECAY * (weights - 1) + WEIGHT_GROWTH * (misses > 0)
        table = np.concatenate(list(_exchanges(graph, cycle, steps, random)))
        is_free = ~required.has_arcs(cycle, np.roll(cycle, -1))
        table = table[is_free[table[:, :3]].all(axis=1)]
        if not len(table):
            raise GaveUp
        costs = rules.misses(_Exchanges(*table.T[:, :, None]).applied_to(steps[rules.nodes])) @ weights
        # With Gumbel noise, the cheapest is a draw from the Boltzmann distribution.
        steps = _Exchanges(
            *table[np.argmin(costs - TEMPERATURE * random.gumbel(size=len(costs)))]
        ).applied_to(steps)
        cycle = np.empty_like(steps)
        cycle[steps] = np.arange(len(steps))
        yield WORK_PER_STEP + WORK_PER_NODE * len(cycle) + WORK_PER_CELL * len(table) * len(rules.nodes)
    return cycle


def _exchanges(graph: Adjacency, cycle: Ints, steps: Ints, random: np.random.Generator) -> Iterator[Ints]:
    """Rows of the fields of `_Exchanges`. Each is found by two new edges, and checked for the third."""
    arcs = np.arange(len(graph.heads))
    arcs = arcs if len(arcs) <= 2 * MOST_FIRST_ARCS else random.choice(arcs, 2 * MOST_FIRST_ARCS)
    first, second = steps[graph.tails[arcs]], steps[graph.heads[arcs]]
    first, second = first[second > first + 1], second[second > first + 1]
    nodes = np.append(cycle, cycle[0])

    def with_a_neighbour_of(source: Ints) -> tuple[Ints, Ints, Ints]:
        counts = graph.degrees[nodes[source]]
        return first.repeat(counts), second.repeat(counts), steps[graph.heads[graph.arcs_from(nodes[source])]]

    def rows(i: Ints, j: Ints, k: Ints, is_valid: Any, closing: tuple[Ints, Ints], *kind: int) -> Ints:
        valid = np.flatnonzero(is_valid)
        valid = valid[graph.has_arcs(nodes[closing[0][valid]], nodes[closing[1][valid]])]
        return np.column_stack([i[valid], j[valid], k[valid], np.broadcast_to(kind, (len(valid), 3))])

    yield rows(first, second, second, second > first, (first + 1, second + 1), 0, 1, 0)
    i, near, far = with_a_neighbour_of(first + 1)
    yield rows(i, near - 1, far, far >= near, (near - 1, far + 1), 1, 0, 0)
    yield rows(i, near, far, far > near, (near + 1, far + 1), 0, 1, 1)
    yield rows(i, far - 1, near, (far > i + 1) & (far <= near), (far - 1, near + 1), 1, 0, 1)
    i, near, far = with_a_neighbour_of(second - 1)
    yield rows(i, near - 1, far, far >= near, (i + 1, far + 1), 1, 1, 0)
