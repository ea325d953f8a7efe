"""Tours as one circuit constraint.

Each move of the graph is an arc that the tour takes or not. The arcs taken form a single circuit through
every node that is visited. An open tour's circuit also passes through a depot, which it leaves for its first
node and comes back to from its last.
"""

from __future__ import annotations

from typing import Any

from ortools.sat.python.cp_model import IntVar, LinearExpr

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.hamilton.circuit_constraint import add_circuit
from cpknight.modelling.builder import Builder
from cpknight.tours.base import TourProblem
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.rules import AtStep, Before, Required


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
            tour.arcs = {(u, v): cp.new_bool_var(f"{names[u]}>{names[v]}") for u, v in tour.moves()}

        with self._part("the tour starts or ends here"):
            for u, v in paced(circuit.depot().arcs().tolist()):
                tour.arcs[u, v] = cp.new_bool_var(f"{names[u]}>{names[v]}")

        with self._part(f"the tour visits this {self.problem.node_word}"):
            tour.visits = [
                tour.true if circuit.visits_all else cp.new_bool_var(f"visits {name}") for name in names[:-1]
            ]

        self._parities: dict[int | None, IntVar] = {}
        self._form_one_circuit()
        self._keep_to_the_ends()
        self._keep_the_rules()
        self._set_objective()

    def _form_one_circuit(self) -> None:
        tour = self._encoding
        with self._part(f"the moves form one tour, through each {self.problem.node_word} visited"):
            add_circuit(
                self.cp, ((u, v, taken) for (u, v), taken in tour.arcs.items()), enumerate(tour.visits)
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
                for u, v in (move for move in tour.moves() if circuit.directed or move[0] < move[1]):
                    cp.add(tour.edge(u, v) == tour.edge(image[u], image[v]))

    def _set_objective(self) -> None:
        problem, tour = self.problem, self._encoding
        if problem.weight is not None:
            moves = list(tour.moves())
            weights = problem.weights((tour.nodes[u], tour.nodes[v]) for u, v in paced(moves))
            arcs = [tour.arcs[move] for move in moves]
            self._optimise(
                "the weight of the moves",
                arcs,
                weights,
                terms_used=problem.size - (not problem.closed),
                is_always_so_many=problem.visits_all,
            )
        elif problem.is_longest:
            ones, offset = [1] * problem.size, 0 if problem.closed else -1
            self._optimise("the number of moves", tour.visits, ones, terms_used=problem.size, offset=offset)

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
        if self.problem.closed and self.problem.first is None:
            raise InputError("positions on a closed tour count from its start, so give the problem a start")
        self._encoding.has_direction = not self.problem.directed
        return self._position(number)

    def _position(self, node: int) -> IntVar:
        if not self._encoding.positions:
            self._number_the_steps()
        if node not in self._parities and self.problem.as_circuit.colours is not None:
            self._tie_to_its_colour(node)
        return self._encoding.positions[node]

    def _number_the_steps(self) -> None:
        cp, tour, positions = self.cp, self._encoding, self._encoding.positions
        origin = (self.problem.as_circuit.first or 0) if self.problem.closed else tour.depot
        with self._part("how many moves come first, or -1 if the tour stays away"):
            for node, name in paced(enumerate(tour.names[:-1])):
                positions[node] = cp.new_int_var(-1, self.problem.size - 1, f"position {name}")
        with self._part("each move leads to the next position"):
            for node, visited in paced(enumerate(tour.visits)):
                cp.add(positions[node] >= 0).only_enforce_if(visited)
                cp.add(positions[node] == -1).only_enforce_if(~visited)
            if origin != tour.depot:
                cp.add(positions[origin] == 0)
            for (u, v), taken in paced(tour.arcs.items()):
                if v not in (origin, tour.depot):
                    cp.add(positions[v] == (0 if u == tour.depot else positions[u] + 1)).only_enforce_if(
                        taken
                    )

    def _tie_to_its_colour(self, node: int) -> None:
        """The constraints imply this already, but CP-SAT can search for hours without seeing it."""
        cp, tour, circuit, parities = self.cp, self._encoding, self.problem.as_circuit, self._parities
        colours = circuit.colours
        assert colours is not None
        with self._part("a position is even on the start's colour, and odd on the other"):
            if None not in parities:
                parities[None] = cp.new_bool_var("start's colour")
                if circuit.closed:
                    cp.add(parities[None] == int(colours[circuit.first]))
                else:
                    starts = [tour.arc(tour.depot, other) for other in colours.nonzero()[0].tolist()]
                    cp.add(parities[None] == LinearExpr.sum(starts))
            half = parities[node] = cp.new_int_var(0, circuit.size // 2, f"half position {tour.names[node]}")
            is_odd = 1 - parities[None] if colours[node] else parities[None]
            cp.add(tour.positions[node] == 2 * half + is_odd).only_enforce_if(tour.visits[node])
