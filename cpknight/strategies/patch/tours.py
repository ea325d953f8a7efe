"""A tour by patching: cover the graph with cycles, then join them by ever stronger means."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.boards.adjacency import Ints
from cpknight.problems import Options, Result, Status
from cpknight.strategies.cycle_form import CycleForm
from cpknight.strategies.patch.cover import augment, short_nodes, sweep
from cpknight.strategies.patch.cycles import Cycles, walk_cycle
from cpknight.strategies.patch.exchange import join_by_exchanges
from cpknight.strategies.patch.reroute import Rerouter
from cpknight.strategies.patch.window import join_in_window, window_around
from cpknight.strategies.proofs import from_covers

SWEEPS = 3
FIRST_REACH = 60
LAST_TRIES = 5
FIRST_WINDOW = 100


class Patcher:
    """Work on one cycle form. It may drop edges from `form` that it finds to be in no tour."""

    def __init__(self, form: CycleForm, options: Options) -> None:
        self.form, self.problem, self.options = form, form.problem, options
        self.stats: dict[str, Any] = {"cycles": 0, "reroutes": 0, "windows": 0}
        self._random = np.random.default_rng(options.seed)

    def attempt(self, largest_window: int) -> Result | None:
        """A tour or a proof. None means that windows of this size were not enough."""
        result = self._cover_and(lambda mates: self._join(mates, largest_window))
        return None if result is None else replace(result, strategy="patch", stats=self.stats)

    def explain(self) -> Result | None:
        """A proof with a certificate, for a problem that is known to have no tour."""
        return self._cover_and(self._refute_by_unusable_edges)

    def _cover_and(self, finish: Callable[[Ints], Result | None]) -> Result | None:
        result = None
        for attempt in range(SWEEPS):
            mates = self._cover(from_the_first_node=attempt == 0 and self.options.seed == 0)
            if not len(short_nodes(mates)):
                result = finish(mates)
                break
            if (result := from_covers.refute_without_cover(self.form, mates, self.options)) is not None:
                break
        return from_covers.refute_by_cut_node(self.problem, self.options) if result is None else result

    def _refute_by_unusable_edges(self, mates: Ints) -> Result | None:
        self.form, proof = from_covers.without_unusable_edges(self.form, mates, self.options)
        return from_covers.refute_by_bottleneck(self.problem) if proof is None else proof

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
            if (proof := self._refute_by_unusable_edges(mates)) is not None:
                return proof
            window = FIRST_WINDOW
            while not self._reroute(mates, largest_reach=FIRST_REACH + 2 * len(mates)):
                while window <= largest_window and not self._join_in_a_window(mates, window):
                    window *= 2
                if window > largest_window:
                    return None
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
