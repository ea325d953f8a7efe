"""Subtour cuts on a kernel, whose covers are the 2-factors of its graph."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from cpknight.core.outcomes import Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.hamilton.kernel import FALSE, Kernel
from cpknight.hamilton.patching.cycles import label_cycles, walk_cycle
from cpknight.hamilton.patching.exchange import join_by_exchanges
from cpknight.hamilton.sat import Clause, SatSolver, holds
from cpknight.hamilton.subtour_cuts import cut_until_one_cycle, exits

FEW_EXITS = 16


class _TwoFactor:
    def __init__(self, kernel: Kernel, values: Bools, seed: int) -> None:
        self.kernel, self.values, self._seed = kernel, values, seed
        self.mates = kernel.cover(values)
        self.labels = label_cycles(self.mates)[1]

    def merge(self) -> float:
        if join_by_exchanges(self.kernel.graph, self.mates, self.labels, self._seed) <= self.labels.max():
            self.labels = label_cycles(self.mates)[1]
        return 0  # It is little beside the solver's work.


def cut_steps(kernel: Kernel, seed: int, stats: dict[str, Any]) -> Steps[Ints | Refuted]:
    def two_factor(values: Bools) -> _TwoFactor:
        stats["rounds"] += 1
        return _TwoFactor(kernel, values, seed)

    with SatSolver(kernel.variables, seed) as solver:
        _state_two_factor(kernel, solver)
        stats["rounds"] = 0
        cover = yield from cut_until_one_cycle(solver, two_factor, _subtour_cuts)
    return cover if isinstance(cover, Refuted) else walk_cycle(cover.mates)


def _state_two_factor(kernel: Kernel, solver: SatSolver) -> None:
    solver.add(kernel.clauses)
    for literals in kernel.exactly_ones:
        solver.add_sum(literals, 1)
    for node, ends in kernel.ends.items():
        covered = kernel.covered[node]
        solver.add_sum(ends if covered == FALSE else [*ends, covered, covered], 2)


def _subtour_cuts(cover: _TwoFactor, labels: Ints) -> Iterator[Clause]:
    """For each cycle: some link leaves it, unless the links skip a node inside it or one outside."""
    kernel, values = cover.kernel, cover.values
    # The links skip a node that a part's path runs through. The cut is strongest if it names, on each side,
    # a node that can never be skipped.
    nodes, covered = np.array(list(kernel.covered.items())).T
    linked = np.flatnonzero(~holds(covered, values))
    best_last = linked[np.argsort(covered[linked] == FALSE, kind="stable")]
    missed = dict(zip(labels[nodes[best_last]].tolist(), covered[best_last].tolist(), strict=True))
    best, second_best, *_ = sorted(missed, key=lambda cycle: missed[cycle] != FALSE)
    for cycle, links in enumerate(exits(kernel.links[:, :2], kernel.links[:, 2], labels)):
        excuses = [missed[cycle], missed[second_best if cycle == best else best]]
        # A cycle crosses every cut at least twice, so any k - 1 of its k links include one that is used.
        spared = 0 < len(links) <= FEW_EXITS
        yield from ([*others, *excuses] for others in combinations(links, len(links) - spared))
