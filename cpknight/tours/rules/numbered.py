"""A tour problem in the terms of `hamilton.numbering`."""

from cpknight.hamilton.numbering import NumberingRules
from cpknight.tours.base import TourProblem


def numbered_clues(problem: TourProblem) -> list[tuple[int, int]]:
    """The clues and the given ends: each node's number, and its step from 0. In the order of the steps."""
    clues = [(problem.start, 1), *problem.clues.items(), (problem.end, problem.size)]
    return [(problem.network.index(node), step - 1) for node, step in clues if node is not None]


def numbering_rules(problem: TourProblem) -> NumberingRules:
    return NumberingRules(
        problem.network.adjacency,
        problem.closed,
        problem.directed,
        required=[(u, v) for u, v in problem.numbered(problem.required).tolist()],
        order=problem.network.indices(problem.order).tolist(),
        symmetry=None if problem.symmetry is None else problem.turned,
    )
