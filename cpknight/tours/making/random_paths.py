"""Random exchanges on the undirected paths and cycles that need not visit every node."""

from __future__ import annotations

from collections.abc import Iterator

from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.backbite import Shuffler
from cpknight.solving.puzzle import Draws
from cpknight.tours.circuit import Circuit

SAMPLES_PER_START = 10
WARM_UPS = 10  # The solver's answer tends to be short, and a random one is long.


def chains_of_any_length(circuit: Circuit, draws: Draws[Ints]) -> Iterator[Ints]:
    # The middle node of three has two neighbours, so no exchange can part the depot's chain.
    depot = circuit.depot(3)
    graph = circuit.graph.with_edges(circuit.size + depot.length, depot.edges())
    shuffler = Shuffler(graph, draws.rng, optional=set(range(circuit.size)).difference(circuit.must_visit))
    while True:
        cycle = depot.closed(draws.fresh())
        for turn in range(WARM_UPS + SAMPLES_PER_START):
            cycle = shuffler.shuffled(cycle)
            if turn >= WARM_UPS:
                yield circuit.canonical(depot.opened(cycle))
