"""The model of a tour.

Each move of the graph is an arc that the tour takes or not. The arcs taken form a single circuit through
every node that is visited, which each of the `formulations` says in its own way. An open tour's circuit
also passes through a depot, which it leaves for its first node and comes back to from its last.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import IntVar, LinearExpr

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.validation import flag
from cpknight.cpsat import bulk
from cpknight.graphs.adjacency import Ints
from cpknight.modelling.builder import Builder
from cpknight.tours.amounts import Amounts, MoveAmounts
from cpknight.tours.base import TourProblem
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.rules import AtStep, Before, Required
from cpknight.tours.steps import add_up_along_the_tour, positions_of

LONGEST_WAIT = 2**40  # CP-SAT needs some limit, and the sums of a model must keep within 64 bits.


class CircuitModel(Builder[TourProblem, TourEncoding]):
    """A knight's tour, or any other path or cycle, open to rules of one's own.

    >>> from cpknight import KnightTour
    >>> model = CircuitModel(KnightTour(5, start="a1"))
    >>> _ = model.cp.add(model.position("c3") == 24)
    >>> model.solve().solution.nodes[-1]
    (2, 2)
    """

    _encoding_type = TourEncoding

    def _state(self) -> None:
        cp, tour, circuit, names = self.cp, self._encoding, self.problem.as_circuit, self._encoding.names

        with self._part("the tour makes this move"):
            moves = self._new_arcs(tour.moves)

        with self._part("the tour starts or ends here"):
            tour.arc_indices = np.append(moves, self._new_arcs(circuit.depot().arcs()))

        with self._part(f"the tour visits this {self.problem.node_word}"):
            tour.visits = [
                tour.true if circuit.visits_all else cp.new_bool_var(f"visits {name}") for name in names[:-1]
            ]

        self._passes: dict[tuple[int, int, int], IntVar] = {}
        self._arrivals: list[tuple[MoveAmounts, bool, list[IntVar]]] = []
        tour.formulate(self.formulation)
        self._keep_to_the_ends()
        self._keep_the_rules()
        self._set_objective()

    def _new_arcs(self, arcs: Ints) -> Ints:
        names = list(map(bulk.escaped, paced(self._encoding.names)))
        return bulk.new_booleans(
            self.cp, (f"{names[u]}>{names[v]}" for u, v in zip(arcs[:, 0].data, arcs[:, 1].data, strict=True))
        )

    def _keep_to_the_ends(self) -> None:
        tour, circuit = self._encoding, self.problem.as_circuit
        if circuit.closed and (not circuit.visits_all or circuit.size < circuit.shortest_cycle):
            with self._part("there and back along one edge is no cycle"):
                self.cp.add(LinearExpr.sum(tour.visits) >= circuit.shortest_cycle)
        if circuit.closed and circuit.first is not None and circuit.end is not None:
            with self._part("the tour comes back to its start from its end"):
                self.cp.add(tour.arc(circuit.end, circuit.first) == 1)

    def _keep_the_rules(self) -> None:
        cp, tour, circuit, word = self.cp, self._encoding, self.problem.as_circuit, self.problem.node_word

        with self._keyword(f"the tour visits each given {word}"):
            for node in () if circuit.visits_all else circuit.must_visit:
                cp.add(tour.visits[node] == 1)

        # A forbidden move needs no constraint, as it has no variable.
        with self._keyword("the tour makes each required move"):
            for required in circuit.rules_of(Required):
                cp.add(tour.edge(*required.move) == 1)

        with self._keyword("each clue is reached at its step"):
            for clue in circuit.rules_of(AtStep):
                cp.add(self._position(clue.node) == clue.step)

        with self._keyword(f"the given {word}s come in their order"):
            for pair in circuit.rules_of(Before):
                cp.add(self._position(pair.earlier) < self._position(pair.later))

        if (symmetry := circuit.invariant) is not None:
            image = symmetry.image.tolist()
            with self._keyword(
                f"the tour makes a move exactly when it makes its image after a {symmetry.turn}"
            ):
                for u, v in (move for move in tour.each_move() if circuit.directed or move[0] < move[1]):
                    cp.add(tour.edge(u, v) == tour.edge(image[u], image[v]))

    def _set_objective(self) -> None:
        problem, tour = self.problem, self._encoding
        if problem.weight is not None:
            self._optimise(
                "the weight of the moves",
                tour.arc_indices[: len(tour.moves)],
                problem.weights_between(*tour.moves.T),
                terms_used=problem.size - (not problem.closed),
                is_always_so_many=problem.visits_all,
            )
        elif problem.is_longest:
            visits, offset = [visited.index for visited in tour.visits], 0 if problem.closed else -1
            self._optimise(
                "the number of moves", visits, [1] * len(visits), terms_used=problem.size, offset=offset
            )

    def edge(self, u: Any, v: Any) -> IntVar:
        """True if the tour moves between `u` and `v`; in a directed graph, from `u` to `v`."""
        tour = self._encoding
        return tour.edge(tour.number(u), tour.number(v))

    def arc(self, u: Any, v: Any) -> IntVar:
        """True if the tour moves from `u` to `v`. From now on its two directions are different solutions."""
        tour = self._encoding
        arc = tour.arc(tour.number(u), tour.number(v))
        tour.has_direction = not self.problem.directed
        return arc

    def visits(self, node: Any) -> IntVar:
        """True if the tour visits `node`, as a knight's tour or a Hamiltonian one always does."""
        return self._encoding.visits[self._encoding.number(node)]

    def position(self, node: Any) -> IntVar:
        """How many moves come before `node`: 0 at the start, and -1 if it is not visited.

        From now on a tour's two directions are different solutions.
        """
        number = self._encoding.number(node)
        self._count_from_the_start("positions")
        return self._position(number)

    def passes(self, u: Any, v: Any, w: Any) -> IntVar:
        """True if the tour goes through `v` between `u` and `w`; in a directed graph, from `u` to `w`."""
        cp, tour = self.cp, self._encoding
        before, node, after = map(tour.number, (u, v, w))
        if not self.problem.directed:
            before, after = sorted((before, after))
        if (before, node, after) not in self._passes:
            first, second = tour.edge(before, node), tour.edge(node, after)
            if first is second or first is tour.false or second is tour.false:
                return tour.false
            with self._definition("the tour passes through the middle one of these"):
                name = "-".join([tour.names[each] for each in (before, node, after)])
                passes = self._passes[before, node, after] = cp.new_bool_var(name)
                bulk.add_conjunction(cp, passes.index, [first.index, second.index])
        return self._passes[before, node, after]

    @cached_property
    def cost(self) -> IntVar:
        """The total weight of the tour's moves. The weights must be whole numbers."""
        amounts = MoveAmounts.of_the_problem(self._encoding)
        return self._total(amounts.whole("model.cost", "weights"), "cost")

    def total(self, weights: Amounts) -> LinearExpr:
        """The sum of `weights` over the tour's moves: a function of `(u, v)`, or a mapping from moves.

        A move that the mapping lacks counts as 0, or in an undirected graph as its reverse. If a move and its
        reverse differ, a tour's two directions are from now on different solutions.
        """
        tour, amounts = self._encoding, MoveAmounts.given(self._encoding, weights, "weights")
        tour.has_direction |= amounts.has_direction
        if amounts.are_whole:
            return self._total(amounts.whole("model.total", "weights"), "total")
        arcs = [IntVar(self.cp.proto, index) for index in tour.arc_indices[: len(tour.moves)].tolist()]
        return LinearExpr.weighted_sum(arcs, amounts.numbers)

    def arrival(self, node: Any, times: Amounts, *, wait: bool = False) -> IntVar:
        """The running total of `times` at `node`: 0 at the start, and if it is not visited.

        The `times` are whole numbers, given as for `total`. With `wait` the tour may pause anywhere, so each
        arrival is at least that long after the last. A tour's two directions are now different solutions.
        """
        number, wait = self._encoding.number(node), flag(wait, "wait")
        known = [(amounts, arrivals) for amounts, waits, arrivals in self._arrivals if waits == wait]
        for amounts, arrivals in known:
            if amounts.seem_to_be(times, number):
                return arrivals[number]
        given = MoveAmounts.given(self._encoding, times, "times")
        for amounts, arrivals in known:
            if amounts.numbers == given.numbers:
                return arrivals[number]
        gaps = given.whole("model.arrival", "times")
        self._count_from_the_start("arrivals")
        least, most = self._range_of(gaps)
        with self._definition("the running total on arrival"):
            names = self._encoding.names[:-1]
            arrivals = [
                self.cp.new_int_var(least, most + wait * LONGEST_WAIT, f"arrival {name}") for name in names
            ]
        with self._definition("each move adds its time to the running total"):
            add_up_along_the_tour(self._encoding, arrivals, gaps, away=0, at_least=wait)
        self._arrivals.append((given, wait, arrivals))
        return arrivals[number]

    def _count_from_the_start(self, what: str) -> None:
        if self.problem.closed and self.problem.first is None:
            raise InputError(f"{what} on a closed tour count from its start, so give the problem a start")
        self._encoding.has_direction = not self.problem.directed

    def _total(self, amounts: Ints, name: str) -> IntVar:
        counted = np.flatnonzero(amounts)
        with self._definition("a sum over the moves made"):
            total = self.cp.new_int_var(*self._range_of(amounts), name)
            indices = np.append(self._encoding.arc_indices[counted], total.index)
            bulk.add_linear(self.cp, indices, np.append(amounts[counted], -1), 0, 0)
        return total

    def _range_of(self, amounts: Ints) -> tuple[int, int]:
        """Of their sum over any part of a tour, which leaves each node once at most."""
        least, most = np.zeros((2, self.problem.size), dtype=np.int64)
        np.minimum.at(least, self._encoding.moves[:, 0], amounts)
        np.maximum.at(most, self._encoding.moves[:, 0], amounts)
        return int(least.sum()), int(most.sum())

    def _position(self, node: int) -> IntVar:
        positions_of(self._encoding)
        if node not in self._encoding.halves and self.problem.as_circuit.colours is not None:
            self._tie_to_its_colour(node)
        return self._encoding.positions[node]

    def _tie_to_its_colour(self, node: int) -> None:
        """The constraints imply this already, but CP-SAT can search for hours without seeing it."""
        cp, tour, circuit = self.cp, self._encoding, self.problem.as_circuit
        colours = circuit.colours
        assert colours is not None
        with self._part("a position is even on the start's colour, and odd on the other"):
            if tour.start_colour is None:
                tour.start_colour = cp.new_bool_var("start's colour")
                if circuit.closed:
                    cp.add(tour.start_colour == int(colours[circuit.first]))
                else:
                    starts = [tour.arc(tour.depot, other) for other in colours.nonzero()[0].tolist()]
                    cp.add(tour.start_colour == LinearExpr.sum(starts))
            half = tour.halves[node] = cp.new_int_var(
                0, circuit.size // 2, f"half position {tour.names[node]}"
            )
            is_odd = 1 - tour.start_colour if colours[node] else tour.start_colour
            cp.add(tour.positions[node] == 2 * half + is_odd).only_enforce_if(tour.visits[node])
