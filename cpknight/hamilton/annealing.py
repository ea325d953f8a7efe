"""Bring given nodes to the steps that rules ask for, by annealing a cycle with 2- and 3-exchanges."""

from __future__ import annotations

import numpy as np

from cpknight.core.outcomes import GaveUp
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.exchanges import Exchanges, StepRules, sequential

TEMPERATURE = 0.5  # In the square roots of the steps by which rules are missed.
WEIGHT_GROWTH, WEIGHT_DECAY = 0.1, 0.98  # A rule that stays broken gains weight, until others give way.
MOST_FIRST_ARCS = 1_500  # Beyond that, exchanges are sought from a sample of the arcs.
WORK_PER_STEP, WORK_PER_NODE, WORK_PER_CELL = 2e-3, 3e-8, 4e-8


def annealing_steps(
    graph: Adjacency, required: Adjacency, cycle: Ints, rules: StepRules, seed: int
) -> Steps[Ints]:
    """A cycle of an undirected graph that keeps the rules. Its first node and required edges stay."""
    random, weights, steps = np.random.default_rng(seed), np.ones(len(rules.low)), np.argsort(cycle)
    while (misses := rules.misses(steps[rules.nodes])).any():
        weights = 1 + WEIGHT_DECAY * (weights - 1) + WEIGHT_GROWTH * (misses > 0)
        arcs = np.arange(len(graph.heads))
        arcs = arcs if len(arcs) <= 2 * MOST_FIRST_ARCS else random.choice(arcs, 2 * MOST_FIRST_ARCS)
        options = Exchanges.joined(sequential(graph, cycle, arcs, graph.has_arcs))
        options = options.where(~required.has_arcs(cycle, np.roll(cycle, -1))[options.cuts].any(axis=0))
        if not len(options.layouts):
            raise GaveUp
        costs = rules.misses(options.applied_to(steps[rules.nodes])) @ weights
        # With Gumbel noise, the cheapest is a draw from the Boltzmann distribution.
        cycle = options.made(int(np.argmin(costs - TEMPERATURE * random.gumbel(size=len(costs)))), cycle)
        steps = np.argsort(cycle)
        yield WORK_PER_STEP + WORK_PER_NODE * len(cycle) + WORK_PER_CELL * len(costs) * len(rules.nodes)
    return cycle
