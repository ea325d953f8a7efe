"""Is this a tour?"""

from __future__ import annotations

from typing import Any

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.tours.base import TourProblem
from cpknight.tours.solution import Tour


def check_tour(problem: TourProblem, tour: Tour) -> None:
    network = problem.all_moves

    def name(index: int) -> str:
        return problem.name(network.labels([index])[0])

    _check_shape(problem, tour)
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
    illegal = (following >= 0) & ~_are_moves(problem, following)
    if illegal.any():
        origin = int(order[illegal[order].argmax()])
        raise InvalidSolution(f"{name(origin)} to {name(int(following[origin]))} is not a move")

    for verb, wanted, found in (("start", problem.start, order[0]), ("end", problem.end, order[-1])):
        if wanted is not None and network.index(wanted) != found:
            raise InvalidSolution(
                f"the tour must {verb} at {problem.name(wanted)}, not at {name(int(found))}"
            )
    if not problem.closed:
        following[order[-1]] = -1  # An open tour may happen to close, but that move is no part of it.
    _check_rules(problem, order, following)


def _are_moves(problem: TourProblem, following: Ints) -> Bools:
    """For each node, whether it has a move to the one that follows it."""
    if problem.distances is not None:
        return np.isfinite(problem.distances.between(np.arange(len(following)), following))
    moves, found = problem.all_moves.adjacency, np.zeros(len(following), dtype=bool)
    found[moves.tails[moves.heads == following[moves.tails]]] = True
    return found


def _check_shape(problem: TourProblem, tour: Tour) -> None:
    if not tour.nodes:
        raise InvalidSolution("the tour is empty")
    if problem.closed and not tour.closed:
        raise InvalidSolution("the tour is open, but a closed one is asked for")
    if tour.closed and not problem.closed and problem.has_objective:
        raise InvalidSolution("the tour is closed, but the objective is that of a path")
    if tour.closed and len(tour.nodes) < (shortest := 2 if problem.directed else 3):
        raise InvalidSolution(f"a closed tour needs at least {shortest} nodes")


def _check_rules(problem: TourProblem, order: Ints, following: Ints) -> None:
    def makes(tails: Ints, heads: Ints) -> Bools:
        return np.asarray(
            (following[tails] == heads) | ((following[heads] == tails) & (not problem.directed))
        )

    def move(pair: Any) -> str:
        return "from {} to {}".format(*map(problem.name, pair))

    if missed := set(problem.through).difference(problem.network.labels(order) if problem.through else ()):
        raise InvalidSolution(f"the tour misses {problem.name(next(iter(missed)))}")
    if problem.required and not (made := makes(*problem.numbered(problem.required).T)).all():
        raise InvalidSolution(
            f"the tour leaves out the required edge {move(problem.required[made.argmin()])}"
        )
    if problem.forbidden and (made := makes(*problem.numbered(problem.forbidden).T)).any():
        raise InvalidSolution(f"the tour makes the forbidden move {move(problem.forbidden[made.argmax()])}")
    if fault := _misplaced_step(problem, order):
        raise InvalidSolution(fault)
    if problem.symmetry:
        tails = np.flatnonzero(following >= 0)
        if not (made := makes(problem.turned[tails], problem.turned[following[tails]])).all():
            pair = problem.network.labels([tails[made.argmin()], following[tails[made.argmin()]]])
            raise InvalidSolution(
                f"the tour moves {move(pair)}, but lacks that move's image after a {problem.symmetry}"
            )


def _misplaced_step(problem: TourProblem, order: Ints) -> str | None:
    """How the tour through these numbered nodes breaks the clues or the order, if it does."""
    if not problem.clues and not problem.order:
        return None
    steps = np.zeros(problem.size, dtype=np.int64)
    steps[order] = np.arange(1, len(order) + 1)
    found = steps[problem.network.indices(list(problem.clues))].tolist()
    for (node, clue), step in zip(problem.clues.items(), found, strict=True):
        if step != clue:
            return f"the tour reaches {problem.name(node)} at step {step}, but its clue is {clue}"
    for rank in np.flatnonzero(np.diff(steps[problem.network.indices(problem.order)]) < 0).tolist():
        earlier, later = map(problem.name, problem.order[rank : rank + 2])
        return f"the tour reaches {later} before {earlier}, against the order"
    return None
