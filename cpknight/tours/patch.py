"""A tour by patching: find a 2-factor, then join its cycles by ever stronger means."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.patching.cycles import Cycles, label_cycles, walk_cycle
from cpknight.hamilton.patching.exchange import join_by_exchanges
from cpknight.hamilton.patching.reroute import Rerouter
from cpknight.hamilton.patching.two_factor import augment, short_nodes, sweep
from cpknight.hamilton.patching.window import join_in_window, window_around
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.reasons import from_two_factors

COVERS = 3
FIRST_REACH = 60
LAST_TRIES = 5
FIRST_WINDOW = 100
# In units of what a proof spends on each node.
EXCHANGE_COST, PROOF_OVERHEAD = 15, 1_000


class Patcher:
    """Work on one cycle form. It may drop edges from `form` that it finds to be in no tour."""

    def __init__(self, form: CycleForm, options: Options) -> None:
        self.form, self.problem, self.options = form, form.problem, options
        self.stats: dict[str, Any] = {"cycles": 0, "covers": 0, "reroutes": 0, "windows": 0}
        self._random = np.random.default_rng(options.seed)
        self._has_sought_proof = False

    def attempt(self, largest_window: int, covers: int = COVERS) -> Result | None:
        """A tour or a proof. None means that windows of this size were not enough."""
        result = None
        while result is None and self.stats["covers"] < covers:
            mates = self._two_factor()
            if len(short_nodes(mates)):
                result = from_two_factors.refute_without_a_two_factor(self.form, mates, self.options)
            else:
                result = self._join(mates, largest_window if self.stats["covers"] == covers else 0)
        if result is None:
            result = from_two_factors.refute_by_cut_node(self.problem)
        return None if result is None else replace(result, strategy="patch", stats=self.stats)

    def explain(self) -> Result | None:
        """A proof with a certificate, for a problem that is known to have no tour."""
        if len(short_nodes(mates := self._two_factor())):
            proof = from_two_factors.refute_without_a_two_factor(self.form, mates, self.options)
        else:
            proof = self._seek_proof(mates)
        return from_two_factors.refute_by_cut_node(self.problem) if proof is None else proof

    def _two_factor(self) -> Ints:
        self.stats["covers"] += 1
        is_first = self.stats["covers"] == 1
        # Hubs are a shortcut between any two places, which would mislead the searches; so they come last.
        graph, ordinary = self.form.graph, self.form.without_hubs()
        root = int(self._random.integers(self.problem.size))
        tree = ordinary.tree if is_first and self.options.seed == 0 else ordinary.search(root)
        order = np.append(tree.order, np.flatnonzero(~tree.reached()))
        mates = sweep(ordinary, order, self._reseeded(), at_random=not is_first)
        for stage in (ordinary, graph) if self.form.hubs else (graph,):
            augment(stage, mates, graph.colours, self._reseeded())
        return mates

    def _join(self, mates: Ints, largest_window: int) -> Result | None:
        self.stats["cycles"], labels = label_cycles(mates)
        # A proof takes passes over the whole graph, so it comes before a step only if that costs as much.
        if (
            self.stats["cycles"] * EXCHANGE_COST > PROOF_OVERHEAD + len(mates)
            and (proof := self._seek_proof(mates)) is not None
        ):
            return proof
        count = join_by_exchanges(self.form.graph, mates, labels, self.options)
        if count > 1 and not self._reroute(mates, largest_reach=len(mates) // 100):
            if (proof := self._seek_proof(mates)) is not None:
                return proof
            window = FIRST_WINDOW
            while not self._reroute(mates, largest_reach=FIRST_REACH + 10 * math.isqrt(len(mates))):
                while window <= largest_window and not self._join_in_a_window(mates, window):
                    window *= 2
                if window > largest_window:
                    return None
        return Result(status=Status.FEASIBLE, solution=self.form.tour(walk_cycle(mates)))

    def _seek_proof(self, mates: Ints) -> Result | None:
        """Only once, as any 2-factor leads to the same."""
        if self._has_sought_proof:
            return None
        self._has_sought_proof = True
        self.form, proof = from_two_factors.without_unusable_edges(self.form, mates)
        return from_two_factors.refute_by_bottleneck(self.problem) if proof is None else proof

    def _reroute(self, mates: Ints, largest_reach: int) -> bool:
        """Whether longer exchanges leave one cycle. The search reaches further after each failure."""
        if largest_reach < FIRST_REACH:
            return False
        rerouter = Rerouter(self.form.graph, mates, self._reseeded())
        reach, last_tries = FIRST_REACH, LAST_TRIES
        while (count := len(rerouter.cycles.sizes)) > 1 and last_tries:
            rerouter.reroute(min(reach, largest_reach))
            self.stats["reroutes"] += 1
            if len(rerouter.cycles.sizes) < count:
                reach, last_tries = FIRST_REACH, LAST_TRIES
            elif reach < largest_reach:
                reach += reach // 4
            else:
                last_tries -= 1
        return count == 1

    def _join_in_a_window(self, mates: Ints, size: int) -> bool:
        graph, cycles = self.form.graph, Cycles(mates)
        arcs = graph.arcs_from(np.flatnonzero(cycles.labels == cycles.sizes.argmin()))
        crossings = arcs[cycles.labels[graph.heads[arcs]] != cycles.sizes.argmin()]
        if not len(crossings):
            return False
        self.stats["windows"] += 1
        window = window_around(graph, mates, int(graph.tails[self._random.choice(crossings)]), size)
        if len(np.unique(cycles.labels[window])) == 1:
            return False
        return join_in_window(graph, mates, cycles, window, self._reseeded())

    def _reseeded(self) -> Options:
        return replace(self.options, seed=int(self._random.integers(2**31)))
