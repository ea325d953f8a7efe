"""Reasons for there being no tour that take one pass over the graph."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cpknight.core.certificates import first_that_holds, impossible
from cpknight.core.result import Result
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Bools
from cpknight.tours.base import TourProblem
from cpknight.tours.cycle_form import required_pairs
from cpknight.tours.reasons.claims import claim, named, plain_nodes


def refute_at_a_glance(problem: TourProblem) -> Result | None:
    if problem.directed:
        return first_that_holds(problem, _one_way_obstacles(problem))
    for proof in (_ends_apart, _disconnected, _too_few_neighbours, _too_many_required, _unequal_colours):
        if (result := proof(problem)) is not None:
            return result
    return None


def _ends_apart(problem: TourProblem) -> Result | None:
    start, end = problem.numbered_ends
    if (
        not problem.closed
        or start is None
        or end is None
        or end in problem.network.adjacency.neighbours(start)
    ):
        return None
    reason = f"no move leads from {named(problem, [end])} back to {named(problem, [start])} to close the tour"
    return claim(problem, reason, "ends", [start, end]) if start != end else None


def _disconnected(problem: TourProblem) -> Result | None:
    tree = problem.network.adjacency.tree
    if len(tree.order) == problem.size:
        return None
    return _unreachable(problem, 0, int(tree.reached().argmin()))


def _unreachable(problem: TourProblem, origin: int, target: int) -> Result:
    reason = f"{named(problem, [target])} cannot be reached from {named(problem, [origin])}"
    return claim(problem, reason, "unreachable", [origin, target])


def _too_few_neighbours(problem: TourProblem) -> Result | None:
    degrees = problem.network.adjacency.degrees
    dead_ends = np.flatnonzero(degrees < 2)
    if problem.closed:
        if not len(dead_ends):
            return None
        neighbours = "only one neighbour" if degrees[dead_ends[0]] else "no neighbours"
        reason = f"{named(problem, dead_ends[:1])} has {neighbours}, and a closed tour needs two"
        return claim(problem, reason, "degree", dead_ends[:1])
    free_ends = problem.numbered_ends.count(None)
    extra = [node for node in dead_ends[:5].tolist() if node not in problem.numbered_ends][: free_ends + 1]
    if len(extra) <= free_ends:
        return None
    reason = (
        named(problem, extra)
        + (
            " has only one neighbour, so the tour must start or end there, but both its ends are given",
            " have only one neighbour each, so both must be ends of the tour, but only one end is free",
            " have only one neighbour each, so all three would have to be ends of the tour",
        )[free_ends]
    )
    return claim(problem, reason, "degree", extra)


def _too_many_required(problem: TourProblem) -> Result | None:
    demands = np.bincount(required_pairs(problem).ravel(), minlength=1)
    if demands.max() <= 2:
        return None
    node = [int(demands.argmax())]
    reason = f"{named(problem, node)} has {demands.max()} required edges, and a tour uses two at most"
    return impossible(reason, "prices", nodes=plain_nodes(problem, node), leaving=[-1], entering=[-1])


def _unequal_colours(problem: TourProblem) -> Result | None:
    """Between the nodes of one colour, and beyond them at free ends, a tour has room for the rest."""
    colours = problem.network.adjacency.colours
    if colours is None:
        return None
    start, end = problem.numbered_ends
    is_cycle = problem.closed and None in (start, end)
    for own in sorted((colours, ~colours), key=np.count_nonzero):
        count = int(np.count_nonzero(own))
        taken = [verb for verb, node in (("start", start), ("end", end)) if node is not None and own[node]]
        if problem.size - count > (count if is_cycle else count + 1 - len(taken)):
            reason = _colours_reason(problem, own, taken)
            return claim(problem, reason, "colours", np.flatnonzero(own))
    return None


def _colours_reason(problem: TourProblem, own: Bools, taken: list[str]) -> str:
    count, word = int(np.count_nonzero(own)), problem.node_word
    others = problem.size - count
    verb = " and ".join(taken) if len(taken) < 2 else "both start and end"
    if shade := _shade(problem, own):
        other = "light" if shade == "dark" else "dark"
        ours, theirs = plural(count, f"{shade} one"), plural(others, f"{other} {word}")
        fact = f"a tour alternates colours, but there are {theirs} and {ours}"
        consequence = f"so it cannot {verb} on a {shade} one"
    else:
        fact = f"every move crosses between two groups, of {others:,} and {plural(count, word)}"
        consequence = f"so a tour cannot {verb} in the {'smaller' if count < others else 'same'} group"
    if problem.closed and count != others:
        consequence = "and a closed tour needs as many of each"
    elif others > count + 1:
        consequence = "and a tour needs them to differ by one at most"
    return f"{fact}, {consequence}"


def _shade(problem: TourProblem, own: Bools) -> str | None:
    """The chessboard's name for a colour, if the two colours are those of the chessboard."""
    if problem.board is None or not problem.board.lattice.is_chequered:
        return None
    dark = problem.board.region.coordinates().sum(axis=0) % 2 == 1
    return "dark" if np.array_equal(own, dark) else "light" if np.array_equal(own, ~dark) else None


def _one_way_obstacles(problem: TourProblem) -> Iterator[Result]:
    """Guesses for a directed graph, which the problem then checks."""
    moves, (start, end) = problem.network.adjacency, problem.numbered_ends
    if problem.closed and problem.size == 1:
        yield claim(problem, f"no arc leaves {named(problem, [0])}", "degree", [0])
    count, parts = moves.components(strong=True)
    if count == 1:
        return
    members = np.unique(parts, return_index=True)[1].tolist()
    if problem.closed:
        yield _unreachable(problem, members[0], members[-1])
    if start is not None:
        yield _unreachable(problem, start, members[-1])
    if end is not None:
        yield _unreachable(problem, members[0], end)
    linked = set(parts[moves.heads[parts[moves.tails] == parts[moves.heads] + 1]].tolist())
    for part, pair in enumerate(pairwise(members)):
        if part not in linked:
            yield claim(
                problem, f"neither of {named(problem, pair)} can reach the other", "unreachable", [*pair]
            )
            return
