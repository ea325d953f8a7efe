"""A number for each move, such as its toll or its time, from what the user gave."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.graphs.adjacency import Ints
from cpknight.tours.encoding import TourEncoding

Amounts: TypeAlias = Mapping[tuple[Any, Any], float] | Callable[[Any, Any], float]

_LARGEST_SUM = 2**61  # CP-SAT refuses a sum whose terms together could reach twice this.


@dataclass(frozen=True, eq=False)
class MoveAmounts:
    """`numbers` are in the order of the encoding's moves."""

    tour: TourEncoding
    numbers: list[float]
    source: Any = None  # The function that they came from, or a copy of the mapping.

    @classmethod
    def of_the_problem(cls, tour: TourEncoding) -> MoveAmounts:
        if not tour.problem.has_objective:
            raise InputError(
                f"the {tour.problem.description} has no weights; give it some, or use model.total"
            )
        is_weighted = tour.problem.weight is not None
        return cls(
            tour, tour.problem.weights_between(*tour.moves.T) if is_weighted else [1] * len(tour.moves)
        )

    @classmethod
    def given(cls, tour: TourEncoding, amounts: Amounts, noun: str) -> MoveAmounts:
        if isinstance(amounts, Mapping):
            return cls(tour, _from_a_mapping(tour, amounts, noun), dict(amounts))
        if not callable(amounts):
            raise InputError(
                f"the {noun} must be a mapping from moves, or a function of two nodes, not {quote(amounts)}"
            )
        return cls(tour, _from_a_function(tour, amounts, tour.each_move()), amounts)

    def seem_to_be(self, amounts: Amounts, node: int) -> bool:
        """Whether they came from this mapping; or from this function, which still gives the same at one node.

        They are given again for each node, and to go through every move each time would take cubic time.
        """
        if isinstance(amounts, Mapping):
            return bool(self.source == amounts)
        if self.source is not amounts:
            return False
        places = np.flatnonzero((self.tour.moves == node).any(axis=1)).tolist()
        moves = self.tour.moves[places].tolist()
        return _from_a_function(self.tour, amounts, moves) == [self.numbers[place] for place in places]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "source": None}  # A user's function may not pickle.

    @cached_property
    def are_whole(self) -> bool:
        return all(number == int(number) for number in paced(set(self.numbers)))

    @property
    def has_direction(self) -> bool:
        reverses = self.tour.arcs.reverses[: len(self.numbers)].tolist()
        return not self.tour.problem.directed and self.numbers != list(
            map(self.numbers.__getitem__, reverses)
        )

    def whole(self, user: str, noun: str) -> Ints:
        """`user` is what needs them to be so."""
        if not self.are_whole:
            place = next(place for place, number in enumerate(self.numbers) if number != int(number))
            move = " to ".join(self.tour.names[node] for node in self.tour.moves[place])
            raise InputError(
                f"{user} needs whole {noun}, but {move} has {quote(self.numbers[place])}; "
                "round them, after multiplying by 100 or so to keep the digits that matter"
            )
        if sum(map(abs, self.numbers)) > _LARGEST_SUM:
            raise InputError(f"{user} cannot add up {noun} as large as {quote(max(self.numbers, key=abs))}")
        return np.array(self.numbers, dtype=np.int64)


def _from_a_function(
    tour: TourEncoding, function: Callable[[Any, Any], Any], moves: Iterable[Any]
) -> list[float]:
    nodes = tour.nodes
    return [_number(function(nodes[u], nodes[v]), nodes[u], nodes[v]) for u, v in moves]


def _from_a_mapping(tour: TourEncoding, amounts: Mapping[Any, Any], noun: str) -> list[float]:
    for move in amounts:
        if not isinstance(move, tuple) or len(move) != 2:
            raise InputError(f"the {noun} must have pairs of nodes as their keys, not {quote(move)}")
    ends = np.array([tour.number(node) for move in paced(amounts) for node in move], dtype=np.int64).reshape(
        -1, 2
    )
    numbers: list[float] = [0] * len(tour.moves)
    # A move's own entry is written last, and so wins over that of its reverse.
    for tails, heads in (ends.T,) if tour.problem.directed else (ends.T[::-1], ends.T):
        for place, (move, amount) in paced(
            zip(tour.arcs.places(tails, heads).tolist(), amounts.items(), strict=True)
        ):
            if place >= 0:
                numbers[place] = _number(amount, *move)
    return numbers


def _number(amount: Any, u: Any, v: Any) -> float:
    if type(amount) is int or isinstance(amount, Integral | np.bool_):
        return int(amount)
    if isinstance(amount, Real) and math.isfinite(amount):
        return float(amount)
    raise InputError(
        f"the move from {quote(u)} to {quote(v)} has {quote(amount)}, which is not a finite number"
    )
