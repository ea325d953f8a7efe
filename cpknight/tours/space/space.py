"""`TourSpace`: a tour's rules and costs on its links, without the builder's statement."""

from __future__ import annotations

from collections import deque
from functools import cached_property
from random import Random
from typing import cast

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.garbage import collector_paused
from cpknight.core.outcomes import Found, GaveUp
from cpknight.cpsat.constraints import Constraint, Linear, Sum, clause, linear
from cpknight.cpsat.expressions import Assigned
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.parsed import ParsedModel
from cpknight.cpsat.parts import BOOLEAN
from cpknight.cpsat.space import SearchSpace
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.graphs.sparse import least_of_each
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.space.links import Links, Numbered, OneCycle
from cpknight.tours.space.ways import Ways

NEAREST = 8  # The links of each node that a window has, in a graph with many more.


class TourSpace(SearchSpace[Ints]):
    """Its variables are the model's, and after those the rows of its `ways`."""

    def __init__(self, model: FrozenModel[Ints]) -> None:
        self._tour = tour = cast(TourEncoding, model.encoding)
        self._circuit, self._size = tour.problem.as_circuit, model.size
        if self._circuit.size < 3:
            raise GaveUp
        reduction, parsed = model.reduction, cast(ParsedModel, model.parsed)
        with collector_paused():
            rules, arc_costs = [*parsed.keyword_rules, *reduction.rules], tour.arc_costs(reduction.costs)
            is_mentioned = reduction.costs != 0
            for variables in paced(
                [*(rule.variables for rule in rules), *(each.booleans for each in reduction.costly)]
            ):
                is_mentioned[variables] = True
            self._positions = [position.index for position in tour.positions.values()]
            self._positions *= bool(is_mentioned[self._positions].any())
            try:
                self.links, self.rules = self._on_edges(
                    rules, arc_costs, [each.booleans for each in reduction.costly]
                )
            except GaveUp:
                self.links, self.rules = Links(tour, directed=True), rules
            self.ways = Ways(self.links, reduction.costly, model.size)
            row_costs = np.array(
                [cost for choice in self.ways.choices for cost in choice.costs.values()], dtype=np.int64
            )
            costs = np.append(reduction.costs, row_costs)
            costs[tour.arc_indices] = costs[[edge.index for edge in tour.edges.values()]] = 0
            costs[self.links.variables[: len(self.links.arcs)]] = arc_costs[self.links.arcs]
            self.one_cycle = OneCycle([], self.links)
            constraints = [*self.rules, *self._statement(is_mentioned), self.one_cycle]
        super().__init__(parsed.domains + [BOOLEAN] * len(row_costs), constraints, costs, reduction.offset)
        own = np.concatenate([self.links.variables, self.links.visits, self._positions]).astype(np.int64)
        self.own = own[self.least[own] < self.most[own]]
        is_mentioned[tour.variables()] = False
        self._helpers = np.flatnonzero(is_mentioned & (self.least < self.most)[: model.size])

    def _on_edges(
        self, rules: list[Constraint], arc_costs: Ints, tables: list[list[int]]
    ) -> tuple[Links, list[Constraint]]:
        """Raises `GaveUp` if anything tells a tour's two directions apart."""
        tour = self._tour
        place_of = np.full(self._size, -1)
        place_of[tour.arc_indices] = np.arange(len(tour.arcs))
        places = place_of.data
        if (
            self._positions
            or not tour.is_undirected(arc_costs)
            or any(places[index] >= 0 for each in tables for index in each)
        ):
            raise GaveUp
        links = Links(tour, directed=False)

        def restated(rule: Constraint) -> Constraint:
            if all(places[index] < 0 for index in rule.variables):
                return rule
            if not isinstance(rule, Linear) or any(places[max(each, ~each)] >= 0 for each in rule.conditions):
                raise GaveUp
            variables, factors = np.array(rule.sum.variables), np.array(rule.sum.factors)
            is_arc = place_of[variables] >= 0
            arcs, amounts = place_of[variables[is_arc]], factors[is_arc]
            order, mirrored = np.argsort(arcs), np.argsort(reverses := tour.arcs.reverses[arcs])
            is_even = np.array_equal(arcs[order], reverses[mirrored]) and np.array_equal(
                amounts[order], amounts[mirrored]
            )
            if not is_even or arcs.max() >= len(tour.moves):
                raise GaveUp
            tails, heads = tour.arcs.ends[arcs].T
            edges = links.variables[links.places(tails, heads)[tails < heads]]
            terms = np.append(variables[~is_arc], edges), np.append(factors[~is_arc], amounts[tails < heads])
            return linear(
                rule.conditions, Sum(terms[0].tolist(), terms[1].tolist(), rule.sum.offset), rule.domain
            )

        return links, list(map(restated, paced(rules)))

    def _statement(self, is_mentioned: Bools) -> list[Constraint]:
        tour, links, circuit = self._tour, self.links, self._circuit
        constraints: list[Constraint] = [
            each for choice in paced(self.ways.choices) for each in choice.constraints()
        ]
        for (u, v), edge in paced(tour.edges.items()) if links.directed else ():
            if is_mentioned[edge.index]:
                arcs = [int(links.variables[links.place(*arc)]) for arc in ((u, v), (v, u))]
                constraints.append(Linear([], Sum([*arcs, edge.index], [1, 1, -1]), [0, 0]))
        if self._positions:
            constraints.append(Numbered([], links, self._positions, tour.origin))
        if not circuit.visits_all:
            least, visits = (
                circuit.shortest_cycle if circuit.closed else 1,
                links.visits[: circuit.size].tolist(),
            )
            constraints.append(linear([], Sum(visits, [1] * len(visits)), [least, len(visits)]))
        if circuit.closed and circuit.first is not None and circuit.end is not None:
            closing = links.place(circuit.end, circuit.first)
            constraints.append(clause([int(links.variables[closing])] if closing >= 0 else []))
        return constraints

    def points(self, found: Found[Ints]) -> list[tuple[Ints, list[int]]]:
        values, is_unknown = self.least.copy(), np.ones(len(self.least), dtype=bool)
        given = (
            Assigned.of(found.helpers)
            if found.values is None
            else Assigned(self._helpers, np.asarray(found.values)[self._helpers])
        )
        values[given.indices], is_unknown[given.indices] = given.values, False
        points = []
        for way in self._tour.assignments(found.answer)[: 1 + self.links.directed]:
            point = values.copy()
            point[way.indices] = way.values
            if not self.links.directed:
                point[self._tour.arc_indices] = 0
                point[self.links.along(self.links.depot.closed(self._circuit.ways(found.answer)[0]))] = 1
            plain = point.data
            point[[row for choice in paced(self.ways.choices) for row in choice.chosen(plain)]] = 1
            points.append((point, self._helpers[is_unknown[self._helpers]].tolist()))
        return points

    def found(self, values: Ints) -> Found[Ints]:
        return self.found_along(self.links.cycles(values)[0], values)

    def found_along(self, cycle: Ints, values: Ints) -> Found[Ints]:
        """The tour of a cycle of links, with the values that a point has for the helpers."""
        helpers = dict(zip(self._helpers.tolist(), values[self._helpers].tolist(), strict=True))
        return Found(self._circuit.oriented(self.links.depot.opened(cycle)), helpers=helpers)

    def near(self, values: Ints, focus: list[int], size: int, rng: Random) -> list[int]:
        """The nodes that are fewest short links from the focus, and the useful links among them."""
        links, depot = self.links, self._circuit.size
        taken = links.taken(values)
        mates = Adjacency.from_edges(links.size, links.ends[taken])
        centres = [node for index in focus for node in self._nodes_of(index) if node < depot]
        nodes, queue = dict.fromkeys(centres := centres or [rng.randrange(depot)]), deque(centres)
        while queue and len(nodes) < size:
            node = queue.popleft()
            for other in (*mates.neighbours(node), *self._neighbours.neighbours(node)):
                if other not in nodes and other < depot:
                    nodes[other] = None
                    queue.append(other)
        is_inside = np.zeros(links.size, dtype=bool)
        is_inside[list(nodes)] = is_inside[depot:] = True
        # A long link may be needed beside a centre, to close the gap of a node left out, or to move an end.
        beside = [*centres, *(mate for node in centres for mate in mates.neighbours(node))]
        pairs = [(u, v) for u in beside for v in beside]
        pairs += [(u, v) for node in nodes for u in mates.neighbours(node) for v in mates.neighbours(node)]
        pairs += [pair for end in links.depot.nodes for node in nodes for pair in ((end, node), (node, end))]
        places = np.concatenate([self._short, taken, links.places(*np.array(pairs).T)])
        places = np.unique(places[(places >= 0) & is_inside[links.ends[places]].all(axis=1)])
        # A change anywhere can shift the position of every node.
        variables = np.concatenate(
            [links.variables[places], links.visits[list(nodes)], self._positions]
        ).astype(np.int64)
        return list(variables[self.least[variables] < self.most[variables]].tolist())

    def _nodes_of(self, index: int) -> list[int]:
        return [
            *self.links.ends[self.links.variables == index].ravel().tolist(),
            *np.flatnonzero(self.links.visits == index).tolist(),
            *np.flatnonzero(np.array(self._positions) == index).tolist(),
        ]

    @cached_property
    def _short(self) -> Ints:
        """The places of each node's cheapest links. Ties are broken at random, lest all go to a few nodes."""
        links = self.links
        moves = np.flatnonzero(links.ends.max(axis=1) < self._circuit.size)
        costs = self.costs[links.variables[moves]] + np.random.default_rng(0).random(len(moves))
        least = least_of_each(links.ends[moves].ravel(), costs.repeat(2), NEAREST * (1 + links.directed))
        return np.unique(moves[least // 2])

    @cached_property
    def _neighbours(self) -> Adjacency:
        return Adjacency.from_edges(self.links.size, self.links.ends[self._short])
