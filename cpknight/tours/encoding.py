"""The variables of a `CircuitModel`, and the way between their values and a tour."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cpknight.core.clock import check_time, paced
from cpknight.cpsat.constraints import Values
from cpknight.cpsat.encoding import Hints, Neighbourhoods, ProblemEncoding
from cpknight.cpsat.expressions import Assignment
from cpknight.cpsat.parsed import ParsedModel
from cpknight.cpsat.parts import Origin, Part, Parts
from cpknight.drawing.wording import names
from cpknight.graphs.adjacency import Ints
from cpknight.tours.base import TourProblem
from cpknight.tours.rules import Arc
from cpknight.tours.solution import Tour

NAMES_AT_A_TIME = 20_000
MOST_NEIGHBOURS = 12  # That a window takes in from one node.

_EDGES = Part(Origin.STATEMENT, "the tour makes this move, in either direction")


class Meanings(NamedTuple):
    """What each variable stands for, by its index."""

    arcs: dict[int, Arc]
    moves: dict[int, Arc]  # The edges or, in a directed graph, the arcs.
    visits: dict[int, int]
    positions: dict[int, int]


class TourEncoding(ProblemEncoding[Ints]):
    """Nodes are known by their numbers. The depot of an open tour has the number after the last."""

    problem_type = TourProblem
    serves = "a tour problem, such as KnightTour(8) or HamiltonianCycle(graph)"

    problem: TourProblem

    def __init__(self, cp: CpModel, parts: Parts, problem: TourProblem) -> None:
        super().__init__(cp, parts, problem)
        self.check_size(problem.as_circuit.move_count + 2 * problem.size)
        self.depot = problem.size
        self.arcs: dict[Arc, IntVar] = {}
        self.edges: dict[Arc, IntVar] = {}  # With the smaller node first.
        self.visits: list[IntVar] = []
        self.positions: dict[int, IntVar] = {}
        self.nodes: list[Any] = []
        self.names: list[str] = []
        for first in range(0, problem.size, NAMES_AT_A_TIME):
            check_time()
            self.nodes += problem.all_moves.labels(
                np.arange(first, min(first + NAMES_AT_A_TIME, problem.size))
            )
            self.names += names(problem.board, self.nodes[first:])
        self.names.append("depot")

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {node: number for number, node in enumerate(self.nodes)}

    def number(self, node: Any) -> int:
        try:
            return self._numbers[node]
        except (KeyError, TypeError):
            return self._numbers[self.problem.own_node(node)]

    def moves(self) -> Iterator[Arc]:
        graph = self.problem.as_circuit.graph
        return paced(zip(graph.tails.data, graph.heads.data, strict=True))

    def arc(self, u: int, v: int) -> IntVar:
        return self.arcs.get((u, v), self.false)

    def edge(self, u: int, v: int) -> IntVar:
        """It is made on first use."""
        if self.problem.directed or (u, v) not in self.arcs:
            return self.arc(u, v)
        if (pair := (u, v) if u < v else (v, u)) not in self.edges:
            edge = self.edges[pair] = self.cp.new_bool_var(f"{self.names[u]}-{self.names[v]}")
            definition = self.cp.add(edge == self.arcs[u, v] + self.arcs[v, u])
            self.parts.note(_EDGES, edge.index, definition.index)
        return self.edges[pair]

    def meanings(self) -> Meanings:
        arcs, edges = (
            {variable.index: move for move, variable in each.items()} for each in (self.arcs, self.edges)
        )
        visits = (
            {} if self.problem.visits_all else {each.index: node for node, each in enumerate(self.visits)}
        )
        positions = {variable.index: node for node, variable in self.positions.items()}
        return Meanings(arcs, arcs if self.problem.directed else edges, visits, positions)

    def variables(self) -> Collection[int]:
        return dict.fromkeys(variable.index for variable in (*self._booleans(), *self.positions.values()))

    def _booleans(self) -> list[IntVar]:
        return [*self.edges.values(), *self.arcs.values(), *([] if self.problem.visits_all else self.visits)]

    # Between tours and values.

    def decode(self, values: Assignment) -> Ints:
        taken, closed = np.asarray(values).tolist(), self.problem.closed
        following = {u: v for (u, v), arc in self.arcs.items() if taken[arc.index]}
        order = [next(iter(following)) if closed else self.depot]
        while following[order[-1]] != order[0] and len(order) < len(following):
            order.append(following[order[-1]])
        return self.problem.as_circuit.oriented(order if closed else order[1:])

    def hints(self, answer: Ints) -> Hints:
        problem, order = self.problem, answer.tolist()
        if not order or (len(order) < problem.size and problem.visits_all):
            moves = Tour(order if problem.closed else [self.depot, *order]).moves()
            return [(self.arcs[move], 1) for move in moves if move in self.arcs]
        # The same tour may have been written backwards, or from another of its nodes.
        values = self._values(problem.as_circuit.oriented(order).tolist())
        return [
            (variable, values[variable.index]) for variable in (*self._booleans(), *self.positions.values())
        ]

    def assignments(self, answer: Ints) -> list[dict[int, int]]:
        ways = self.problem.as_circuit.ways(answer)
        return [
            self._values(way.tolist()) for way in (ways if self.has_direction or self.positions else ways[:1])
        ]

    def _values(self, order: list[int]) -> dict[int, int]:
        values = dict.fromkeys(self.variables(), 0)
        values |= {position.index: -1 for position in self.positions.values()}
        for u, v in Tour(order if self.problem.closed else [self.depot, *order], closed=True).moves():
            for variable in (self.arcs.get((u, v)), self.edges.get((u, v) if u < v else (v, u))):
                if variable is not None:
                    values[variable.index] = 1
        values |= {self.visits[node].index: 1 for node in order if not self.problem.visits_all}
        return values | {
            self.positions[node].index: step for step, node in enumerate(order) if self.positions
        }

    # What tells solutions apart.

    def identity(self) -> list[Any]:
        if self.has_direction or self.problem.directed:
            return list(self.arcs.values())
        return [*(self.arcs[u, v] + self.arcs[v, u] for u, v in self.moves() if u < v), *self.visits]

    def direction_of(self, solution: Tour, symmetry: Callable[[Any], Any] | None) -> Hashable:
        if not self.has_direction:
            return None
        return frozenset(
            Tour(map(symmetry, solution.nodes) if symmetry else solution.nodes, solution.closed).moves()
        )

    def ways_to_differ(self, answer: Ints) -> list[Any]:
        order, variable = answer.tolist(), self.arc if self.has_direction else self.edge
        ways = [~variable(u, v) for u, v in Tour(order, self.problem.closed).moves()]
        if self.problem.visits_all or self.problem.closed:
            return ways
        # A path may also grow, or be another single node.
        on_it = set(order)
        return ways + [~visited if node in on_it else visited for node, visited in enumerate(self.visits)]

    def neighbourhoods(self, parsed: ParsedModel) -> Neighbourhoods:
        return _Nearby(self).variables


class _Nearby:
    """A window is the nodes that are fewest moves from its centres, with the variables among them."""

    def __init__(self, encoding: TourEncoding) -> None:
        self._encoding, self._meanings = encoding, encoding.meanings()
        self._neighbours = encoding.problem.as_circuit.graph.lists()

    def variables(self, values: Values, focus: list[int], size: int, rng: Random) -> list[int]:
        encoding, depot = self._encoding, self._encoding.depot
        centres = [node for index in focus for node in self._nodes_of(index) if node != depot]
        nodes = self._nodes_near(centres or [rng.randrange(depot)], size, rng)
        pairs = [(u, v) for u in nodes for v in (*self._neighbours[u], depot) if v in nodes or v == depot]
        pairs += [(depot, node) for node in nodes]
        variables = [
            moves[pair] for moves in (encoding.arcs, encoding.edges) for pair in pairs if pair in moves
        ]
        variables += [] if encoding.problem.visits_all else [encoding.visits[node] for node in nodes]
        # A change anywhere can shift the position of every node.
        return [variable.index for variable in variables] + list(self._meanings.positions)

    def _nodes_of(self, index: int) -> tuple[int, ...]:
        arcs, moves, visits, positions = self._meanings
        return moves.get(index) or arcs.get(index) or (positions.get(index, visits.get(index, 0)),)

    def _nodes_near(self, centres: list[int], size: int, rng: Random) -> dict[int, None]:
        nodes, queue = dict.fromkeys(centres), deque(centres)
        while queue and len(nodes) < size:
            neighbours = self._neighbours[queue.popleft()]
            for node in rng.sample(neighbours, min(len(neighbours), MOST_NEIGHBOURS)):
                if node not in nodes:
                    nodes[node] = None
                    queue.append(node)
        return nodes
