"""A cheapest or longest circuit as a `RoundTrip`, which is what the methods in `hamilton/best` take."""

from __future__ import annotations

from dataclasses import replace

from cpknight.core.incumbent import Incumbent
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.sparse import SparseDistances
from cpknight.hamilton.best.incumbent import TripIncumbent
from cpknight.hamilton.best.round_trip import RoundTrip
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit, Weights
from cpknight.tours.engines.base import TourEngine, is_hamiltonian
from cpknight.tours.rules import MOVE_RULES, Through


class TripEngine(TourEngine):
    """It goes on from the incumbent, until that is proved best."""

    handles = (*MOVE_RULES, Through)

    def is_needed(self, incumbent: Incumbent[Ints]) -> bool:
        return not incumbent.is_proved


def is_cheapest(circuit: Circuit) -> bool:
    """Whether it asks for the cheapest tour of every node, with no rule that a round trip lacks."""
    weights = circuit.objective
    return (
        isinstance(weights, Weights)
        and not weights.maximise
        and is_hamiltonian(circuit)
        and circuit.has_only(*MOVE_RULES)
    )


def is_longest(circuit: Circuit) -> bool:
    weights = circuit.objective
    return isinstance(weights, Weights) and weights.maximise and circuit.has_only(*TripEngine.handles)


def trip_incumbent(circuit: Circuit, search: Search[Ints]) -> TripIncumbent:
    weights = circuit.objective
    assert isinstance(weights, Weights)
    costs = weights.costs
    if costs is None:
        each = -1 if weights.maximise else 1
        costs = SparseDistances(circuit.graph, [each] * len(circuit.graph.heads), directed=circuit.directed)
    through = None if circuit.visits_all else tuple(circuit.must_visit)
    trip = RoundTrip(costs, not circuit.closed, circuit.fixed_moves(to_depot=True), through)
    return TripIncumbent(
        trip,
        search.incumbent,
        lambda found: search.offer(replace(found, answer=circuit.canonical(found.answer))),
    )
