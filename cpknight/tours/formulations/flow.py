"""Gavish and Graves's integer program: goods flow from the origin along the tour, and each node takes one."""

from ortools.sat.python.cp_model import LinearExpr

from cpknight.core.clock import paced
from cpknight.cpsat.searches import Choice
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.formulations.digraph import Digraph


def state(tour: TourEncoding) -> list[Choice]:
    cp, graph, word = tour.cp, Digraph(tour), tour.problem.node_word
    most = len(graph.nodes) - 1
    graph.leave_and_enter_once()

    with tour.stating("how much is carried along this move"):
        flows = {
            (u, v): cp.new_int_var(0, most * (v != graph.origin), f"flow {graph.names[u]}>{graph.names[v]}")
            for u, v, _ in graph.arcs()
        }

    with tour.stating("only a move that is made carries anything"):
        for u, v, taken in graph.arcs():
            cp.add(flows[u, v] <= most * taken)

    with tour.stating(f"each {word} visited takes one unit, so every cycle passes the origin"):
        for node in paced(graph.nodes):
            if node != graph.origin:
                arriving = LinearExpr.sum([flows[u, node] for u in graph.entering[node]])
                going_on = LinearExpr.sum([flows[node, v] for v in graph.leaving[node]])
                cp.add(arriving - going_on == graph.visits[node])
    return tour.ways_on()
