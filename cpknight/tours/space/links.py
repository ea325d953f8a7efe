"""The links of a tour, each with one of the model's variables, and the constraints that make them a tour."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import paced
from cpknight.cpsat.constraints import Constraint, Linear, Submodel, Sum, Values, linear
from cpknight.graphs.adjacency import Adjacency, Bools, Ints, grouped
from cpknight.graphs.pairs import Pairs
from cpknight.hamilton.best.joining import cycles_in
from cpknight.hamilton.best.round_trip import edges_of
from cpknight.tours.encoding import TourEncoding


class Links(Pairs):
    """Arcs if `directed`, and otherwise edges, with which a stretch of a tour can be reversed at no cost.

    An edge that has no variable of its own borrows that of one of its arcs.
    """

    def __init__(self, tour: TourEncoding, *, directed: bool) -> None:
        circuit, ends, self.variables = tour.problem.as_circuit, tour.arcs.ends.copy(), tour.arc_indices
        # Without directions the depot has a node for each end, so that a single node is a tour too.
        self.depot, self.arcs = circuit.depot(1 if directed else 2), np.arange(len(ends))
        if not directed:
            self.arcs = np.flatnonzero((ends[:, 0] < ends[:, 1]) | (self.arcs >= len(tour.moves)))
            edges = tour.edge_indices()
            ends, self.variables = ends[self.arcs], np.where(edges >= 0, edges, tour.arc_indices)[self.arcs]
            if not circuit.closed:
                ends[ends[:, 1] == tour.depot, 1] += 1
                ends, self.variables = (
                    np.vstack([ends, self.depot.nodes]),
                    np.append(self.variables, tour.true.index),
                )
        super().__init__(circuit.size + self.depot.length, ends, directed=directed)
        self.always = tour.true.index  # The variable of a visit that is not optional.
        self.visits = np.array([each.index for each in (*tour.visits, *[tour.true] * self.depot.length)])

    def taken(self, values: Values | Ints) -> Ints:
        """The places of those that a point takes."""
        return np.flatnonzero(np.asarray(values)[self.variables])

    def cycles(self, values: Ints) -> list[Ints]:
        return cycles_in(self.size, self.ends[self.taken(values)], directed=self.directed)

    def along(self, cycle: Ints) -> Ints:
        """The variables of its links."""
        places = self.places(*edges_of(cycle).T)
        return np.asarray(self.variables[places[places >= 0]])

    def at_each_node(self, places: Ints) -> list[list[Ints]]:
        """Which of these links leave each node, and which enter it. Without directions there is one list."""
        sides = self.ends[places].T if self.directed else [self.ends[places].ravel()]
        places = places if self.directed else places.repeat(2)
        return [
            [places[group[:-1]] for group in grouped(np.append(side, np.arange(self.size)))] for side in sides
        ]

    def degrees(self, places: Ints) -> Iterator[Linear]:
        """That each node has two of these links if it is visited, and otherwise none."""
        for side in self.at_each_node(places):
            for node, links in paced(enumerate(side)):
                variables = [*self.variables[links].tolist(), int(self.visits[node])]
                yield Linear([], Sum(variables, [1] * len(links) + [-1 if self.directed else -2]), [0, 0])

    def only_at_visited_nodes(self, places: Ints) -> Iterator[Linear]:
        """The degrees imply this for whole numbers, but a relaxation would half visit a dead end."""
        for ends in () if self.directed else self.ends[places].T:
            pairs = np.column_stack([self.variables[places], self.visits[ends]])[
                self.visits[ends] != self.always
            ]
            yield from (Linear([], Sum(pair, [1, -1]), [-1, 0]) for pair in paced(pairs.tolist()))

    def cut(self, is_inside: Bools, witnesses: list[int], places: Ints) -> Linear:
        """That a tour crosses a cut twice if the `witnesses`, which are visits, are all true.

        Given the degrees, that can be said of the links across the cut, or of those within if they are fewer.
        """
        tails, heads = is_inside[self.ends[places]].T
        across, within = (self.variables[places[which]].tolist() for which in (tails != heads, tails & heads))
        visits = self.visits[is_inside].tolist()
        if len(across) <= len(within) + len(visits):
            total = Sum(across + witnesses, [1] * len(across) + [-2] * len(witnesses))
            return linear([], total, [2 - 2 * len(witnesses), 2 + len(across)])
        terms = Counter(visits)
        terms.subtract(within + witnesses)
        return linear([], Sum(list(terms), list(terms.values())), [1 - len(witnesses), len(visits)])


@dataclass(eq=False)
class OneCycle(Constraint):
    """The links that are taken form one cycle through the nodes that are visited."""

    links: Links
    is_global = True

    @property
    def variables(self) -> list[int]:
        return []

    def is_met(self, values: Values) -> bool:
        links, is_visited = self.links, np.asarray(values)[self.links.visits] == 1
        taken = links.ends[links.taken(values)]
        sides = taken.T if links.directed else [taken.ravel()]
        degrees = is_visited * (2 // len(sides))
        if not all(np.array_equal(np.bincount(side, minlength=links.size), degrees) for side in sides):
            return False
        return len(np.unique(Adjacency.from_arcs(links.size, *taken.T).components()[1][is_visited])) == 1

    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
        """A circuit through the nodes that lack a link. Each stretch of fixed links stands for one."""
        links, values = self.links, np.asarray(submodel.values)
        is_free = submodel.is_free[links.variables]
        fixed = links.ends[~is_free & (values[links.variables] == 1)]
        degrees = np.bincount(fixed.ravel(), minlength=links.size)
        is_open = (degrees < 2) & ((values[links.visits] == 1) | submodel.is_free[links.visits])
        cp, arcs, added = submodel.cp, list[tuple[int, int, Any]](), []
        for (u, v), index in paced(
            zip(links.ends[is_free].tolist(), links.variables[is_free].tolist(), strict=True)
        ):
            taken = submodel.variables[index]
            if not (is_open[u] and is_open[v]):
                added.append(cp.add(taken == 0))
            elif links.directed:
                arcs.append((u, v, taken))
            else:
                there, back = cp.new_bool_var(""), cp.new_bool_var("")
                arcs += (u, v, there), (v, u, back)
                added.append(cp.add_exactly_one(there, back, ~taken))
        for middle, (u, v) in enumerate(self._stretches(fixed, degrees), links.size):
            forward: Any = links.directed or cp.new_bool_var("")
            arcs += (
                [(u, v, True)]
                if links.directed
                else [
                    (u, middle, forward),
                    (middle, v, forward),
                    (v, middle, ~forward),
                    (middle, u, ~forward),
                ]
            )
        for node in np.flatnonzero(is_open).tolist():
            arcs.append((node, node, submodel.literal(~int(links.visits[node]))))
        for node in np.flatnonzero((degrees > 0) & submodel.is_free[links.visits]).tolist():
            added.append(cp.add(submodel.variables[links.visits[node]] == 1))
        return [*added, cp.add_circuit(arcs)] if arcs else added

    def _stretches(self, fixed: Ints, degrees: Ints) -> list[list[int]]:
        """The two ends of each, its first before its last."""
        parts = Adjacency.from_arcs(self.links.size, *fixed.T).components()[1]
        ends = np.flatnonzero(degrees == 1)
        return list(ends[np.lexsort((np.isin(ends, fixed[:, 1]), parts[ends]))].reshape(-1, 2).tolist())


@dataclass(eq=False)
class Numbered(Constraint):
    """Each node's position counts the arcs from the `origin`, or is -1 if it is not visited."""

    links: Links
    positions: list[int]  # The variable of each node.
    origin: int
    is_global = True

    @property
    def variables(self) -> list[int]:
        return self.positions

    def is_met(self, values: Values) -> bool:
        return all(each.holds(values) for each in self._steps(self.links.taken(values)))

    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
        assert submodel.values is not None
        free = np.flatnonzero(submodel.is_free[self.links.variables])
        for step in self._steps(np.union1d(free, self.links.taken(submodel.values))):
            submodel.require(step)
        return []

    def _steps(self, places: Ints) -> Iterator[Linear]:
        links, positions, depot = self.links, self.positions, len(self.positions)
        for (u, v), taken in paced(
            zip(links.ends[places].tolist(), links.variables[places].tolist(), strict=True)
        ):
            if v not in (self.origin, depot):
                total = (
                    Sum([positions[v]], [1], 1) if u == depot else Sum([positions[v], positions[u]], [1, -1])
                )
                yield Linear([taken], total, [1, 1])
        if self.origin != depot:
            yield Linear([], Sum([positions[self.origin]], [1]), [0, 0])
        if len(set(visits := links.visits[:depot].tolist())) > 1:
            yield from (
                Linear([~each], Sum([position], [1]), [-1, -1])
                for each, position in zip(visits, positions, strict=True)
            )
