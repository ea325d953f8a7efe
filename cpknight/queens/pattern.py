"""What an automorphism of a queens problem must keep."""

from cpknight.core.orbits import Pattern
from cpknight.graphs.automorphisms import ColouredGraph, loops
from cpknight.queens.problem import Queens


def pattern(problem: Queens) -> Pattern:
    graph = ColouredGraph(problem.size)
    graph.add_moves(problem.network, "move")
    graph.colour_nodes(problem.indices(problem.placed), "placed")
    graph.colour_nodes(problem.indices(problem.blocked), "blocked")
    return Pattern(graph, lambda placement: loops(problem.indices(placement.cells)))
