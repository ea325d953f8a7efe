"""A tour's model as a graph with Boolean rules, for the subtour-cut method.

Rules that are too wide, or speak of positions, are left out. So what is proved impossible here is impossible
in the model, but a tour that is found here may still need mending.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import TYPE_CHECKING

import numpy as np

from cpknight.core.clock import paced
from cpknight.cpsat.constraints import Constraint, Linear, contains, variables_of
from cpknight.cpsat.reading import Reading
from cpknight.hamilton.ruled_cuts import RuledGraph
from cpknight.hamilton.ruled_exchange import CycleCover
from cpknight.hamilton.rules import Rule
from cpknight.hamilton.sat import Literal
from cpknight.tours.cycle_form import possible_ends

if TYPE_CHECKING:
    from cpknight.tours.builder import TourBuilder

WIDEST_DOMAIN = 32  # An integer takes a Boolean for each of its values.
HEAVIEST_TERM = 16  # A term is repeated as often as its weight.
MOST_CLAUSES = 40_000  # For one rule.
MOST_ASSIGNMENTS = 1_024  # Up to so many, a rule of any kind becomes the list of those that it forbids.


class Translation:
    def __init__(self, model: TourBuilder, reading: Reading) -> None:
        self._model, self._reading, self._problem = model, reading, model.problem
        self._positions = {position.index for position in model._positions.values()}
        # Each variable is its least value plus a number of true literals, of which the earlier come first.
        self._literals: dict[int, list[Literal]] = {}
        arcs = {arc.index for arc in model._arcs.values()}
        has_arcs = any(not arcs.isdisjoint(rule.variables) for rule in paced(reading.rules))
        self.graph = self._with_arcs() if has_arcs or model.problem.directed else self._with_edges()
        self.left_out = 0
        for constraint in paced(reading.rules):
            rules = self._translated(constraint)
            self.graph.rules += rules or []
            self.left_out += rules is None

    def order(self, cover: CycleCover) -> list[int]:
        """The tour's nodes, without depots."""
        cycle, depot = cover.cycle(), self._problem.size
        if self._problem.closed:
            return cycle
        cycle = cycle[cycle.index(depot) :] + cycle[: cycle.index(depot)]
        return [node for node in (cycle[::-1] if cycle[1] > depot else cycle) if node < depot]

    def values(self, cover: CycleCover) -> dict[int, int]:
        """Of the model's variables that have literals here."""
        domains, truth = self._reading.domains, cover.truth
        return {
            index: domains[index][0] + sum([truth[bit] for bit in bits])
            for index, bits in self._literals.items()
        }

    def _with_edges(self) -> RuledGraph:
        """An open tour closes through two depots, one for each end, so that a single node is a tour too."""
        problem, size = self._problem, self._problem.size
        links, (start, end) = [problem.network.adjacency.edges()], problem.numbered_ends
        if not problem.closed:
            colours = problem.network.adjacency.colours if problem.visits_all else None
            ends = possible_ends(problem, colours) if problem.visits_all else self._any_ends()
            links += [
                np.column_stack([np.full(len(nodes), size + side), nodes]) for side, nodes in enumerate(ends)
            ]
            links.append(np.array([[size, size + 1]]))
        graph = self._graph_of(size + 2 * (not problem.closed), np.concatenate(links), directed=False)
        self._literals |= {edge.index: [graph.link_to[u][v]] for (u, v), edge in self._model._edges.items()}
        if not problem.closed:
            graph.rules.append(Rule.clause([len(graph.links)]))
        elif start is not None and end is not None:
            graph.rules.append(Rule.clause([link for link in [graph.link_to[end].get(start)] if link]))
        return graph

    def _any_ends(self) -> list[np.ndarray]:
        return [
            np.arange(self._problem.size) if end is None else np.array([end])
            for end in self._problem.numbered_ends
        ]

    def _with_arcs(self) -> RuledGraph:
        problem, arcs = self._problem, self._model._arcs
        graph = self._graph_of(
            problem.size + (not problem.closed), np.array(list(arcs)).reshape(-1, 2), directed=True
        )
        self._literals |= {arc.index: [variable] for variable, arc in enumerate(arcs.values(), 1)}
        for u, v in () if problem.directed else paced(problem.network.adjacency.edges().tolist()):
            both_ways = [graph.link_to[u][v], graph.link_to[v][u]]
            if (edge := self._model._edges.get((u, v))) is not None:
                self._literals[edge.index] = [graph.new_variable()]
                graph.rules.append(Rule([*both_ways, -graph.variables], [(1, 1)]))
            else:
                graph.rules.append(Rule(both_ways, [(0, 1)]))
        start, end = problem.numbered_ends
        if problem.closed and start is not None and end is not None:
            graph.rules.append(Rule.clause([link for link in [graph.link_to[end].get(start)] if link]))
        return graph

    def _graph_of(self, size: int, links: np.ndarray, *, directed: bool) -> RuledGraph:
        graph = RuledGraph(size, links, directed)
        if not self._problem.visits_all:
            graph.visits = {node: graph.new_variable() for node in range(self._problem.size)}
            self._literals |= {
                self._model._visits[node].index: [visit] for node, visit in graph.visits.items()
            }
        return graph

    def _translated(self, constraint: Constraint) -> list[Rule] | None:
        domains = self._reading.domains
        for index in constraint.variables:
            if index not in self._literals and (
                index in self._positions or domains[index][-1] - domains[index][0] > WIDEST_DOMAIN
            ):
                return None
        if isinstance(constraint, Linear) and (rule := self._counted(constraint)) is not None:
            return [rule]
        variables = list(dict.fromkeys(constraint.variables))
        if (
            len(variables) > MOST_ASSIGNMENTS
            or math.prod(len(self._bits(index)) + 1 for index in variables) > MOST_ASSIGNMENTS
        ):
            return None
        return list(self._forbidding(constraint, variables))

    def _bits(self, index: int) -> list[Literal]:
        if index not in self._literals:
            domain, rules = self._reading.domains[index], self.graph.rules
            bits = self._literals[index] = [self.graph.new_variable() for _ in range(domain[-1] - domain[0])]
            rules += [Rule.clause([earlier, -later]) for earlier, later in pairwise(bits)]
            holes = [value for value in range(domain[0], domain[-1]) if not contains(domain, value)]
            rules += [Rule.clause(self._is_not(index, value)) for value in holes]
        return self._literals[index]

    def _is_not(self, index: int, value: int) -> list[Literal]:
        bits, rank = self._bits(index), value - self._reading.domains[index][0]
        return [-bit for bit in bits[max(rank - 1, 0) : rank]] + bits[rank : rank + 1]

    def _counted(self, linear: Linear) -> Rule | None:
        """The constraint as a count of true literals, in units of the factors' common divisor."""
        total, domains = linear.sum, self._reading.domains
        terms = [
            (self._bits(index), factor) for index, factor in zip(total.variables, total.factors, strict=True)
        ]
        unit = math.gcd(*[factor for bits, factor in terms if bits]) or 1
        least, literals = total.offset, []
        for (bits, factor), index in zip(terms, total.variables, strict=True):
            if bits and abs(factor) > HEAVIEST_TERM * unit:
                return None
            least += factor * domains[index][0 if factor > 0 else -1]
            literals += (bits if factor > 0 else [-bit for bit in bits]) * (
                abs(factor) // unit if bits else 0
            )
        ends = zip(linear.domain[::2], linear.domain[1::2], strict=True)
        intervals = [
            (max(-((least - low) // unit), 0), min((high - least) // unit, len(literals)))
            for low, high in ends
        ]
        conditions: list[Literal] = []
        for literal, index in zip(linear.conditions, variables_of(linear.conditions), strict=True):
            if bits := self._bits(index):
                conditions.append(bits[0] if literal >= 0 else -bits[0])
            elif domains[index][0] != (literal >= 0):
                return Rule([], [(0, 0)])
        rule = Rule(literals, [(low, high) for low, high in intervals if low <= high], conditions)
        return rule if rule.encoded_size() <= MOST_CLAUSES else None

    def _forbidding(self, constraint: Constraint, variables: list[int]) -> Iterator[Rule]:
        domains = self._reading.domains
        for values in product(*(range(domains[index][0], domains[index][-1] + 1) for index in variables)):
            assignment = dict(zip(variables, values, strict=True))
            if not constraint.holds(assignment):
                yield Rule.clause(
                    [bit for index, value in assignment.items() for bit in self._is_not(index, value)]
                )
