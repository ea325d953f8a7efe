"""The keyword rules of tours, checked and put into the form in which a problem keeps them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from immutabledict import immutabledict

from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection, whole_number
from cpknight.tours.base import Move, TourProblem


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
