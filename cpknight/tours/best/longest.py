"""`auto` for longest and heaviest paths and cycles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.cpsat import strategies as models
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.best.deep_search import long_cycle, long_path
from cpknight.tours.base import TourProblem
from cpknight.tours.best.trip_form import TripForm
from cpknight.tours.cycle_form import commoner_colour
from cpknight.tours.methods import NONE_FOUND, quick_attempt
from cpknight.tours.problem import HamiltonianCycle, HamiltonianPath, KnightTour
from cpknight.tours.solution import Tour

# Subtour cuts that have not settled a graph in this many rounds seldom do, and the circuit model takes over.
MOST_ROUNDS = 50
# Past this, a round takes longer than the circuit model needs to find good tours.
MOST_EDGES = 100_000


def longest(problem: TourProblem, options: Options) -> Result:
    """A tour through every node that one could visit, or else a greedy one for the models to beat."""
    spare, part = _spare_nodes(problem), _reachable(problem)
    most_nodes = min(len(part), problem.size - len(spare))
    if problem.weight is None and len(part) == problem.size and most_nodes > 1:
        first = quick_attempt(_through_all_but(spare, problem), options.for_a_part())
        if isinstance(first, Result) and first.solution is not None:
            return replace(first, status=Status.OPTIMAL)

    form = TripForm(problem, options)
    form.record.raise_bound(form.trip.least_with(form.trip.all_edges), "greedy")
    if problem.weight is None:
        form.record.raise_bound((not problem.closed) - most_nodes, "greedy")
    form.offer(options.hint, "hint")
    try:
        for tour in _first_tours(problem, part):
            form.offer(tour, "greedy")
        if not form.record.is_proved and not problem.directed and len(form.trip.all_edges) <= MOST_EDGES:
            from cpknight.hamilton.best.edge_model import EdgeModel  # CP-SAT is slow to load.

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


def _through_all_but(spare: list[Any], problem: TourProblem) -> TourProblem:
    start, end = problem.start, problem.end
    if problem.board is not None:
        board = problem.board.without(spare) if spare else problem.board
        return KnightTour(board, closed=problem.closed, start=start, end=end, piece=problem.piece)
    import networkx as nx

    graph = nx.restricted_view(problem.graph, spare, []) if spare else problem.graph
    return (
        HamiltonianCycle(graph, start=start)
        if problem.closed
        else HamiltonianPath(graph, start=start, end=end)
    )


def _reachable(problem: TourProblem) -> Ints:
    """The nodes of the largest connected part that a tour could be in."""
    _, parts = problem.network.adjacency.components(strong=problem.closed and problem.directed)
    ends = [end for end in problem.numbered_ends if end is not None]
    return np.flatnonzero(parts == (parts[ends[0]] if ends else np.bincount(parts).argmax()))


def _first_tours(problem: TourProblem, part: Ints) -> Iterator[Tour]:
    """Some of these may break the problem's rules."""
    moves, (start, end) = problem.network.adjacency, problem.numbered_ends
    # The node with most moves is the least likely to be in a dead end.
    root = int(part[moves.degrees[part].argmax()]) if start is None else start
    if problem.closed:
        orders = [long_cycle(moves, root, through_root=start is not None)]
    else:
        # With negative weights, the heaviest path may be one that makes no move.
        orders = [[root if end is None else end], long_path(moves, root, end)]
        if start is None and not problem.directed and orders[1]:
            # The far end of a long path is a better place to begin than the root, which may be central.
            orders.append(long_path(moves, orders[1][-1], None)[::-1])
    return (Tour(problem.network.labels(order), problem.closed) for order in orders)
