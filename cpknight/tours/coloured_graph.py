"""What an automorphism of a tour problem must keep."""

import numpy as np

from cpknight.graphs.adjacency import Ints
from cpknight.graphs.automorphisms import ColouredGraph, loops
from cpknight.solving.puzzle import ProblemGraph
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour


def coloured_graph(problem: TourProblem) -> ProblemGraph:
    graph, moves = ColouredGraph(problem.size), problem.all_moves
    graph.add_moves(moves, "move", None if problem.weight is None else problem.graph, problem.weight)
    for name, listed in (("required", problem.required), ("forbidden", problem.forbidden)):
        pairs = problem.numbered(listed)
        tails, heads = (pairs if problem.directed else np.vstack([pairs, pairs[:, ::-1]])).T
        graph.add_arcs(tails, heads, name)
    pinned = [
        node for node in (problem.start, problem.end, *problem.clues, *problem.order) if node is not None
    ]
    for node in moves.indices(pinned).tolist():
        graph.colour_nodes([node], node)
    graph.colour_nodes(moves.indices(problem.through), "through")
    if problem.symmetry is not None:
        _add_turn(graph, problem.turned)

    def arcs_of(tour: Tour) -> Ints:
        nodes = moves.indices(tour.nodes)
        arcs = np.column_stack([nodes, np.roll(nodes, -1)])
        return loops(nodes) if len(nodes) == 1 else arcs if tour.closed else arcs[:-1]

    return ProblemGraph(graph, arcs_of, problem.directed)


def _add_turn(graph: ColouredGraph, turned: Ints) -> None:
    """An automorphism may reverse the turn, as a reflection does, but only for all cells at once.

    So each cell is tied to its image under either sense of the turn, through a helper of that sense.
    """
    cells = np.arange(len(turned))
    for sense, images in zip(graph.add_nodes(2, "sense"), (turned, np.argsort(turned)), strict=True):
        helpers = graph.add_nodes(len(cells), "turn")
        graph.add_arcs(cells, helpers, "turn")
        graph.add_arcs(helpers, images, "turn")
        graph.add_arcs(np.full(len(cells), sense), helpers, "turn")
