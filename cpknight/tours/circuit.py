"""`Circuit`: what every tour compiles to. It is arrays and numbers, with no board and no labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.graphs.distances import Distances
from cpknight.hamilton.depot import Depot
from cpknight.tours.rules import (
    MOVE_RULES,
    Arc,
    AtStep,
    Budget,
    Cardinality,
    Forbidden,
    Invariant,
    MoveSum,
    Required,
    Route,
    Rule,
    StepRule,
    Through,
)

R = TypeVar("R", bound=Rule)


@dataclass(frozen=True)
class Weights:
    """The objective is a sum over the moves made. Without `costs`, each move counts one."""

    costs: Distances | None  # Negated, if the sum is to be maximised.
    maximise: bool = False


@dataclass(frozen=True)
class UsersObjective:
    """One that only the model can judge. In the whole units that CP-SAT minimises, it may have a floor.

    No tour then costs less than `offset + scale * (the sum of its weights)`, and as a rule each costs that.
    """

    weights: Weights | None = None
    offset: Fraction = Fraction(0)
    scale: Fraction = Fraction(1)


@dataclass(frozen=True, eq=False)
class Circuit:
    """An answer is a tour's nodes in order: from its start, in a direction that keeps the rules."""

    moves: Adjacency | Distances  # Forbidden ones too. Those between many points are listed only on demand.
    directed: bool = False
    closed: bool = True
    start: int | None = None
    end: int | None = None
    visits_all: bool = True
    rules: tuple[Rule, ...] = ()
    objective: Weights | UsersObjective | None = None

    # The graph.

    @property
    def size(self) -> int:
        return len(self.moves)

    @property
    def move_count(self) -> int:
        return self.moves.move_count if isinstance(self.moves, Distances) else len(self.moves.heads)

    @property
    def shortest_cycle(self) -> int:
        return 2 if self.directed else 3

    @cached_property
    def allowed(self) -> Adjacency | Distances:
        """The moves that are not forbidden. Whatever searches these keeps that rule without knowing of it."""
        if not len(pairs := self.forbidden):
            return self.moves
        is_one_way = self.directed or isinstance(self.moves, Distances)
        return self.moves.without(pairs if is_one_way else np.vstack([pairs, pairs[:, ::-1]]))

    @cached_property
    def graph(self) -> Adjacency:
        """The same, listed."""
        return self.allowed.adjacency if isinstance(self.allowed, Distances) else self.allowed

    @property
    def colours(self) -> Bools | None:
        """Two colours by which every tour must alternate, if there are such."""
        return None if self.directed else self.graph.colours

    # The rules.

    def rules_of(self, kind: type[R]) -> list[R]:
        return [rule for rule in self.rules if isinstance(rule, kind)]

    def has(self, *kinds: type) -> bool:
        return any(issubclass(kind, kinds) for kind in self._kinds)

    def has_only(self, *kinds: type) -> bool:
        return all(issubclass(kind, kinds) for kind in self._kinds)

    @cached_property
    def _kinds(self) -> set[type[Rule]]:
        kinds = set(map(type, self.rules))
        return kinds if any(isinstance(rule, AtStep) for rule in self.step_rules) else kinds - {AtStep}

    @cached_property
    def step_rules(self) -> list[StepRule]:
        """But for a rule that only says where the tour starts, which `ends` shows."""
        return [
            rule
            for rule in self.rules
            if isinstance(rule, StepRule)
            and not (isinstance(rule, AtStep) and (rule.node, rule.step) == (self.ends[0], 0))
        ]

    @cached_property
    def first(self) -> int | None:
        """The node at step 0, if that is known."""
        if self.start is not None:
            return self.start
        return next((rule.node for rule in self.rules_of(AtStep) if rule.step == 0), None)

    @cached_property
    def ends(self) -> tuple[int | None, int | None]:
        """Where the tour starts and ends, as far as is known. They differ, unless there is one node."""
        return self.start if self.first == self.end else self.first, self.end

    @cached_property
    def required(self) -> Ints:
        """A row of two nodes for each required move, once."""
        return self._distinct(rule.move for rule in self.rules_of(Required))

    @cached_property
    def forbidden(self) -> Ints:
        return self._distinct(rule.move for rule in self.rules_of(Forbidden))

    @property
    def move_sums(self) -> list[MoveSum]:
        return [rule.sum for rule in self.rules if isinstance(rule, Cardinality | Budget)]

    @property
    def weights(self) -> Weights | None:
        return self.objective.weights if isinstance(self.objective, UsersObjective) else self.objective

    @property
    def invariant(self) -> Invariant | None:
        return next(iter(self.rules_of(Invariant)), None)

    @property
    def must_visit(self) -> list[int]:
        """For a tour that may leave nodes out, those that it may not."""
        through = [rule.node for rule in self.rules_of(Through)]
        return [node for node in (*self.ends, *through) if node is not None]

    def _distinct(self, moves: Iterable[Arc]) -> Ints:
        distinct = {move if self.directed else (min(move), max(move)): move for move in moves}
        return np.array(list(distinct.values()), dtype=np.int64).reshape(-1, 2)

    # Other circuits on the same graph.

    def relaxed(self) -> Circuit:
        """With only its ends and its required and forbidden moves, and no objective."""
        rules = tuple(rule for rule in self.rules if isinstance(rule, MOVE_RULES))
        return self._sharing_the_graph(replace(self, start=self.ends[0], rules=rules, objective=None))

    def with_weights_alone(self) -> Circuit:
        """The relaxation that the engines for cheapest and longest tours take. There must be `weights`."""
        weights = self.weights
        assert weights is not None
        through = tuple(self.rules_of(Through))
        if weights.costs is not None and weights.costs.directed and not self.directed:
            return Circuit(self.graph, True, self.closed, *self.ends, self.visits_all, through, weights)
        relaxed = self.relaxed()
        return self._sharing_the_graph(replace(relaxed, rules=relaxed.rules + through, objective=weights))

    def requiring(self, moves: Iterable[Arc]) -> Circuit:
        return self._sharing_the_graph(
            replace(self, rules=(*self.rules, *(Required(None, move) for move in moves)))
        )

    def with_objective(self, objective: Weights | UsersObjective | None) -> Circuit:
        return self._sharing_the_graph(replace(self, objective=objective))

    def _sharing_the_graph(self, other: Circuit) -> Circuit:
        vars(other)["allowed"] = self.allowed  # A graph keeps what has been worked out about it.
        return other

    # As a cycle.

    def depot(self, length: int = 1, *, by_colour: bool = False) -> Depot:
        """What closes an open tour. `by_colour` leaves out the ends that the two colours rule out."""
        if self.closed:
            return Depot(self.size, 0, *np.empty((2, 0), dtype=np.int64))
        (start, end), nodes = self.ends, np.arange(self.size)
        may_start, may_end = (
            np.full(self.size, True) if given is None else nodes == given for given in self.ends
        )
        if self.visits_all and self.size > 1:
            may_start, may_end = may_start & (nodes != end), may_end & (nodes != start)
        if by_colour and self.visits_all and (colours := self.colours) is not None:
            if self.size % 2:
                first = last = commoner_colour(colours)
            else:
                # One end of each colour. If neither is given, either colour may as well come first.
                first = colours == colours[start or 0] if end is None else colours != colours[end]
                last = ~first
            may_start, may_end = may_start & first, may_end & last
        return Depot(self.size, length, nodes[may_start], nodes[may_end])

    def fixed_moves(self, *, to_depot: bool = False) -> Ints:
        """The required ones, and the one that closes the tour between given ends or those to a depot."""
        start, end = self.ends
        ways = [(end, start)] if self.closed else [(self.size, start), (end, self.size)] * to_depot
        closing = [(u, v) for u, v in ways if u is not None and v is not None]
        return self._distinct([*map(tuple, self.required.tolist()), *closing]) if closing else self.required

    # Its answers.

    def ways(self, order: Sequence[int] | Ints) -> list[Ints]:
        """The directions of a tour that keep its ends, the given one first. A closed one is turned to fit."""
        nodes, (start, end) = np.asarray(order), self.ends
        ways = [nodes] if self.directed else [nodes, nodes[::-1]]
        if self.closed and start is not None:
            ways = [np.roll(way, -int(np.argmax(way == start))) for way in ways]
        elif self.closed and end is not None:
            ways = [np.roll(way, -1 - int(np.argmax(way == end))) for way in ways]
        return [way for way in ways if start in (None, way[0]) and end in (None, way[-1])] or ways[:1]

    def oriented(self, order: Sequence[int] | Ints) -> Ints:
        """The one of its `ways` that breaks fewest rules."""
        ways = self.ways(order)
        if len(ways) == 1 or not self.step_rules:
            return ways[0]
        return min(ways, key=lambda way: self.broken(way, self.step_rules))

    def canonical(self, order: Ints) -> Ints:
        """`oriented`, and the same for the same moves, wherever they begin and whichever way they run."""
        if self.closed:
            order = np.roll(order, -int(order.argmin()))
        if not self.directed and order[int(self.closed)] > order[-1]:
            order = order[::-1] if not self.closed else np.roll(order[::-1], 1)
        return self.oriented(order)

    def broken(self, order: Ints, among: Iterable[Rule] | None = None) -> int:
        """How many rules the tour breaks."""
        tour = self._route(order)
        return sum(not rule.holds(tour) for rule in paced(self.rules if among is None else among))

    def keeps(self, order: Ints, among: Iterable[Rule] | None = None) -> bool:
        tour = self._route(order)
        return all(rule.holds(tour) for rule in paced(self.rules if among is None else among))

    def _route(self, order: Ints) -> Route:
        return Route(order, self.size, closed=self.closed, directed=self.directed)


def commoner_colour(colours: Bools) -> Bools:
    return np.asarray(colours == (2 * np.count_nonzero(colours) > len(colours)))
