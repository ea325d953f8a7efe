"""A user's objective as weights, if it is linear in the moves and the visits."""

from __future__ import annotations

from fractions import Fraction
from typing import cast

import numpy as np

from cpknight.cpsat.constraints import Unreadable
from cpknight.cpsat.frozen import FrozenModel
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.distances import MAX_EXACT_WHOLE, Distances
from cpknight.graphs.matrix import Matrix
from cpknight.graphs.sparse import SparseDistances
from cpknight.tours.circuit import Circuit, UsersObjective, Weights
from cpknight.tours.encoding import TourEncoding


def users_objective(model: FrozenModel[Ints], circuit: Circuit) -> UsersObjective:
    if isinstance(parsed := model.parsed, Unreadable) or (reduction := model.reduction).costly:
        return UsersObjective()
    tour, others = cast(TourEncoding, model.encoding), reduction.costs.copy()
    visits = [] if circuit.visits_all else [visited.index for visited in tour.visits]
    others[
        np.concatenate([tour.arc_indices, [each.index for each in tour.edges.values()], visits]).astype(int)
    ] = 0
    constants, by_arc = np.flatnonzero(others).tolist(), tour.arc_costs(reduction.costs)
    is_too_large = np.abs(reduction.costs).max() > MAX_EXACT_WHOLE // 8
    if is_too_large or by_arc[len(tour.moves) :].any() or not all(map(parsed.is_constant, constants)):
        return UsersObjective()
    offset = reduction.offset + sum(int(others[index]) * parsed.domains[index][0] for index in constants)
    costs = by_arc[tour.arcs.places(circuit.graph.tails, circuit.graph.heads)]
    directed = not tour.is_undirected(by_arc)
    if circuit.visits_all:
        return UsersObjective(Weights(_distances(circuit, costs, directed)), Fraction(offset))
    if directed != circuit.directed:
        return UsersObjective()
    return _with_prizes(circuit, costs, reduction.costs[visits], offset)


def _with_prizes(circuit: Circuit, costs: Ints, prizes: Ints, offset: int) -> UsersObjective:
    """Half of what a node costs goes to each of its two moves. The ends of a path keep their other halves."""
    kept = 0
    for end in () if circuit.closed else circuit.ends:
        if end is None and len(set(prizes.tolist())) > 1:
            return UsersObjective()
        kept += int(prizes[end or 0])
    doubled = 2 * costs + prizes[circuit.graph.tails] + prizes[circuit.graph.heads]
    if doubled.min(initial=0) >= 0:  # The engines for nodes left out are those for the longest tours.
        return UsersObjective()
    unit = int(np.gcd.reduce(doubled))
    distances = None if (doubled == -unit).all() else _distances(circuit, doubled // unit, circuit.directed)
    return UsersObjective(Weights(distances, maximise=True), offset + Fraction(kept, 2), Fraction(unit, 2))


def _distances(circuit: Circuit, costs: Ints, directed: bool) -> Distances:
    graph = circuit.graph
    if 4 * len(costs) < circuit.size**2:
        return SparseDistances(graph, costs.tolist(), directed=directed)
    entries = np.full((circuit.size, circuit.size), np.inf)
    entries[graph.tails, graph.heads] = costs
    return Matrix(entries, directed=directed)
