"""Bring given nodes to the steps that rules ask for, by reversing stretches of a Hamiltonian cycle.

Each reversal is a 2-exchange. It reflects the steps of the nodes inside the stretch, and leaves the rest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cpknight.core.race import GaveUp, Steps
from cpknight.graphs.adjacency import Adjacency, Ints

TEMPERATURE = 0.35  # In the square roots of the steps by which rules are missed.
MOST_CELLS = 400_000  # Of a table of candidates by nodes. Beyond that, the candidates are sampled.
WORK_PER_STEP, WORK_PER_ARC, WORK_PER_CELL = 1e-4, 3e-8, 3e-8


class StepRules(NamedTuple):
    """Row r says that `low[r] <= factors[r] @ steps <= high[r]`, for the steps of the `nodes`."""

    nodes: Ints
    factors: Ints
    low: Ints
    high: Ints

    def misses(self, steps: Ints) -> np.ndarray:
        """For each row of steps, how badly it breaks the rules. The root favours meeting some exactly."""
        totals = steps.astype(float) @ self.factors.T
        return np.asarray(
            np.sqrt(np.maximum(self.low - totals, 0) + np.maximum(totals - self.high, 0)).sum(axis=-1)
        )


def reversal_steps(
    graph: Adjacency, cycle: Ints, required: Adjacency, rules: StepRules, seed: int
) -> Steps[Ints]:
    """A cycle of an undirected graph that keeps the rules. Its first node, at step 0, and its required edges stay."""
    random, cycle, size = np.random.default_rng(seed), cycle.copy(), len(cycle)
    steps = np.empty(size, dtype=np.int64)
    steps[cycle] = np.arange(size)
    while rules.misses(steps[rules.nodes]):
        first, last = _reversible(graph, cycle, steps, required)
        if not len(first):
            raise GaveUp
        if len(first) * len(rules.nodes) > MOST_CELLS:
            sample = random.choice(len(first), MOST_CELLS // len(rules.nodes) + 1)
            first, last = first[sample], last[sample]
        now, before, after = steps[rules.nodes], first[:, None], last[:, None]
        misses = rules.misses(np.where((before <= now) & (now <= after), before + after - now, now))
        # With Gumbel noise, the best is a draw from the Boltzmann distribution.
        chosen = int(np.argmin(misses - TEMPERATURE * random.gumbel(size=len(misses))))
        stretch = slice(first[chosen], last[chosen] + 1)
        cycle[stretch] = cycle[stretch][::-1]
        steps[cycle[stretch]] = np.arange(stretch.start, stretch.stop)
        yield WORK_PER_STEP + WORK_PER_ARC * len(graph.heads) + WORK_PER_CELL * misses.size * len(now)
    return cycle


def _reversible(graph: Adjacency, cycle: Ints, steps: Ints, required: Adjacency) -> tuple[Ints, Ints]:
    """The first and last step of each stretch whose ends are also next to each other's outer neighbours."""
    following = np.roll(cycle, -1)
    before, last = steps[graph.tails], steps[graph.heads]
    is_free = ~required.has_arcs(cycle, following)
    kept = np.flatnonzero(last > before + 1)
    before, last = before[kept], last[kept]
    kept = np.flatnonzero(
        graph.has_arcs(following[before], following[last]) & is_free[before] & is_free[last]
    )
    return before[kept] + 1, last[kept]
