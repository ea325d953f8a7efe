"""A tour by patching: cover the graph with cycles, then join them by ever stronger means."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.boards.adjacency import Ints
from cpknight.problems import Options, Result, Status, TourProblem
from cpknight.strategies.cycle_form import CycleForm
from cpknight.strategies.patch.cover import augment, short_nodes, sweep
from cpknight.strategies.patch.cycles import Cycles, walk_cycle
from cpknight.strategies.patch.exchange import join_by_exchanges
from cpknight.strategies.patch.reroute import Rerouter
from cpknight.strategies.patch.window import join_in_window, window_around
from cpknight.strategies.proofs import from_covers
from cpknight.strategies.proofs.at_a_glance import refute_at_a_glance

SWEEPS = 3
FIRST_REACH = 60
LAST_TRIES = 5
FIRST_WINDOW = 100


class Patcher:
    """One attempt on a problem of three nodes or more."""

    def __init__(self, problem: TourProblem, options: Options) -> None:
        self.problem, self.options = problem, options
        self.stats: dict[str, Any] = {"cycles": 0, "reroutes": 0, "windows": 0}
        self._random = np.random.default_rng(options.seed)

    def attempt(self, largest_window: int) -> Result | None:
        """A tour or a proof. None means that windows of this size were not enough."""
        result = refute_at_a_glance(self.problem)
        if result is None:
            self.options.check_time()
            self.form = CycleForm.of(self.problem)
            result = self._cover_and_join(largest_window)
        return None if result is None else replace(result, stats=self.stats)

    def _cover_and_join(self, largest_window: int) -> Result | None:
        for attempt in range(SWEEPS):
            mates = self._cover(from_the_first_node=attempt == 0 and self.options.seed == 0)
            if not len(short_nodes(mates)):
                return self._join(mates, largest_window)
            if (proof := from_covers.refute_without_cover(self.form, mates, self.options)) is not None:
                return proof
        return from_covers.refute_by_cut_node(self.problem, self.options)

    def _cover(self, from_the_first_node: bool) -> Ints:
        # Hubs are a shortcut between any two places, which would mislead the searches; so they come last.
        graph, ordinary = self.form.graph, self.form.without_hubs()
        root = self._random.integers(self.problem.size)
        tree = ordinary.tree if from_the_first_node else ordinary.search(int(root))
        mates = sweep(ordinary, np.append(tree.order, np.flatnonzero(~tree.reached())), self.options)
        for stage in (ordinary, graph) if self.form.hubs else (graph,):
            augment(stage, mates, graph.colours, self._reseeded())
        return mates

    def _join(self, mates: Ints, largest_window: int) -> Result | None:
        count = self.stats["cycles"] = join_by_exchanges(self.form.graph, mates, self.options)
        # The proof takes a pass over the whole graph, so it waits until searches of that cost have failed.
        if count > 1 and not self._reroute(mates, largest_reach=len(mates) // 100):
            self.form, proof = from_covers.without_unusable_edges(self.form, mates, self.options)
            if proof is not None:
                return proof
            window = FIRST_WINDOW
            while not self._reroute(mates, largest_reach=FIRST_REACH + 2 * len(mates)):
                while not self._join_in_a_window(mates, window):
                    window *= 2
                    if window > min(largest_window, len(mates)):
                        return from_covers.refute_by_cut_node(self.problem, self.options)
        return Result(status=Status.FEASIBLE, solution=self.form.tour(walk_cycle(mates)))

    def _reroute(self, mates: Ints, largest_reach: int) -> bool:
        """Whether longer swaps leave one cycle. The search reaches further after each failure."""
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
