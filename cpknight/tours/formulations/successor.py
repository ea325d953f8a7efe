"""Each node has a successor. These are all different, and each is one step further from the origin."""

from ortools.sat.python.cp_model import Domain

from cpknight.core.clock import paced
from cpknight.cpsat.searches import Choice
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.formulations.digraph import Digraph


def state(tour: TourEncoding) -> list[Choice]:
    cp, graph, word = tour.cp, Digraph(tour), tour.problem.node_word

    with tour.stating(f"the {word} that comes next; itself, if it is not visited"):
        successors = [
            cp.new_int_var_from_domain(
                Domain.from_values([*graph.leaving[node], node]), f"after {graph.names[node]}"
            )
            for node in paced(graph.nodes)
        ]

    with tour.stating("the tour moves to the successor"):
        for u, v, taken in [*graph.arcs(), *((node, node, ~graph.visits[node]) for node in graph.nodes)]:
            cp.add(successors[u] == v).only_enforce_if(taken)
            cp.add(successors[u] != v).only_enforce_if(~taken)

    with tour.stating(f"no two {word}s have the same successor"):
        cp.add_all_different(successors)

    with tour.stating("how many steps it takes to get here; the origin counts as the last"):
        steps = [cp.new_int_var(1, len(graph.nodes), f"steps to {graph.names[node]}") for node in graph.nodes]

    with tour.stating("the successor is one step further, so every cycle passes the origin"):
        for node in paced(graph.nodes):
            onward = 1 if node == graph.origin else steps[node] + graph.visits[node]
            cp.add_element(successors[node], steps, onward)
            if node != graph.origin and not tour.problem.visits_all:
                cp.add(steps[node] == 1).only_enforce_if(~graph.visits[node])
    return list(successors)
