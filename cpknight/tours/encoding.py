"""The variables of a `CircuitModel`, and the way between their values and a tour."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from ortools.sat.python.cp_model import CpModel, IntVar

from cpknight.core.clock import check_time, paced
from cpknight.core.outcomes import GaveUp
from cpknight.cpsat import bulk
from cpknight.cpsat.encoding import Hints, ProblemEncoding
from cpknight.cpsat.expressions import Assigned, Assignment
from cpknight.cpsat.parts import Origin, Part, Parts
from cpknight.cpsat.searches import Choice
from cpknight.drawing.wording import names
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.pairs import Pairs
from cpknight.hamilton.best.round_trip import edges_of
from cpknight.tours.base import TourProblem
from cpknight.tours.rules import Arc
from cpknight.tours.solution import Tour

NAMES_AT_A_TIME = 20_000
MOST_UNRELATED = 6  # Booleans in a table, unless they are moves at one node.

_EDGES = Part(Origin.STATEMENT, "the tour makes this move, in either direction")


class Meanings(NamedTuple):
    """What each variable stands for, by its index."""

    arcs: Mapping[int, Arc]
    moves: Mapping[int, Arc]  # The edges or, in a directed graph, the arcs.
    visits: dict[int, int]
    positions: dict[int, int]


class TourEncoding(ProblemEncoding[Ints]):
    """Nodes are known by their numbers. The depot of an open tour has the number after the last.

    There may be a million arcs, so their variables are kept as indices, in the order of `arcs`.
    """

    problem_type = TourProblem
    serves = "a tour problem, such as KnightTour(8) or HamiltonianCycle(graph)"
    assigns_all = True

    problem: TourProblem
    arc_indices: Ints

    def __init__(self, cp: CpModel, parts: Parts, problem: TourProblem) -> None:
        super().__init__(cp, parts, problem)
        circuit = problem.as_circuit
        self.check_size(circuit.move_count + 2 * problem.size)
        self.depot = problem.size
        self.moves = np.column_stack([circuit.graph.tails, circuit.graph.heads])
        self.arcs = Pairs(problem.size + 1, np.concatenate([self.moves, circuit.depot().arcs()]))
        self.edges: dict[Arc, IntVar] = {}  # With the smaller node first.
        self.visits: list[IntVar] = []
        self.positions: dict[int, IntVar] = {}
        self.halves: dict[int, IntVar] = {}  # Of some positions, rounded down.
        self.start_colour: IntVar | None = None
        self._arcs_in_use: dict[Arc, IntVar] = {}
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

    def each_move(self) -> Iterator[Arc]:
        return paced(zip(*self.moves.T.tolist(), strict=True))

    def arc(self, u: int, v: int) -> IntVar:
        if (u, v) not in self._arcs_in_use:
            if (place := self.arcs.place(u, v)) < 0:
                return self.false
            self._arcs_in_use[u, v] = IntVar(self.cp.proto, int(self.arc_indices[place]))
        return self._arcs_in_use[u, v]

    def edge(self, u: int, v: int) -> IntVar:
        """It is made on first use."""
        if (edge := self.edges.get(pair := (u, v) if u < v else (v, u))) is not None:
            return edge
        if self.problem.directed or (place := self.arcs.place(u, v)) < 0:
            return self.arc(u, v)
        edge = self.edges[pair] = self.cp.new_bool_var(f"{self.names[u]}-{self.names[v]}")
        there, back = (
            IntVar(self.cp.proto, self.arc_indices.data[each]) for each in (place, self.arcs.place(v, u))
        )
        definition = self.cp.add(edge == there + back)
        self.parts.note(_EDGES, edge.index, definition.index)
        return edge

    def add_circuit(self) -> None:
        # CP-SAT skips a node by taking its loop. One with no loop and no arc would be ignored, not missed.
        loops = np.arange(self.problem.size).repeat(2).reshape(-1, 2)
        skips = [~visited.index for visited in self.visits]
        bulk.add_circuit(self.cp, np.concatenate([self.arcs.ends, loops]), np.append(self.arc_indices, skips))

    @property
    def origin(self) -> int:
        """A node that every tour visits, if there is one: its start or depot, by preference."""
        circuit = self.problem.as_circuit
        if not circuit.closed:
            return self.depot
        return next(iter(circuit.must_visit), 0) if circuit.first is None else circuit.first

    def ways_on(self) -> list[Choice]:
        """For each node, the arcs that leave it, in the order of their heads; and last that it is skipped."""
        order = np.lexsort(self.arcs.ends.T[::-1])
        starts = self.arcs.ends[order, 0].searchsorted(np.arange(1, self.depot + (not self.problem.closed)))
        ways = np.split(self.arc_indices[order], starts)
        for node, visited in () if self.problem.visits_all else paced(enumerate(self.visits)):
            ways[node] = np.append(ways[node], ~visited.index)
        return list(ways)

    def edge_indices(self) -> Ints:
        """For each arc, the variable of its edge, or -1 if that has not been made."""
        indices = np.full(len(self.arcs), -1)
        if self.edges:
            tails, heads = np.array(list(self.edges)).T
            made = [edge.index for edge in self.edges.values()]
            indices[self.arcs.places(tails, heads)] = indices[self.arcs.places(heads, tails)] = made
        return indices

    def arc_costs(self, costs: Ints) -> Ints:
        """What each arc costs, given what each variable does."""
        edges = self.edge_indices()
        return np.asarray(costs[self.arc_indices] + np.where(edges >= 0, costs[edges], 0))

    def is_undirected(self, amounts: Ints) -> bool:
        """Whether a sum over the arcs is the same for a tour's two directions."""
        count = len(self.moves)
        return (
            not self.problem.directed
            and not amounts[count:].any()
            and np.array_equal(amounts[:count], amounts[self.arcs.reverses[:count]])
        )

    def meanings(self) -> Meanings:
        arcs = _ArcsByIndex(self.arc_indices, self.arcs.ends)
        edges = {variable.index: move for move, variable in self.edges.items()}
        visits = (
            {} if self.problem.visits_all else {each.index: node for node, each in enumerate(self.visits)}
        )
        positions = {variable.index: node for node, variable in self.positions.items()}
        return Meanings(arcs, arcs if self.problem.directed else edges, visits, positions)

    def variables(self) -> Ints:
        visits = () if self.problem.visits_all else self.visits
        others = [each.index for each in (*self.edges.values(), *visits, *self.positions.values())]
        return np.append(self.arc_indices, np.array(others, dtype=np.int64))

    def true_counter(self) -> Callable[[list[int]], range]:
        """A node has two moves at most, so a table on those has few rows, however many they are."""
        arcs, moves, visits, _ = self.meanings()
        circuit = self.problem.as_circuit
        degrees, is_tight = circuit.graph.degrees.tolist(), circuit.closed and circuit.visits_all

        def counts(variables: list[int]) -> range:
            ends = [moves.get(index) or arcs.get(index) for index in variables]
            if not ends or not all(
                pair or index in visits for pair, index in zip(ends, variables, strict=True)
            ):
                raise GaveUp
            if len(ends) > 2 and None not in ends:
                pairs = cast("list[Arc]", ends)
                tails, heads = map(set, zip(*pairs, strict=True))
                shared = set(pairs[0]).intersection(*pairs)
                if all(index in arcs for index in variables):
                    if len(tails) == 1 or len(heads) == 1:
                        is_all = len(tails) == 1 and is_tight and len(pairs) == degrees[pairs[0][0]]
                        return range(is_all, 2)
                    if shared:
                        return range(3)
                elif shared and not any(index in arcs for index in variables):
                    return range(2 * (is_tight and len(pairs) == degrees[shared.pop()]), 3)
            if len(ends) > MOST_UNRELATED:
                raise GaveUp
            return range(len(ends) + 1)

        return counts

    # Between tours and values.

    def decode(self, values: Assignment) -> Ints:
        closed = self.problem.closed
        following = dict(self.arcs.ends[np.asarray(values)[self.arc_indices] == 1].tolist())
        order = [next(iter(following)) if closed else self.depot]
        while following[order[-1]] != order[0] and len(order) < len(following):
            order.append(following[order[-1]])
        return self.problem.as_circuit.oriented(order if closed else order[1:])

    def hints(self, answer: Ints) -> Hints:
        problem, depot = self.problem, [] if self.problem.closed else [self.depot]
        is_whole = len(answer) == problem.size or (len(answer) > 0 and not problem.visits_all)
        # The same tour may have been written backwards, or from another of its nodes.
        order = (problem.as_circuit.oriented(answer) if is_whole else answer).tolist()
        moves = Tour([*depot, *order], is_whole).moves()
        return [(self.arc(u, v), 1) for u, v in moves if self.arcs.place(u, v) >= 0]

    def assignments(self, answer: Ints) -> list[Assigned]:
        ways = self.problem.as_circuit.ways(answer)
        return list(map(self._assigned, ways if self.has_direction or self.positions else ways[:1]))

    def _assigned(self, order: Ints) -> Assigned:
        values, edges = np.zeros(len(self.cp.proto.variables), dtype=np.int64), self.edge_indices()
        taken = self.arcs.places(*edges_of(order if self.problem.closed else np.append(order, self.depot)).T)
        taken = taken[taken >= 0]
        values[self.arc_indices[taken]] = values[edges[taken][edges[taken] >= 0]] = 1
        steps = np.full(self.depot, -1)
        steps[order] = np.arange(len(order))
        others = (
            {}
            if self.problem.visits_all
            else {each.index: steps[node] >= 0 for node, each in enumerate(self.visits)}
        )
        others |= {position.index: steps[node] for node, position in self.positions.items()}
        others |= {half.index: max(steps[node], 0) // 2 for node, half in self.halves.items()}
        if self.start_colour is not None and (colours := self.problem.as_circuit.colours) is not None:
            others[self.start_colour.index] = colours[order[0]]
        rest = Assigned.of(others)
        values[rest.indices] = rest.values
        indices = np.concatenate([self.arc_indices, np.unique(edges[edges >= 0]), rest.indices])
        return Assigned(indices, values[indices])

    # What tells solutions apart.

    def identity(self) -> list[Any]:
        if self.has_direction or self.problem.directed:
            return [self.arc(u, v) for u, v in paced(self.arcs.ends.tolist())]
        return [*(self.arc(u, v) + self.arc(v, u) for u, v in self.each_move() if u < v), *self.visits]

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


class _ArcsByIndex(Mapping[int, Arc]):
    def __init__(self, indices: Ints, arcs: Ints) -> None:
        self._indices, self._arcs = indices, arcs.data
        places = np.full(indices.max(initial=0) + 1, -1)
        places[indices] = np.arange(len(indices))
        self._places = places.data

    def __contains__(self, index: Any) -> bool:
        return bool(index < len(self._places) and self._places[index] >= 0)

    def __getitem__(self, index: int) -> Arc:
        if index not in self:
            raise KeyError(index)
        return self._arcs[self._places[index], 0], self._arcs[self._places[index], 1]

    def __iter__(self) -> Iterator[int]:
        return iter(self._indices.data)

    def __len__(self) -> int:
        return len(self._indices)
