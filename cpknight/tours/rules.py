"""The kinds of rule of a tour. A keyword and a constraint that say the same become the same rule."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from cpknight.graphs.adjacency import Bools, Ints

if TYPE_CHECKING:
    from cpknight.cpsat.constraints import Constraint

Arc: TypeAlias = tuple[int, int]


class Route:
    """A tour as rules see it. `order` has its nodes, by their numbers, of which the graph has `size`."""

    def __init__(self, order: Ints, size: int, *, closed: bool, directed: bool) -> None:
        self.order, self._size, self._closed, self._directed = order, size, closed, directed

    @cached_property
    def steps(self) -> list[int]:
        """How many moves come before each node, or -1 if it is not visited."""
        steps = np.full(self._size, -1)
        steps[self.order] = np.arange(len(self.order))
        return list(steps.tolist())

    @cached_property
    def following(self) -> list[int]:
        """The node after each, or -1 if there is none."""
        following = np.full(self._size, -1)
        following[self.order[:-1]] = self.order[1:]
        if self._closed:
            following[self.order[-1]] = self.order[0]
        return list(following.tolist())

    def makes(self, u: int, v: int) -> bool:
        """Whether it moves from `u` to `v` or, in an undirected graph, the other way."""
        return self.following[u] == v or (not self._directed and self.following[v] == u)

    def makes_each(self, moves: Ints) -> Bools:
        following, (tails, heads) = np.array(self.following), moves.T
        return np.asarray((following[tails] == heads) | ((following[heads] == tails) & (not self._directed)))


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    name: str | None  # The user's for it, if it has one.

    @abstractmethod
    def holds(self, tour: Route) -> bool: ...


@dataclass(frozen=True, eq=False)
class Required(Rule):
    move: Arc

    def holds(self, tour: Route) -> bool:
        return tour.makes(*self.move)


@dataclass(frozen=True, eq=False)
class Forbidden(Rule):
    move: Arc

    def holds(self, tour: Route) -> bool:
        return not tour.makes(*self.move)


@dataclass(frozen=True, eq=False)
class Through(Rule):
    """A tour that may leave nodes out visits this one."""

    node: int

    def holds(self, tour: Route) -> bool:
        return tour.steps[self.node] >= 0


class BoundedSum(NamedTuple):
    """The steps of some nodes, each times its factor, add up to between `low` and `high`."""

    factors: Mapping[int, int]
    low: float
    high: float


class StepRule(Rule):
    """A rule about when nodes are visited, which tells a tour's two directions apart."""

    @property
    @abstractmethod
    def sum(self) -> BoundedSum: ...

    def holds(self, tour: Route) -> bool:
        factors, low, high = self.sum
        return low <= sum(factor * tour.steps[node] for node, factor in factors.items()) <= high


@dataclass(frozen=True, eq=False)
class AtStep(StepRule):
    node: int
    step: int  # From 0.

    @property
    def sum(self) -> BoundedSum:
        return BoundedSum({self.node: 1}, self.step, self.step)


@dataclass(frozen=True, eq=False)
class Before(StepRule):
    earlier: int
    later: int

    @property
    def sum(self) -> BoundedSum:
        return BoundedSum({self.earlier: -1, self.later: 1}, 1, math.inf)


@dataclass(frozen=True, eq=False)
class StepSum(StepRule):
    bounded: BoundedSum

    @property
    def sum(self) -> BoundedSum:
        return self.bounded


@dataclass(frozen=True, eq=False)
class Invariant(Rule):
    """With each of its moves, the tour makes that move's image under a turn."""

    turn: str  # Such as "half-turn".
    image: Ints  # Of each node.
    # Whether the image of every move is known to be a move too, which takes seconds to see on a large graph.
    is_automorphism: bool = False

    def holds(self, tour: Route) -> bool:
        image = self.image.tolist()
        return all(tour.makes(image[u], image[v]) for u, v in enumerate(tour.following) if v >= 0)


class MoveSum(NamedTuple):
    """The amounts of the moves that a tour makes add up to a number in one of the `intervals`."""

    moves: Ints  # A row of two nodes for each.
    amounts: Ints
    intervals: Sequence[tuple[int, int]]

    def allows(self, total: int) -> bool:
        return any(low <= total <= high for low, high in self.intervals)


@dataclass(frozen=True, eq=False)
class Cardinality(Rule):
    """Count the moves in `made` that the tour makes, and those in `avoided` that it does not.

    The count lies in one of the `intervals`, which include their ends.
    """

    made: Sequence[Arc]
    avoided: Sequence[Arc]
    intervals: Sequence[tuple[int, int]]

    @property
    def sum(self) -> MoveSum:
        moves, shift = np.array([*self.made, *self.avoided], dtype=np.int64).reshape(-1, 2), len(self.avoided)
        intervals = [(low - shift, high - shift) for low, high in self.intervals]
        return MoveSum(moves, np.repeat([1, -1], [len(self.made), shift]), intervals)

    def holds(self, tour: Route) -> bool:
        count = sum(tour.makes(*move) for move in self.made) + sum(
            not tour.makes(*move) for move in self.avoided
        )
        return any(low <= count <= high for low, high in self.intervals)


@dataclass(frozen=True, eq=False)
class Opaque(Rule):
    """A constraint that only the model can judge, as it has variables that a tour does not show."""

    constraint: Constraint | None = None  # None if it could not even be read.

    def holds(self, tour: Route) -> bool:
        """Always true here. `TaskSearch.check_with_model` judges it, for every answer."""
        return True


@dataclass(frozen=True, eq=False)
class Budget(Opaque):
    """A weighted sum over moves. Most engines take it as opaque, but a tour shows whether it holds."""

    sum: MoveSum = field(kw_only=True)

    def holds(self, tour: Route) -> bool:
        return self.sum.allows(int(self.sum.amounts[tour.makes_each(self.sum.moves)].sum()))


MOVE_RULES = (Required, Forbidden)
