"""`auto` for longest and heaviest paths and cycles."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.cpsat import strategies as models
from cpknight.tours.baselines.greedy import warnsdorff
from cpknight.tours.cycle_form import commoner_colour
from cpknight.tours.methods import NONE_FOUND, quick_attempt
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath, KnightTour, TourProblem
from cpknight.tours.solution import Tour
from cpknight.tours.trip_form import TripForm

# Subtour cuts that have not settled a graph in this many rounds seldom do, and the circuit model takes over.
MOST_ROUNDS = 50
# Past this, a round takes longer than the circuit model needs to find good tours.
MOST_EDGES = 100_000


def longest(problem: TourProblem, options: Options) -> Result:
    """A tour through every node that one could visit, or else a greedy one for the models to beat."""
    spare = _spare_nodes(problem)
    if problem.weight is None and problem.size - len(spare) > 1:
        whole = _through_all_but(spare, problem, closed=problem.closed, end=problem.end)
        first = quick_attempt(whole, options.for_a_part())
        if isinstance(first, Result) and first.solution is not None:
            return replace(first, status=Status.OPTIMAL)

    form = TripForm(problem, options)
    form.record.raise_bound(form.trip.least_with(form.trip.all_edges), "greedy")
    if problem.weight is None:
        form.record.raise_bound(len(spare) + (not problem.closed) - problem.size, "greedy")
    form.offer(options.hint, "hint")
    try:
        for tour in _greedy_tours(problem, options):
            form.offer(tour, "greedy")
        if not form.record.is_proved and not problem.directed and len(form.trip.all_edges) <= MOST_EDGES:
            from cpknight.hamilton.best.edge_model import EdgeModel

            EdgeModel(form.record, form.trip.all_edges, form.trip.required).prove(options, MOST_ROUNDS)
    except TimeLimitExceeded as error:
        return form.result(str(error))

    so_far = form.result()
    if form.record.is_proved:
        none = Result(status=Status.INFEASIBLE, reason=NONE_FOUND, strategy=form.record.method)
        return none if so_far.solution is None else so_far
    found = [] if so_far.solution is None else [so_far.solution]
    return models.improve(problem, found, -form.record.bound, options, so_far.strategy)


def _spare_nodes(problem: TourProblem) -> list[Any]:
    """As many nodes as a tour that alternates colours must leave out, from among the hardest to reach."""
    network, ends = problem.network, [end for end in problem.numbered_ends if end is not None]
    colours = None if problem.directed else network.adjacency.colours
    if colours is None:
        return []
    commoner = commoner_colour(colours)
    # A path has one more node of the commoner colour than of the other, less one for each end on the other.
    lead = 0 if problem.closed else 1 - np.count_nonzero(~commoner[ends])
    surplus = 2 * np.count_nonzero(commoner) - problem.size - lead
    candidates = np.setdiff1d(np.flatnonzero(commoner), ends)
    hardest = np.argsort(network.adjacency.degrees[candidates], kind="stable")
    return network.labels(candidates[hardest[: max(surplus, 0)]])


def _through_all_but(spare: list[Any], problem: TourProblem, *, closed: bool, end: Any = None) -> TourProblem:
    if problem.board is not None:
        board = problem.board.without(spare)
        return KnightTour(board, closed=closed, start=problem.start, end=end, piece=problem.piece)
    import networkx as nx

    graph = nx.restricted_view(problem.graph, spare, []) if spare else problem.graph
    if closed:
        return HamiltonianCycle(graph, start=problem.start)
    return HamiltonianPath(graph, start=problem.start, end=end)


def _greedy_tours(problem: TourProblem, options: Options) -> list[Tour]:
    """A greedy walk, cut back to its longest loop if it must close, or to where it can reach the end."""
    walk = warnsdorff(_through_all_but([], problem, closed=False), options.for_a_part())
    if (tour := walk.solution or walk.partial) is None:
        return []
    network, end = problem.network, problem.numbered_ends[1]
    moves, order = network.adjacency, network.indices(tour.nodes)
    steps = np.full(problem.size, -1)
    steps[order] = np.arange(len(order))
    if problem.closed:
        lasts, firsts = steps[moves.tails], steps[moves.heads]
        spans = np.where((firsts >= 0) if problem.start is None else (firsts == 0), lasts - firsts + 1, 0)
        if spans.max(initial=0) < problem.shortest_cycle:
            return []
        return [Tour(tour.nodes[firsts[spans.argmax()] : lasts[spans.argmax()] + 1], closed=True)]
    if end is None:
        # With negative weights, the heaviest path may be one that makes no move.
        return [Tour(tour.nodes), Tour(tour.nodes[:1])]
    last = steps[moves.tails[moves.heads == end]].max(initial=-1)
    before_the_end = [node for node in tour.nodes[: last + 1] if node != problem.end]
    return [Tour([*before_the_end, problem.end]), Tour(tour.nodes[: steps[end] + 1]), Tour([problem.end])]
