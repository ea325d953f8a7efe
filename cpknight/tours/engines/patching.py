"""A tour by patching: find a 2-factor, then join its cycles by ever stronger means."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.patching.cycles import Cycles, label_cycles, walk_cycle
from cpknight.hamilton.patching.exchange import join_by_exchanges
from cpknight.hamilton.patching.reroute import Rerouter
from cpknight.hamilton.patching.two_factor import augment, short_nodes, sweep
from cpknight.hamilton.patching.window import join_in_window, window_around
from cpknight.solving.search import Search
from cpknight.tours.certificates.obstacle import Obstacle
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm
from cpknight.tours.engines import two_factor_obstacles
from cpknight.tours.engines.base import OneShotTourEngine, is_hamiltonian
from cpknight.tours.engines.inspection import first_of
from cpknight.tours.rules import Invariant, StepRule

TWO_FACTOR_TRIES = 3
# How far the search for a longer exchange reaches at first, and how often it is tried at its farthest.
FIRST_REACH, LAST_TRIES = 60, 5
FIRST_WINDOW = 100  # Nodes.
# The cost of one 2-exchange, and the fixed cost of seeking an obstacle, where that costs 1 for each node.
EXCHANGE_COST, PROOF_OVERHEAD = 15, 1_000
# `auto` soon leaves a graph to the engines for hard ones; but the larger it is, the less those could do.
NODES_PER_WINDOW_NODE = 50
QUICK_TO_ELIMINATE = 60  # On so few nodes elimination is quick, so only one 2-factor is tried.


@dataclass
class Patching(OneShotTourEngine):
    """Unless it is `thorough`, it tries only windows that are small beside the graph."""

    name = "patch"
    thorough: bool = False

    def suits(self, circuit: Circuit) -> bool:
        return is_worth_any_tour(circuit)

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        patcher = search.shared(Patcher, circuit)
        if self.thorough:
            return patcher.attempt(circuit.size, TWO_FACTOR_TRIES)
        return patcher.attempt(
            circuit.size // NODES_PER_WINDOW_NODE,
            1 if circuit.size <= QUICK_TO_ELIMINATE else TWO_FACTOR_TRIES,
        )


def is_worth_any_tour(circuit: Circuit) -> bool:
    """A tour that is found with no thought of steps or of a symmetry would keep such rules only by luck."""
    return is_hamiltonian(circuit) and not circuit.has(StepRule, Invariant)


class Patcher:
    """Work on one cycle form. It may drop edges from `form` that it finds to be in no tour."""

    def __init__(self, circuit: Circuit, search: Search[Ints]) -> None:
        self.form, self._circuit = CycleForm.of(circuit), circuit
        self._options, self._stats = search.options, search.stats
        self._tries, self._has_sought_obstacles = 0, False

    @cached_property
    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(self._options.seed)

    def attempt(self, largest_window: int, tries: int) -> Found[Ints] | Refuted:
        """Raises `GaveUp` if so many 2-factors, and windows of this size on the last, were not enough."""
        self._stats |= {"cycles": 0, "covers": 0, "reroutes": 0, "windows": 0}
        while self._tries < tries:
            mates = self._two_factor()
            self._stats["covers"] = self._tries
            with suppress(GaveUp):
                if len(short_nodes(mates)):
                    return first_of(
                        two_factor_obstacles.without_a_two_factor(self.form, mates, self._options.seed)
                    )
                return self._join(mates, largest_window if self._tries == tries else 0)
        return first_of(two_factor_obstacles.cut_nodes(self._circuit))

    def obstacles(self) -> Iterator[Obstacle]:
        """For a circuit that is known to have no tour."""
        if len(short_nodes(mates := self._two_factor())):
            yield from two_factor_obstacles.without_a_two_factor(self.form, mates, self._options.seed)
        else:
            yield from self._obstacles_from(mates)
        yield from two_factor_obstacles.cut_nodes(self._circuit)

    def _two_factor(self) -> Ints:
        self._tries += 1
        is_first = self._tries == 1
        # Hubs are a shortcut between any two places, which would mislead the searches; so they come last.
        graph, ordinary = self.form.graph, self.form.without_hubs()
        root = int(self._rng.integers(self._circuit.size))
        tree = ordinary.tree if is_first and self._options.seed == 0 else ordinary.search(root)
        order = np.append(tree.order, np.flatnonzero(~tree.reached()))
        mates = sweep(ordinary, order, self._seed(), at_random=not is_first)
        for stage in (ordinary, graph) if self.form.hubs else (graph,):
            augment(stage, mates, graph.colours, self._seed())
        return mates

    def _join(self, mates: Ints, largest_window: int) -> Found[Ints] | Refuted:
        self._stats["cycles"], labels = label_cycles(mates)
        # A proof takes passes over the whole graph, so it comes before a step only if that costs as much.
        if self._stats["cycles"] * EXCHANGE_COST > PROOF_OVERHEAD + len(mates):
            with suppress(GaveUp):
                return first_of(self._obstacles_from(mates))
        count = join_by_exchanges(self.form.graph, mates, labels, self._options.seed)
        if count > 1 and not self._reroute(mates, largest_reach=len(mates) // 100):
            with suppress(GaveUp):
                return first_of(self._obstacles_from(mates))
            window = FIRST_WINDOW
            while not self._reroute(mates, largest_reach=FIRST_REACH + 10 * math.isqrt(len(mates))):
                while window <= largest_window and not self._join_in_a_window(mates, window):
                    window *= 2
                if window > largest_window:
                    raise GaveUp
        return Found(self.form.tour(walk_cycle(mates)))

    def _obstacles_from(self, mates: Ints) -> Iterator[Obstacle]:
        """Only once, as any 2-factor leads to the same."""
        if not self._has_sought_obstacles:
            self._has_sought_obstacles = True
            self.form, obstacles = two_factor_obstacles.without_unusable_edges(self.form, mates)
            yield from obstacles
            yield from two_factor_obstacles.bottlenecks(self._circuit)

    def _reroute(self, mates: Ints, largest_reach: int) -> bool:
        """Whether longer exchanges leave one cycle. The search reaches further after each failure."""
        if largest_reach < FIRST_REACH:
            return False
        rerouter = Rerouter(self.form.graph, mates, self._seed())
        reach, last_tries = FIRST_REACH, LAST_TRIES
        while (count := len(rerouter.cycles.sizes)) > 1 and last_tries:
            rerouter.reroute(min(reach, largest_reach))
            self._stats["reroutes"] += 1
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
        self._stats["windows"] += 1
        window = window_around(graph, mates, int(graph.tails[self._rng.choice(crossings)]), size)
        if len(np.unique(cycles.labels[window])) == 1:
            return False
        return join_in_window(graph, mates, cycles, window, replace(self._options, seed=self._seed()))

    def _seed(self) -> int:
        return int(self._rng.integers(2**31))
