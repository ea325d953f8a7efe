"""Is this a tour?"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.tours.solution import Tour

if TYPE_CHECKING:
    from cpknight.tours.problem import TourProblem


def check_tour(problem: TourProblem, tour: Tour) -> None:
    network, moves = problem.network, problem.network.adjacency

    def name(index: int) -> str:
        return problem.name(network.labels([index])[0])

    if not tour.nodes:
        raise InvalidSolution("the tour is empty")
    if problem.closed and not tour.closed:
        raise InvalidSolution("the tour is open, but a closed one is asked for")
    if tour.closed and not problem.closed and problem.has_objective:
        raise InvalidSolution("the tour is closed, but the objective is that of a path")
    if tour.closed and len(tour.nodes) < problem.shortest_cycle:
        raise InvalidSolution(f"a closed tour needs at least {problem.shortest_cycle} nodes")

    order = network.indices(tour.nodes)
    visits = np.bincount(order, minlength=len(network))
    if visits.max() > 1:
        raise InvalidSolution(f"the tour visits {name(int(visits.argmax()))} more than once")
    if problem.visits_all and visits.min() == 0:
        raise InvalidSolution(f"the tour misses {name(int(visits.argmin()))}")

    following = np.full(len(network), -1, dtype=np.int32)
    following[order[:-1]] = order[1:]
    if tour.closed:
        following[order[-1]] = order[0]
    illegal = following >= 0
    illegal[moves.tails[moves.heads == following[moves.tails]]] = False
    if illegal.any():
        origin = int(order[illegal[order].argmax()])
        raise InvalidSolution(f"{name(origin)} to {name(int(following[origin]))} is not a move")

    for verb, wanted, found in (("start", problem.start, order[0]), ("end", problem.end, order[-1])):
        if wanted is not None and network.index(wanted) != found:
            raise InvalidSolution(
                f"the tour must {verb} at {problem.name(wanted)}, not at {name(int(found))}"
            )
    _check_required(problem, tour)


def _check_required(problem: TourProblem, tour: Tour) -> None:
    if not problem.required:
        return
    used = set(Tour(tour.nodes, problem.closed).moves())
    for u, v in problem.required:
        if (u, v) not in used and (problem.directed or (v, u) not in used):
            raise InvalidSolution(f"the tour leaves out the required edge from {u} to {v}")
