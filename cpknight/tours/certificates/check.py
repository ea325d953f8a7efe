"""Does this certificate prove that there is no tour? docs/certificates.md gives each argument."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cpknight.core.certificates import Certificate, check_by_kind, entry, numbered_nodes
from cpknight.core.errors import InvalidSolution
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.tours.certificates.formula import check_proof
from cpknight.tours.certificates.rules import check_clues, check_symmetry

if TYPE_CHECKING:
    from cpknight.tours.base import TourProblem

# Small enough that no sum of prices overflows.
MAX_PRICE = 2**32


def check_no_tour(problem: TourProblem, certificate: Certificate) -> None:
    if not problem.visits_all and certificate.get("kind") != "refutation":
        raise InvalidSolution(
            "this path or cycle may leave nodes out, so no certificate but a refutation holds"
        )
    check_by_kind(_CHECKS, problem, certificate)


def _nodes(problem: TourProblem, certificate: Certificate) -> Ints:
    return numbered_nodes(problem.network, entry(certificate, "nodes"))


def _pair(problem: TourProblem, certificate: Certificate) -> tuple[int, int]:
    nodes = _nodes(problem, certificate).tolist()
    if len(nodes) != 2:
        raise InvalidSolution(f"the certificate must list 2 nodes, not {len(nodes)}")
    return nodes[0], nodes[1]


def argues_as_cycle(problem: TourProblem) -> bool:
    """Whether to argue as for a cycle. With both ends given, the argument for a path is stronger."""
    return problem.closed and (problem.start is None or problem.end is None or problem.size == 1)


def _check_ends(problem: TourProblem, certificate: Certificate) -> None:
    start, end = _pair(problem, certificate)
    if not problem.closed or (start, end) != problem.numbered_ends:
        raise InvalidSolution("these are not the start and end of a closed tour")
    if start in problem.network.adjacency.neighbours(end):
        raise InvalidSolution("a move does lead from the end back to the start")


def _check_unreachable(problem: TourProblem, certificate: Certificate) -> None:
    origin, target = _pair(problem, certificate)
    moves, (start, end) = problem.network.adjacency, problem.numbered_ends
    if moves.reachable(origin)[target]:
        raise InvalidSolution("the second node can be reached from the first")
    if not (problem.closed or origin == start or target == end) and moves.reachable(target)[origin]:
        raise InvalidSolution("a path could visit the second node before the first")


def _check_degree(problem: TourProblem, certificate: Certificate) -> None:
    nodes, moves = _nodes(problem, certificate).tolist(), problem.network.adjacency
    start, end = (None, None) if problem.closed else problem.numbered_ends
    if problem.directed:
        entries = np.bincount(moves.heads, minlength=len(moves))
        roles = [(entries[nodes] == 0, [start]), (moves.degrees[nodes] == 0, [end])]
    else:
        roles = [(moves.degrees[nodes] < 2, [start, end])]
    for lacking, ends in roles:
        free_ends = 0 if problem.closed else ends.count(None)
        if len(set(np.array(nodes)[lacking].tolist()).difference(ends)) > free_ends:
            return
    raise InvalidSolution("a tour could begin or end on all of these nodes that lack neighbours")


def _check_separator(problem: TourProblem, certificate: Certificate) -> None:
    moves = problem.network.adjacency
    removed = np.zeros(len(moves), dtype=bool)
    removed[_nodes(problem, certificate)] = True
    count = int(removed.sum())
    parts = moves.keeping(~(removed[moves.tails] | removed[moves.heads])).components()[0] - count
    if argues_as_cycle(problem):
        most = max(count, 1)
    else:
        most = count + 1 - sum(int(removed[end]) for end in problem.numbered_ends if end is not None)
    if parts <= max(most, 0):
        raise InvalidSolution(
            f"removing these {count} nodes leaves {parts} parts, and a tour could join {most}"
        )


class PriceAccount(NamedTuple):
    """The sums of a "prices" certificate."""

    leaving: Ints
    entering: Ints
    price: Ints  # Of each arc.
    required: Bools
    owed: int  # The least that any tour must pay.
    most: int  # The most that any tour could pay.


def price_account(problem: TourProblem, certificate: Certificate) -> PriceAccount:
    moves, nodes = problem.network.adjacency, _nodes(problem, certificate)
    leaving, entering = (_prices(certificate, key, nodes, len(moves)) for key in ("leaving", "entering"))
    if not problem.directed and not np.array_equal(leaving, entering):
        raise InvalidSolution("on an undirected graph a node has one price for leaving and entering")

    # Every tour pays each node's two prices, but for the two that its ends leave unpaid.
    owed = int(leaving.sum()) + int(entering.sum())
    if not argues_as_cycle(problem):
        owed -= _most_unpaid(problem, leaving, entering)
    # No tour pays more than the required moves and all the others of positive price.
    price, required = leaving[moves.tails] + entering[moves.heads], _required_arcs(problem)
    most = int(price[required | (price > 0)].sum()) // (1 if problem.directed else 2)
    return PriceAccount(leaving, entering, price, required, owed, most)


def _check_prices(problem: TourProblem, certificate: Certificate) -> None:
    _, _, price, required, owed, most = price_account(problem, certificate)
    if most < owed:
        return
    if most > owed:
        raise InvalidSolution(f"a tour must pay {owed}, and the moves could pay {most}")
    # With nothing to spare, no optional move of negative price can be used.
    if _holds_together(problem, problem.network.adjacency.keeping(required | (price >= 0))):
        raise InvalidSolution("the moves that a tour could afford still hold the graph together")


def _prices(certificate: Certificate, key: str, nodes: Ints, size: int) -> Ints:
    listed = entry(certificate, key)
    if len(listed) != len(nodes) or any(type(price) is not int or abs(price) > MAX_PRICE for price in listed):
        raise InvalidSolution(f'"{key}" must hold a whole number up to {MAX_PRICE:,} for each node')
    prices = np.zeros(size, dtype=np.int64)
    prices[nodes] = listed
    return prices


def _most_unpaid(problem: TourProblem, leaving: Ints, entering: Ints) -> int:
    start, end = problem.numbered_ends
    firsts = np.argsort(entering)[-2:].tolist() if start is None else [start]
    lasts = np.argsort(leaving)[-2:].tolist() if end is None else [end]
    return max(
        int(entering[first]) + int(leaving[last])
        for first in firsts
        for last in lasts
        if first != last or problem.size == 1
    )


def _required_arcs(problem: TourProblem) -> Bools:
    moves = problem.network.adjacency
    required = np.zeros(len(moves.heads), dtype=bool)
    for edge in problem.required:
        u, v = problem.network.indices(edge).tolist()
        for tail, head in [(u, v)] if problem.directed else [(u, v), (v, u)]:
            if head in (heads := moves.neighbours(tail)):  # It may be forbidden too.
                required[moves.starts[tail] + heads.index(head)] = True
    return required


def _holds_together(problem: TourProblem, moves: Adjacency) -> bool:
    return moves.components(strong=argues_as_cycle(problem))[0] == 1


_CHECKS = {
    "ends": _check_ends,
    "unreachable": _check_unreachable,
    "degree": _check_degree,
    "colours": _check_separator,
    "separator": _check_separator,
    "prices": _check_prices,
    "clues": check_clues,
    "symmetry": check_symmetry,
    "refutation": check_proof,
}
