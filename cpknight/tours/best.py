"""`auto` for cheapest and longest tours: a good tour at once, and then the model, to better or prove it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.core.numbers import exact_sum
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.cpsat import strategies as models
from cpknight.tours.baselines.greedy import warnsdorff
from cpknight.tours.cycle_form import commoner_colour
from cpknight.tours.methods import quick_attempt
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath, KnightTour, TourProblem
from cpknight.tours.solution import Tour
from cpknight.tours.two_opt import shortened


def cheapest(problem: TourProblem, options: Options) -> Result:
    first = quick_attempt(problem, options)
    if isinstance(first, Result) and first.status is Status.INFEASIBLE:
        return first
    tours = [shortened(problem, first.solution)] if isinstance(first, Result) else []
    return models.improve(problem, tours, _least_cost(problem), options)


def longest(problem: TourProblem, options: Options) -> Result:
    spare = _spare_nodes(problem)
    if problem.size - len(spare) > 1:
        first = quick_attempt(_through_all_but(spare, problem, problem.closed), options)
        if isinstance(first, Result) and first.solution is not None:
            return replace(first, status=Status.OPTIMAL)
    bound = problem.size - len(spare) - (not problem.closed)
    return models.improve(problem, _greedy_tours(problem, options), bound, options)


def _spare_nodes(problem: TourProblem) -> list[Any]:
    """As many nodes as a tour that alternates colours must leave out, from among the hardest to reach."""
    network, start = problem.network, problem.numbered_ends[0]
    colours = None if problem.directed else network.adjacency.colours
    if colours is None:
        return []
    commoner = commoner_colour(colours)
    may_take_one_more = not problem.closed and (start is None or commoner[start])
    surplus = 2 * np.count_nonzero(commoner) - problem.size - may_take_one_more
    candidates = np.flatnonzero(commoner & (np.arange(problem.size) != start))
    return network.labels(candidates[np.argsort(network.adjacency.degrees[candidates])[: max(surplus, 0)]])


def _least_cost(problem: TourProblem) -> float:
    """A tour leaves each node by one move, but for the last node of a path."""
    moves = problem.graph.adjacency()
    exits = sorted(min(data[problem.weight] for data in others.values()) for _, others in moves if others)
    return exact_sum(exits[: problem.size - (not problem.closed)])


def _through_all_but(spare: list[Any], problem: TourProblem, closed: bool) -> TourProblem:
    if problem.board is not None:
        return KnightTour(
            problem.board.without(spare), closed=closed, start=problem.start, piece=problem.piece
        )
    graph = problem.graph.copy()
    graph.remove_nodes_from(spare)
    return (HamiltonianCycle if closed else HamiltonianPath)(graph, start=problem.start)


def _greedy_tours(problem: TourProblem, options: Options) -> list[Tour]:
    """A greedy walk, cut back to its longest loop if it must close."""
    walk = warnsdorff(_through_all_but([], problem, closed=False), options)
    nodes = (walk.solution or walk.partial).nodes
    if not problem.closed:
        return [Tour(nodes)]
    moves, steps = problem.network.adjacency, np.full(problem.size, -1)
    steps[problem.network.indices(nodes)] = np.arange(len(nodes))
    lasts, firsts = steps[moves.tails], steps[moves.heads]
    spans = np.where((firsts >= 0) if problem.start is None else (firsts == 0), lasts - firsts + 1, 0)
    if spans.max(initial=0) < problem.shortest_cycle:
        return []
    return [Tour(nodes[firsts[spans.argmax()] : lasts[spans.argmax()] + 1], closed=True)]
