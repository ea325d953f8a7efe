"""Forced edges: a node of degree two needs both its edges, and one with two forced edges uses no other."""

from collections import defaultdict

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency


def without_excluded_edges(graph: Adjacency) -> Adjacency:
    """A graph with the same Hamiltonian cycles, less the edges that this rule drops as it spreads.

    Tables would drop them too, but at many times the cost for each edge, which tells on dense graphs.
    """
    pending = np.flatnonzero(graph.degrees == 2).tolist()
    if not pending:
        return graph
    neighbours = [set(graph.neighbours(node)) for node in paced(range(len(graph)))]
    forced: dict[int, set[int]] = defaultdict(set)
    while pending:
        check_time()
        node = pending.pop()
        for other in list(neighbours[node]):
            forced[other].add(node)
            if len(forced[other]) == 2 < len(neighbours[other]):
                for loser in neighbours[other] - forced[other]:
                    neighbours[other].remove(loser)
                    neighbours[loser].remove(other)
                    if len(neighbours[loser]) == 2:
                        pending.append(loser)
                pending.append(other)
    return Adjacency.from_lists(neighbours)
