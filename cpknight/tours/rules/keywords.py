"""The keyword rules of tours, checked and put into the form in which a problem keeps them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from immutabledict import immutabledict

from cpknight.boards import Board
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection, whole_number
from cpknight.graphs.adjacency import Ints

if TYPE_CHECKING:
    from cpknight.tours.base import TourProblem

Move: TypeAlias = tuple[Any, Any]

# How many of each turn make a whole one.
TURNS = {"half-turn": 2, "quarter-turn": 4}


def own_moves(problem: TourProblem, pairs: Iterable[Move], name: str) -> tuple[Move, ...]:
    """Each move once, between the problem's own nodes."""
    moves: dict[Hashable, Move] = {}
    for pair in collection(pairs, name):
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise InputError(f"a {name} edge is a pair of nodes, not {quote(pair)}")
        u, v = map(problem.own_node, pair)
        if not problem.has_move(u, v):
            place = "in this graph" if problem.board is None else f"of the {problem.piece}"
            raise InputError(f"the {name} edge {quote(pair)} is not a move {place}")
        moves.setdefault((u, v) if problem.directed else frozenset((u, v)), (u, v))
    return tuple(moves.values())


def own_clues(problem: TourProblem, clues: Any) -> Mapping[Any, int]:
    """In the order of their steps. A saved problem has them as pairs."""
    pairs = clues.items() if isinstance(clues, Mapping) else clues or ()
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        pairs = [pairs]
    steps: dict[Any, int] = {}
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"clues must map each node to its step number, not {quote(clues)}")
        node, step = problem.own_node(pair[0]), whole_number(pair[1], f"the clue on {quote(pair[0])}")
        if not 1 <= step <= problem.size:
            raise InputError(
                f"the clue on {quote(pair[0])} is {step}, but the steps run from 1 to {problem.size}"
            )
        if steps.setdefault(node, step) != step:
            raise InputError(f"{quote(pair[0])} has two clues, {steps[node]} and {step}")
    return immutabledict(sorted(steps.items(), key=lambda clue: clue[1]))


def own_order(problem: TourProblem, order: Iterable[Any]) -> tuple[Any, ...]:
    nodes: dict[Any, None] = {}
    for given in collection(order, "order"):
        if (node := problem.own_node(given)) in nodes:
            raise InputError(f"{quote(given)} is in the order twice, but a tour visits it once")
        nodes[node] = None
    return tuple(nodes)


def turned_cells(board: Board | None, symmetry: Any) -> Ints:
    """The number of the cell to which the turn takes each cell."""
    if not isinstance(symmetry, str) or symmetry not in TURNS:
        raise InputError(f'the symmetry must be "half-turn" or "quarter-turn", not {quote(symmetry)}')
    if board is None or len(board.shape) != 2:
        place = "a graph" if board is None else f"the {board.description}"
        raise InputError(f"{place} has no rows and columns to turn, so it cannot have a {symmetry} symmetry")
    (top, left), (height, width) = board.region.corner, board.shape
    rows, columns = board.region.coordinates() - np.array([[top], [left]])
    if TURNS[symmetry] == 2:
        turned = board.region.indices([top + height - 1 - rows, left + width - 1 - columns])
    else:
        turned = board.region.indices([top + columns, left + height - 1 - rows])
    if turned.min() < 0:
        lost = board.name(board.region.cells(np.array([turned.argmin()]))[0])
        raise InputError(f"a {symmetry} does not keep this {board.description}: it takes {lost} to no cell")
    return turned
