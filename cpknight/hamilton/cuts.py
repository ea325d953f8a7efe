"""Ask a SAT solver for a 2-factor, add a subtour cut for each of its cycles, and ask again.

The solver is incremental: it keeps what it has learned from one round to the next.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from cpknight.core.limits import check_limit
from cpknight.core.options import Options
from cpknight.core.race import Steps, race
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.elimination.parts import MAX_EDGES
from cpknight.hamilton.kernel import FALSE, Kernel
from cpknight.hamilton.patching.cycles import label_cycles, walk_cycle
from cpknight.hamilton.patching.exchange import join_by_exchanges
from cpknight.hamilton.sat import Clause, Literal, SatSolver, holds

FEW_EXITS = 16


def by_cuts(graph: Adjacency, options: Options, stats: dict[str, Any]) -> list[int] | None:
    """A Hamiltonian cycle, or None if there is none."""
    if len(graph) < 3 or graph.degrees.min() < 2:
        return None
    check_limit(len(graph.heads) // 2, MAX_EDGES, "edges", 'the graph given to "cuts"')
    return race({"cuts": cut_steps(Kernel.of_edges(graph), options, stats)})[1]


def cut_steps(kernel: Kernel, options: Options, stats: dict[str, Any]) -> Steps[list[int] | None]:
    with SatSolver(kernel.variables, options.seed) as solver:
        _state_two_factor(kernel, solver)
        stats["rounds"] = 0
        while (values := (yield from solver.steps())) is not None:
            stats["rounds"] += 1
            mates = kernel.cover(values)
            cycles = label_cycles(mates)
            left = join_by_exchanges(kernel.graph, mates, cycles[1], options)
            if left == 1:
                return list(walk_cycle(mates).tolist())
            solver.add(_subtour_cuts(kernel, values, *cycles))
            if left < cycles[0]:
                solver.add(_subtour_cuts(kernel, values, *label_cycles(mates)))
    return None


def _state_two_factor(kernel: Kernel, solver: SatSolver) -> None:
    solver.add(kernel.clauses)
    for literals in kernel.exactly_ones:
        solver.add_sum(literals, 1)
    for node, ends in kernel.ends.items():
        covered = kernel.covered[node]
        solver.add_sum(ends if covered == FALSE else [*ends, covered, covered], 2)


def _subtour_cuts(kernel: Kernel, values: Bools, cycles: int, labels: Ints) -> Iterator[Clause]:
    """For each cycle: some link leaves it, unless the links skip a node inside it or one outside."""
    exits: list[list[Literal]] = [[] for _ in range(cycles)]
    sides = labels[kernel.links[:, :2]]
    crossing = sides[:, 0] != sides[:, 1]
    for (one, other), link in zip(sides[crossing].tolist(), kernel.links[crossing, 2].tolist(), strict=True):
        exits[one].append(link)
        exits[other].append(link)

    # The links skip a node that a part's path runs through. The cut is strongest if it names, on each side,
    # a node that can never be skipped.
    nodes, covered = np.array(list(kernel.covered.items())).T
    linked = np.flatnonzero(~holds(covered, values))
    best_last = linked[np.argsort(covered[linked] == FALSE, kind="stable")]
    missed = dict(zip(labels[nodes[best_last]].tolist(), covered[best_last].tolist(), strict=True))
    best, second_best, *_ = sorted(missed, key=lambda cycle: missed[cycle] != FALSE)
    for cycle, links in enumerate(exits):
        excuses = [missed[cycle], missed[second_best if cycle == best else best]]
        # A cycle crosses every cut at least twice, so any k - 1 of its k links include one that is used.
        spared = 0 < len(links) <= FEW_EXITS
        yield from ([*others, *excuses] for others in combinations(links, len(links) - spared))
