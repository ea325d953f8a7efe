"""What an automorphism of a queens problem must keep."""

from cpknight.graphs.automorphisms import ColouredGraph, loops
from cpknight.queens.base import QueensProblem
from cpknight.solving.puzzle import ProblemGraph


def coloured_graph(problem: QueensProblem) -> ProblemGraph:
    graph = ColouredGraph(problem.size)
    graph.add_moves(problem.network, "move")
    graph.colour_nodes(problem.indices(problem.placed), "placed")
    graph.colour_nodes(problem.indices(problem.blocked), "blocked")
    return ProblemGraph(graph, lambda placement: loops(problem.indices(placement.cells)))
