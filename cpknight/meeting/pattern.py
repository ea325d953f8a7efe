"""What an automorphism of a meeting must keep."""

from cpknight.core.orbits import Pattern
from cpknight.graphs.automorphisms import ColouredGraph, loops
from cpknight.meeting.problem import Meeting


def pattern(problem: Meeting) -> Pattern:
    graph, networks = ColouredGraph(problem.size), problem.networks
    # Starts may swap if their pieces move alike, as all do on a graph.
    for network in dict.fromkeys(networks):
        starts = [start for start, own in zip(problem.starts, networks, strict=True) if own is network]
        graph.add_moves(network, id(network), problem.board_or_graph, problem.weight)
        graph.colour_nodes(network.indices(starts), id(network))
    return Pattern(graph, lambda meeting: loops(networks[0].indices([meeting.point])))
