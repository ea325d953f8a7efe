"""Miller, Tucker and Zemlin's integer program: a rank for each node, which every move raises."""

from cpknight.cpsat.searches import Choice
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.formulations.digraph import Digraph


def state(tour: TourEncoding) -> list[Choice]:
    cp, graph = tour.cp, Digraph(tour)
    size, origin = len(graph.nodes), graph.origin
    graph.leave_and_enter_once()

    with tour.stating("how late the tour comes here, unless it is the origin"):
        ranks = {
            node: cp.new_int_var(1, size - 1, f"rank {graph.names[node]}")
            for node in graph.nodes
            if node != origin
        }

    with tour.stating("a move raises the rank, so every cycle passes the origin"):
        for u, v, taken in graph.arcs():
            if origin not in (u, v):
                cp.add(ranks[u] - ranks[v] + (size - 1) * taken <= size - 2)
    return tour.ways_on()
