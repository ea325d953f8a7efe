"""Tours as one circuit constraint.

Each move of the graph is an arc that the tour takes or not. The arcs taken form a single circuit through
every node. An open tour's circuit also passes through a depot, which it leaves for its first node and
comes back to from its last.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from ortools.sat.python.cp_model import IntVar

from cpknight.boards import Node
from cpknight.boards.places import own_node
from cpknight.boards.symmetry import Symmetry
from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.options import Options
from cpknight.cpsat.builder import ProblemModel
from cpknight.graphs.adjacency import Ints
from cpknight.tours.problem import TourProblem
from cpknight.tours.solution import Tour

DEPOT = object()


class CircuitModel(ProblemModel[TourProblem]):
    """A knight's tour, a Hamiltonian cycle or path, or a longest one, open to rules of one's own.

    >>> from cpknight import KnightTour
    >>> model = CircuitModel(KnightTour(5, start="a1"))
    >>> _ = model.cp.add(model.position("c3") == 24)
    >>> model.solve().solution.nodes[-1]
    (2, 2)
    """

    _problem_type = TourProblem
    _serves = "a tour problem, such as KnightTour(8) or HamiltonianCycle(graph)"

    def _build(self, options: Options) -> None:
        problem, cp = self.problem, self.cp
        self._check_size(len(problem.network.adjacency.heads) + 2 * problem.size)
        graph = self._graph = problem.graph
        self._edges: dict[frozenset[Node], IntVar] = {}
        self._positions: dict[Node, IntVar] = {}
        self._has_direction = problem.directed

        moves = [(u, v) for u in paced(graph) for v in graph[u]]
        if not problem.closed:
            moves += [(DEPOT, node) for node in (graph if problem.start is None else [problem.start])]
            moves += [(node, DEPOT) for node in (graph if problem.end is None else [problem.end])]
        self._arcs: dict[tuple[Any, Any], IntVar] = {move: cp.new_bool_var("") for move in paced(moves)}
        self._visits = {node: self._true if problem.visits_all else cp.new_bool_var("") for node in graph}

        self._form_one_circuit()
        self._keep_to_the_ends()
        for u, v in problem.required:
            cp.add(self._times_used(u, v) == 1)
        self._set_objective()

    def _form_one_circuit(self) -> None:
        numbers = {node: number for number, node in enumerate([*self._graph, DEPOT])}
        arcs = [(numbers[u], numbers[v], taken) for (u, v), taken in paced(self._arcs.items())]
        # A node's loop is taken when the tour skips it. Without one, a node with no moves would be ignored.
        loops = [(numbers[node], numbers[node], ~visited) for node, visited in self._visits.items()]
        self.cp.add_circuit([*arcs, *loops])

    def _keep_to_the_ends(self) -> None:
        problem = self.problem
        if problem.start is not None:
            self.cp.add(self._visits[problem.start] == 1)
        if problem.closed:
            # There and back along one edge is no cycle.
            self.cp.add(sum(self._visits.values()) >= problem.shortest_cycle)
            if problem.start is not None and problem.end is not None:
                self.cp.add(self._arc(problem.end, problem.start) == 1)

    def _set_objective(self) -> None:
        problem = self.problem
        if not problem.visits_all:
            visits, offset = list(self._visits.values()), 0 if problem.closed else -1
            self._optimise(visits, [1] * len(visits), terms_used=problem.size, offset=offset)
        elif problem.weight is not None:
            moves = [move for move in paced(self._arcs) if DEPOT not in move]
            weights = [self._graph[u][v][problem.weight] for u, v in paced(moves)]
            self._optimise([self._arcs[move] for move in moves], weights, terms_used=problem.size)

    def edge(self, u: Any, v: Any) -> IntVar:
        """True if the tour moves between `u` and `v`; in a directed graph, from `u` to `v`."""
        u, v = self._node(u), self._node(v)
        if self.problem.directed or (u, v) not in self._arcs:
            return self._shown(self._arc(u, v))
        if (pair := frozenset((u, v))) not in self._edges:
            with self._own_rules():
                self._edges[pair] = self.cp.new_bool_var(f"edge {u} {v}")
                self.cp.add(self._edges[pair] == self._times_used(u, v))
        return self._shown(self._edges[pair])

    def arc(self, u: Any, v: Any) -> IntVar:
        """True if the tour moves from `u` to `v`. From now on its two directions are different solutions."""
        arc = self._arc(self._node(u), self._node(v))
        self._has_direction = True
        return self._shown(arc)

    def visits(self, node: Any) -> IntVar:
        """True if the tour visits `node`, as all but a longest path or cycle must."""
        return self._shown(self._visits[self._node(node)])

    def position(self, node: Any) -> IntVar:
        """How many moves come before `node`: 0 at the start, and -1 if it is not visited.

        From now on a tour's two directions are different solutions.
        """
        node = self._node(node)
        if self.problem.closed and self.problem.start is None:
            raise InputError("positions on a closed tour count from its start, so give the problem a start")
        if not self._positions:
            with self._own_rules():
                self._number_the_steps(self.problem.start if self.problem.closed else DEPOT)
        self._has_direction = True
        return self._shown(self._positions[node])

    def _number_the_steps(self, origin: Any) -> None:
        cp, positions = self.cp, self._positions
        for node, visited in paced(self._visits.items()):
            positions[node] = cp.new_int_var(-1, self.problem.size - 1, f"position {node}")
            cp.add(positions[node] >= 0).only_enforce_if(visited)
            cp.add(positions[node] == -1).only_enforce_if(~visited)
        if origin is not DEPOT:
            cp.add(positions[origin] == 0)
        for (u, v), taken in paced(self._arcs.items()):
            if v != origin:
                cp.add(positions[v] == (0 if u is DEPOT else positions[u] + 1)).only_enforce_if(taken)

    def _node(self, node: Any) -> Any:
        return own_node(self.problem.place, node)

    def _arc(self, u: Any, v: Any) -> IntVar:
        return self._arcs.get((u, v), self._false)

    def _times_used(self, u: Any, v: Any) -> Any:
        return self._arc(u, v) if self.problem.directed else self._arc(u, v) + self._arc(v, u)

    def _identity(self) -> list[Any]:
        if self._has_direction:
            return list(self._arcs.values())
        return [*(self._times_used(u, v) for u, v in self._graph.edges), *self._visits.values()]

    def _identity_of(self, solution: Tour, symmetry: Symmetry | None = None) -> Hashable:
        if not self._has_direction:
            return super()._identity_of(solution, symmetry)
        nodes = solution.nodes if symmetry is None else [symmetry(node) for node in solution.nodes]
        return frozenset(Tour(nodes, solution.closed).moves()) or tuple(nodes)

    def _solution(self, values: Ints) -> Tour:
        taken = values.tolist()
        following = {u: v for (u, v), arc in self._arcs.items() if taken[arc.index]}
        origin = next(iter(following)) if self.problem.closed else DEPOT
        nodes = [origin]
        while following[nodes[-1]] != origin and len(nodes) < len(following):
            nodes.append(following[nodes[-1]])
        return self.problem.tour_through(self.problem.network.indices([n for n in nodes if n is not DEPOT]))

    def _hints_from(self, solution: Tour) -> list[tuple[Any, int]]:
        problem = self.problem
        is_whole = len(solution.nodes) == problem.size or not problem.visits_all
        if is_whole and solution.nodes:
            # The same tour may have been written backwards, or from another of its nodes.
            solution = problem.tour_through(problem.network.indices(solution.nodes))
        nodes = solution.nodes if problem.closed else (DEPOT, *solution.nodes)
        moves = set(Tour(nodes, closed=is_whole).moves())
        if not is_whole:
            return [(arc, 1) for move, arc in self._arcs.items() if move in moves]
        steps = {node: step for step, node in enumerate(solution.nodes)}
        pairs = set(map(frozenset, moves))
        return [
            *((arc, move in moves) for move, arc in self._arcs.items()),
            *((edge, pair in pairs) for pair, edge in self._edges.items()),
            *((visited, node in steps) for node, visited in self._visits.items() if not problem.visits_all),
            *((position, steps.get(node, -1)) for node, position in self._positions.items()),
        ]
