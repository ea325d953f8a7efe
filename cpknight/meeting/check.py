"""Is this a meeting? Does this certificate prove that there is none?"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from cpknight.boards import Board, Piece
from cpknight.boards.moves import moves_from
from cpknight.boards.network import cell_indices
from cpknight.boards.places import own_node
from cpknight.core.errors import InvalidSolution, quote
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.solution import Rendezvous
from cpknight.refutation.certificates import Certificate, entry, kind_of

if TYPE_CHECKING:
    import networkx as nx


def check_rendezvous(problem: MeetingProblem, rendezvous: Rendezvous) -> None:
    if len(rendezvous.routes) != len(problem.starts):
        raise InvalidSolution(f"there are {len(rendezvous.routes)} routes for {len(problem.starts)} starts")
    place = problem.board_or_graph
    point = own_node(place, rendezvous.point)
    for piece, start, route in zip(problem.pieces, problem.starts, rendezvous.routes, strict=True):
        if [own_node(place, end) for end in (*route[:1], *route[-1:])] != [start, point]:
            ends = f"{problem.name(start)} to {problem.name(point)}"
            raise InvalidSolution(f"the route {quote(route)} must lead from {ends}")
        legal = _edges(place, route) if problem.board is None else _moves(problem.board, piece, route)
        if not all(legal):
            here, there = route[legal.index(False) :][:2]
            raise InvalidSolution(f"{problem.name(here)} to {problem.name(there)} is not a move")


def _edges(graph: nx.Graph, route: Sequence[Any]) -> list[bool]:
    """Whether each step of the route waits, or takes an edge."""
    stops = [own_node(graph, stop) for stop in route]
    return [there in {here} or graph.has_edge(here, there) for here, there in pairwise(stops)]


def _moves(board: Board, piece: Piece, route: Sequence[Any]) -> list[bool]:
    """The same on a board, of which only the route's own cells are looked at."""
    cells = cell_indices(board, route)
    unseen = {(here, there) for here, there in pairwise(cells.tolist()) if here != there}
    for origins, targets in moves_from(board, piece, cells[:-1]) if unseen else ():
        if len(targets) > 4 * len(cells):  # A rider has many moves, and few of them end on the route.
            on_route = np.isin(targets, cells)
            origins, targets = origins[on_route], targets[on_route]
        unseen.difference_update(zip(origins.tolist(), targets.tolist(), strict=True))
    return [step not in unseen for step in pairwise(cells.tolist())]


def check_no_meeting(problem: MeetingProblem, certificate: Certificate) -> None:
    kind_of(certificate, ["apart"])
    common = np.ones(problem.size, dtype=bool)
    for number in entry(certificate, "pieces"):
        if type(number) is not int or not 0 <= number < len(problem.starts):
            raise InvalidSolution(f"{quote(number)} is not the number of a piece")
        network = problem.networks[number]
        common &= network.adjacency.reachable(network.index(problem.starts[number]))
    if common.any():
        point = problem.networks[0].labels([int(common.argmax())])[0]
        raise InvalidSolution(f"all of these pieces can reach {problem.name(point)}")
