"""Longest and heaviest paths and cycles."""

from __future__ import annotations

import numpy as np

from cpknight.core.outcomes import Found, GaveUp, Outcome, Refuted
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.best.deep_search import long_cycle, long_path
from cpknight.solving.search import Search
from cpknight.tours.circuit import Circuit, Weights, commoner_colour
from cpknight.tours.engines.base import OneShotTourEngine
from cpknight.tours.engines.quick import quick_tour
from cpknight.tours.engines.round_trip import TripEngine, is_longest, trip_incumbent
from cpknight.tours.rules import Forbidden

# Subtour cuts that have not settled a graph in this many rounds seldom do, and the circuit model takes over.
MOST_ROUNDS = 50
# Past this, a round takes longer than the circuit model needs to find good tours.
MOST_EDGES = 100_000


class LongestEngine(TripEngine, OneShotTourEngine):
    def suits(self, circuit: Circuit) -> bool:
        return is_longest(circuit)


class AllButSpare(LongestEngine):
    """A tour through as many nodes as the colours allow, which no other can beat."""

    name = "patch"

    def suits(self, circuit: Circuit) -> bool:
        return is_longest(circuit) and _counts_moves(circuit) and circuit.has_only(Forbidden)

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        is_kept = np.ones(circuit.size, dtype=bool)
        is_kept[_spare_nodes(circuit)] = False
        kept, numbers, graph = np.flatnonzero(is_kept), np.cumsum(is_kept) - 1, circuit.graph
        if len(kept) < 2 or len(_reachable(circuit)) < circuit.size:
            raise GaveUp
        arcs = is_kept[graph.tails] & is_kept[graph.heads]
        moves = Adjacency.from_arcs(len(kept), numbers[graph.tails[arcs]], numbers[graph.heads[arcs]])
        start, end = (None if node is None else int(numbers[node]) for node in circuit.ends)
        whole = Circuit(moves, circuit.directed, circuit.closed, start, end)
        if isinstance(found := quick_tour(whole, search.options, search.options.seed), Refuted):
            raise GaveUp
        return Found(kept[found.answer], is_best=True, method=found.method)


class DeepSearch(LongestEngine):
    """First bounds, and the deepest branches of a depth-first search, for the models to beat."""

    name = "greedy"

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        incumbent, part = search.shared(trip_incumbent, circuit), _reachable(circuit)
        trip = incumbent.trip
        incumbent.raise_bound(trip.least_with(trip.all_edges), self.name)
        if _counts_moves(circuit):
            most_nodes = min(len(part), circuit.size - len(_spare_nodes(circuit)))
            incumbent.raise_bound((not circuit.closed) - most_nodes, self.name)
        for order in _deep_branches(circuit, part):
            if len(order) >= (circuit.shortest_cycle if circuit.closed else 1):
                incumbent.offer(trip.depot.closed(order), self.name)
        raise GaveUp


class EdgeCuts(LongestEngine):
    """CP-SAT with a Boolean for each edge, and subtour cuts. It proves sparse graphs in seconds."""

    name = "cuts"

    def suits(self, circuit: Circuit) -> bool:
        return is_longest(circuit) and not circuit.directed

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        incumbent = search.shared(trip_incumbent, circuit)
        if not circuit.closed:
            # The model lacks the path that makes no move, which is the heaviest if the weights are negative.
            incumbent.offer(incumbent.trip.depot.closed(circuit.must_visit[:1] or [0]), self.name)
        if len(incumbent.trip.all_edges) <= MOST_EDGES:
            from cpknight.hamilton.best.edge_model import EdgeModel  # CP-SAT is slow to load.

            EdgeModel(incumbent, incumbent.trip.all_edges, incumbent.trip.required).prove(
                search.options, MOST_ROUNDS
            )
        if incumbent.is_proved and not incumbent.has_cycle:
            return Refuted()
        raise GaveUp


def _counts_moves(circuit: Circuit) -> bool:
    return isinstance(circuit.objective, Weights) and circuit.objective.costs is None


def _spare_nodes(circuit: Circuit) -> Ints:
    """As many nodes as a tour that alternates colours must leave out, from among the hardest to reach."""
    if circuit.colours is None:
        return np.empty(0, dtype=np.int64)
    commoner, ends = commoner_colour(circuit.colours), [end for end in circuit.ends if end is not None]
    # A path has one more node of the commoner colour than of the other, less one for each end on the other.
    lead = 0 if circuit.closed else 1 - np.count_nonzero(~commoner[ends])
    surplus = 2 * np.count_nonzero(commoner) - circuit.size - lead
    candidates = np.setdiff1d(np.flatnonzero(commoner), ends)
    hardest = np.argsort(circuit.graph.degrees[candidates], kind="stable")
    return np.asarray(candidates[hardest[: max(surplus, 0)]])


def _reachable(circuit: Circuit) -> Ints:
    """The nodes of the largest connected part that a tour could be in."""
    _, parts = circuit.graph.components(strong=circuit.closed and circuit.directed)
    ends = [end for end in circuit.ends if end is not None]
    return np.flatnonzero(parts == (parts[ends[0]] if ends else np.bincount(parts).argmax()))


def _deep_branches(circuit: Circuit, part: Ints) -> list[list[int]]:
    """Some of these may break the circuit's rules."""
    moves, (start, end) = circuit.graph, circuit.ends
    # The node with most moves is the least likely to be in a dead end.
    root = int(part[moves.degrees[part].argmax()]) if start is None else start
    if circuit.closed:
        orders = [long_cycle(moves, root, through_root=start is not None)]
    else:
        orders = [[root if end is None else end], long_path(moves, root, end)]
        if start is None and not circuit.directed and orders[1]:
            # The far end of a long path is a better place to begin than the root, which may be central.
            orders.append(long_path(moves, orders[1][-1], None)[::-1])
    return orders
