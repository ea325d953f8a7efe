"""A circuit and its rules as a `RuledGraph`, for subtour cuts."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.ruled_exchange import CycleCover
from cpknight.hamilton.rules import Count, RuledGraph
from cpknight.hamilton.sat import Literal
from cpknight.tours.circuit import Circuit
from cpknight.tours.rules import Arc, Cardinality, Forbidden, Invariant, Required, Rule, Through

MOST_CLAUSES = 40_000  # For one rule.


class Translation:
    """Each edge has a literal or, `by_arcs`, each arc."""

    def __init__(self, circuit: Circuit, *, by_arcs: bool) -> None:
        self._circuit, moves = circuit, circuit.graph
        # Without directions, the depot has a node for each end, so that a single node is a tour too.
        self._depot = depot = circuit.depot() if by_arcs else circuit.depot(2, by_colour=True)
        links = (
            [np.column_stack([moves.tails, moves.heads]), depot.arcs()]
            if by_arcs
            else [moves.edges(), depot.edges()]
        )
        self.graph = graph = RuledGraph(circuit.size + depot.length, np.concatenate(links), by_arcs)
        self._edges: dict[Arc, Literal] = {}
        if not circuit.visits_all:
            graph.visits = {node: graph.new_variable() for node in range(circuit.size)}
            graph.rules += [Count.clause([graph.visits[end]]) for end in circuit.ends if end is not None]
        for u, v in paced(moves.edges().tolist()) if by_arcs and not circuit.directed else ():
            graph.rules.append(Count([self.link(u, v), self.link(v, u)], [(0, 1)]))
        start, end = circuit.ends
        if depot.length == 2:
            graph.rules.append(Count.clause([self.link(*depot.nodes)]))
        elif circuit.closed and start is not None and end is not None:
            graph.rules.append(Count.clause([self.link(end, start)]))

    def link(self, u: int, v: int) -> Literal:
        return self.graph.link_to[u].get(v) or self._false

    def move(self, u: int, v: int) -> Literal:
        """That the tour moves from `u` to `v` or, in an undirected graph, the other way."""
        if self._circuit.directed or not self.graph.directed:
            return self.link(u, v)
        if (pair := (min(u, v), max(u, v))) not in self._edges:
            edge = self._edges[pair] = self.graph.new_variable()
            self.graph.rules.append(Count([self.link(u, v), self.link(v, u), -edge], [(1, 1)]))
        return self._edges[pair]

    @cached_property
    def _false(self) -> Literal:
        false = self.graph.new_variable()
        self.graph.rules.append(Count.clause([-false]))
        return false

    def add(self, rule: Rule) -> bool:
        """Whether the rule could be stated."""
        match rule:
            case Required():
                return self.add_count(Count.clause([self.move(*rule.move)]))
            case Through():
                return self.add_count(Count.clause([self.graph.visits[rule.node]]))
            case Cardinality():
                literals = [self.move(*move) for move in rule.made] + [
                    -self.move(*move) for move in rule.avoided
                ]
                return self.add_count(Count(literals, rule.intervals))
            case Invariant():
                moves, image = self._circuit.graph, rule.image.tolist()
                for u, v in paced(zip(moves.tails.data, moves.heads.data, strict=True)):
                    if (u < v or self._circuit.directed) and (own := self.move(u, v)) != (
                        other := self.move(image[u], image[v])
                    ):
                        self.graph.rules.append(Count([own, -other], [(1, 1)]))
                return True
        return isinstance(rule, Forbidden)  # Such a move has no literal.

    def add_count(self, count: Count) -> bool:
        if is_small := count.encoded_size() <= MOST_CLAUSES:
            self.graph.rules.append(count)
        return is_small

    def tour(self, cover: CycleCover) -> Ints:
        order = self._depot.opened(cover.cycle())
        # Where the solver has chosen a direction, the helper variables depend on it.
        return self._circuit.ways(order)[0] if self.graph.directed else self._circuit.oriented(order)
