"""Random exchanges on a circuit's tours, as chains whose mixing can be tested."""

from __future__ import annotations

from dataclasses import replace
from random import Random

import numpy as np

from cpknight.core.options import Options
from cpknight.core.outcomes import Found, Refuted
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.backbite import Shuffler
from cpknight.solving.driver import decided
from cpknight.solving.mixing import Chain
from cpknight.tours.circuit import Circuit
from cpknight.tours.making.random_cycles import RandomCycles
from cpknight.tours.policy import AUTO
from cpknight.tours.rules import Forbidden, Required

WARM_UPS = 10  # Where nodes may be skipped, the solver's answer tends to be short, and a random one is long.
LEAST_WORK_WITH_RULES = 800  # A shuffle then takes many steps, however small the graph.


class _OnMoves(Chain[Ints]):
    """A tour's features are its moves."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit, graph = circuit, circuit.graph
        self._keys = np.unique(self._key(graph.tails, graph.heads))
        self.features = len(self._keys)
        self.work = max(circuit.size, LEAST_WORK_WITH_RULES * bool(circuit.step_rules))

    def _key(self, tails: Ints, heads: Ints) -> Ints:
        if not self._circuit.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        return np.asarray(tails.astype(np.int64) * self._circuit.size + heads)

    def features_of(self, tour: Ints) -> Ints:
        keys = self._key(tour, np.roll(tour, -1))
        return np.searchsorted(self._keys, keys if self._circuit.closed else keys[:-1])

    def probe(self, feature: int, is_wanted: bool, options: Options) -> Found[Ints] | Refuted:
        circuit = self._circuit
        rule = (Required if is_wanted else Forbidden)(None, divmod(int(self._keys[feature]), circuit.size))
        return decided(AUTO, replace(circuit, rules=(*circuit.rules, rule)), options)


class WholeTours(_OnMoves):
    def __init__(self, circuit: Circuit, cycles: RandomCycles) -> None:
        super().__init__(circuit)
        self._cycles = cycles

    def shuffled(self, tour: Ints) -> Ints:
        return self._cycles.shuffled(tour)


class ToursOfAnyLength(_OnMoves):
    """Undirected paths and cycles that need not visit every node."""

    def __init__(self, circuit: Circuit, rng: Random) -> None:
        super().__init__(circuit)
        # The middle node of three has two neighbours, so no exchange can part the depot's chain.
        self._depot = depot = circuit.depot(3)
        graph = circuit.graph.with_edges(circuit.size + depot.length, depot.edges())
        self._shuffler = Shuffler(
            graph, rng, optional=set(range(circuit.size)).difference(circuit.must_visit)
        )

    def shuffled(self, tour: Ints) -> Ints:
        return self._circuit.canonical(self._depot.opened(self._shuffler.shuffled(self._depot.closed(tour))))

    def warmed_up(self, start: Ints) -> Ints:
        for _ in range(WARM_UPS):
            start = self.shuffled(start)
        return start
