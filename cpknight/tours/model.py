"""Tours as one circuit constraint.

Each move of the graph is an arc that the tour takes or not. The arcs taken form a single circuit through
every node that is visited. An open tour's circuit also passes through a depot, which it leaves for its first
node and comes back to from its last.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from ortools.sat.python.cp_model import IntVar, LinearExpr

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.cpsat.parts import Origin, Part
from cpknight.hamilton.circuit import add_circuit
from cpknight.tours.builder import TourBuilder

_EDGES = Part(Origin.STATEMENT, "the tour makes this move, in either direction")


class CircuitModel(TourBuilder):
    """A knight's tour, or any other path or cycle, open to rules of one's own.

    >>> from cpknight import KnightTour
    >>> model = CircuitModel(KnightTour(5, start="a1"))
    >>> _ = model.cp.add(model.position("c3") == 24)
    >>> model.solve().solution.nodes[-1]
    (2, 2)
    """

    def _state(self) -> None:
        self._prepare()
        problem, cp, names = self.problem, self.cp, self._names

        with self._part("the tour makes this move"):
            self._arcs = {(u, v): cp.new_bool_var(f"{names[u]}>{names[v]}") for u, v in self._moves()}

        with self._part("the tour starts or ends here"):
            self._arcs |= {(u, v): cp.new_bool_var(f"{names[u]}>{names[v]}") for u, v in self._depot_moves()}

        with self._part(f"the tour visits this {problem.node_word}"):
            self._visits = [
                self._true if problem.visits_all else cp.new_bool_var(f"visits {name}") for name in names[:-1]
            ]

        self._form_one_circuit()
        self._keep_to_the_ends()
        self._keep_the_rules()
        self._set_objective()

    def _depot_moves(self) -> list[tuple[int, int]]:
        if self.problem.closed:
            return []
        starts, ends = (
            range(self.problem.size) if end is None else [end] for end in self.problem.numbered_ends
        )
        return [*((self._depot, node) for node in starts), *((node, self._depot) for node in ends)]

    def _form_one_circuit(self) -> None:
        with self._part(f"the moves form one tour, through each {self.problem.node_word} visited"):
            add_circuit(
                self.cp, ((u, v, taken) for (u, v), taken in self._arcs.items()), enumerate(self._visits)
            )

    def _keep_to_the_ends(self) -> None:
        problem = self.problem
        if problem.closed and (not problem.visits_all or problem.size < problem.shortest_cycle):
            with self._part("there and back along one edge is no cycle"):
                self.cp.add(LinearExpr.sum(self._visits) >= problem.shortest_cycle)
        if problem.closed and problem.first is not None and problem.end is not None:
            with self._part("the tour comes back to its start from its end"):
                self.cp.add(self._arc(self._number(problem.end), self._number(problem.first)) == 1)

    def _keep_the_rules(self) -> None:
        problem, cp = self.problem, self.cp

        with self._keyword(f"the tour visits each given {problem.node_word}"):
            for node in () if problem.visits_all else [problem.start, *problem.through]:
                if node is not None:
                    cp.add(self._visits[self._number(node)] == 1)

        # A forbidden move needs no constraint, as it has no variable.
        with self._keyword("the tour makes each required move"):
            for u, v in problem.numbered(problem.required).tolist():
                cp.add(self._edge(u, v) == 1)

        with self._keyword("each clue is reached at its step"):
            for node, step in problem.clues.items():
                cp.add(self._position(self._number(node)) == step - 1)

        with self._keyword(f"the given {problem.node_word}s come in their order"):
            for earlier, later in pairwise(map(self._number, problem.order)):
                cp.add(self._position(earlier) < self._position(later))

        if problem.symmetry:
            turned = problem.turned.tolist()
            with self._keyword(
                f"the tour makes a move exactly when it makes its image after a {problem.symmetry}"
            ):
                for u, v in (move for move in self._moves() if problem.directed or move[0] < move[1]):
                    cp.add(self._edge(u, v) == self._edge(turned[u], turned[v]))

    def _set_objective(self) -> None:
        problem = self.problem
        if problem.weight is not None:
            moves = list(self._moves())
            weights = problem.weights((self._nodes[u], self._nodes[v]) for u, v in paced(moves))
            self._optimise(
                "the weight of the moves",
                [self._arcs[move] for move in moves],
                weights,
                terms_used=problem.size,
            )
        elif problem.is_longest:
            ones, offset = [1] * problem.size, 0 if problem.closed else -1
            self._optimise("the number of moves", self._visits, ones, terms_used=problem.size, offset=offset)

    def edge(self, u: Any, v: Any) -> IntVar:
        """True if the tour moves between `u` and `v`; in a directed graph, from `u` to `v`."""
        return self._shown(self._edge(self._number(u), self._number(v)), is_boolean=True)

    def arc(self, u: Any, v: Any) -> IntVar:
        """True if the tour moves from `u` to `v`. From now on its two directions are different solutions."""
        arc = self._arc(self._number(u), self._number(v))
        self._has_direction = not self.problem.directed
        return self._shown(arc)

    def visits(self, node: Any) -> IntVar:
        """True if the tour visits `node`, as a knight's tour or a Hamiltonian one always does."""
        return self._shown(self._visits[self._number(node)])

    def position(self, node: Any) -> IntVar:
        """How many moves come before `node`: 0 at the start, and -1 if it is not visited.

        From now on a tour's two directions are different solutions.
        """
        number = self._number(node)
        if self.problem.closed and self.problem.first is None:
            raise InputError("positions on a closed tour count from its start, so give the problem a start")
        self._has_direction = not self.problem.directed
        return self._shown(self._position(number))

    def _edge(self, u: int, v: int) -> IntVar:
        if self.problem.directed or (u, v) not in self._arcs:
            return self._arc(u, v)
        if (pair := (u, v) if u < v else (v, u)) not in self._edges:
            edge = self._edges[pair] = self.cp.new_bool_var(f"{self._names[u]}-{self._names[v]}")
            definition = self.cp.add(edge == self._arcs[u, v] + self._arcs[v, u])
            self._parts.note(_EDGES, edge.index, definition.index)
        return self._edges[pair]

    def _position(self, node: int) -> IntVar:
        if not self._positions:
            self._number_the_steps(self._number(self.problem.first) if self.problem.closed else self._depot)
        if (
            node not in self._tied
            and not self.problem.directed
            and self.problem.network.adjacency.colours is not None
        ):
            self._tie_to_its_colour(node)
        return self._positions[node]

    def _number_the_steps(self, origin: int) -> None:
        cp, positions = self.cp, self._positions
        with self._part("how many moves come first, or -1 if the tour stays away"):
            for node, name in paced(enumerate(self._names[:-1])):
                positions[node] = cp.new_int_var(-1, self.problem.size - 1, f"position {name}")
        with self._part("each move leads to the next position"):
            for node, visited in paced(enumerate(self._visits)):
                cp.add(positions[node] >= 0).only_enforce_if(visited)
                cp.add(positions[node] == -1).only_enforce_if(~visited)
            if origin != self._depot:
                cp.add(positions[origin] == 0)
            for (u, v), taken in paced(self._arcs.items()):
                if v not in (origin, self._depot):
                    cp.add(positions[v] == (0 if u == self._depot else positions[u] + 1)).only_enforce_if(
                        taken
                    )

    def _tie_to_its_colour(self, node: int) -> None:
        """The constraints imply this already, but CP-SAT can search for hours without seeing it."""
        cp, colours = self.cp, self.problem.network.adjacency.colours
        assert colours is not None
        with self._part("a position is even on the start's colour, and odd on the other"):
            if None not in self._tied:
                self._tied[None] = cp.new_bool_var("start's colour")
                if self.problem.closed:
                    cp.add(self._tied[None] == int(colours[self._number(self.problem.first)]))
                else:
                    starts = [self._arc(self._depot, other) for other in colours.nonzero()[0].tolist()]
                    cp.add(self._tied[None] == LinearExpr.sum(starts))
            half = self._tied[node] = cp.new_int_var(
                0, self.problem.size // 2, f"half position {self._names[node]}"
            )
            is_odd = 1 - self._tied[None] if colours[node] else self._tied[None]
            cp.add(self._positions[node] == 2 * half + is_odd).only_enforce_if(self._visits[node])
