"""What an automorphism of a meeting must keep."""

from cpknight.graphs.automorphisms import ColouredGraph, loops
from cpknight.meeting.base import MeetingProblem
from cpknight.solving.puzzle import ProblemGraph


def coloured_graph(problem: MeetingProblem) -> ProblemGraph:
    graph, networks = ColouredGraph(problem.size), problem.networks
    # Starts may swap if their pieces move alike, as all do on a graph.
    for network in dict.fromkeys(networks):
        starts = [start for start, own in zip(problem.starts, networks, strict=True) if own is network]
        graph.add_moves(network, id(network), problem.board_or_graph, problem.weight)
        graph.colour_nodes(network.indices(starts), id(network))
    return ProblemGraph(graph, lambda meeting: loops(networks[0].indices([meeting.point])))
