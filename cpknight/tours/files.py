"""Write a tour in TSPLIB's format, which knows nodes only as the numbers from 1."""

from collections.abc import Sequence
from typing import Any

from cpknight.core.errors import InputError
from cpknight.core.result import Result
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour


def tour_text(result: Result, name: str) -> str:
    """A TSPLIB tour file. Where the nodes had to be numbered for it, its comments say how.

    >>> import networkx as nx
    >>> from cpknight import HamiltonianCycle
    >>> problem = HamiltonianCycle(nx.cycle_graph([1, 2, 3]))
    >>> result = Result(status="feasible", problem=problem, solution=Tour([1, 3, 2], closed=True))
    >>> tour_text(result, "triangle").splitlines()
    ['NAME : triangle', 'TYPE : TOUR', 'DIMENSION : 3', 'TOUR_SECTION', '1', '3', '2', '-1', 'EOF']
    """
    problem, tour = result.problem, result.solution
    if not isinstance(problem, TourProblem) or not isinstance(tour, Tour):
        raise InputError(f"this {result.status} result has no tour for a .tour file; .json keeps any result")
    numbers, comments = _numbering(problem, tour.nodes)
    if not tour.closed:
        comments.insert(0, "An open tour, which does not return to its start")
    if result.objective is not None:
        comments.insert(0, f"Length = {result.objective}")
    settings = [f"NAME : {name}", *(f"COMMENT : {comment}" for comment in comments)]
    lines = [" ".join(setting.split()) for setting in settings]
    lines += ["TYPE : TOUR", f"DIMENSION : {len(numbers)}", "TOUR_SECTION", *map(str, numbers), "-1", "EOF"]
    return "\n".join(lines) + "\n"


def _numbering(problem: TourProblem, nodes: Sequence[Any]) -> tuple[list[int], list[str]]:
    """The number of each of the nodes, and comments that lead back from the numbers."""
    positions = (problem.network.indices(nodes) + 1).tolist()
    if problem.board is not None:
        return positions, [f"The cells of the {problem.board.description}, numbered from 1 in reading order"]
    labels = set(problem.graph)
    if labels == set(range(1, len(labels) + 1)):
        return [int(node) for node in nodes], []
    if labels == set(range(len(labels))):
        return [int(node) + 1 for node in nodes], ["Each number is one more than the graph's own"]
    return positions, [f"Node {number} is {node}" for number, node in enumerate(problem.graph, 1)]
