"""A graph with a Boolean for each link, rules that count true literals, and the clauses for them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.sat import Clause, Literal, SatSolver

MOST_COMBINATIONS = 100  # Up to so many, a bound on a sum needs no new variables.


class Count(NamedTuple):
    """If all the `conditions` are true, the number of true `literals` lies in one of the `intervals`.

    A literal that is listed twice counts twice.
    """

    literals: Sequence[Literal]
    intervals: Sequence[tuple[int, int]]
    conditions: Sequence[Literal] = ()

    @classmethod
    def clause(cls, literals: Sequence[Literal]) -> Count:
        return cls(literals, [(1, max(len(literals), 1))])

    def count(self, truth: list[bool]) -> int:
        """`truth` is indexed by literal, so its second half, read from the end, has the negations."""
        return sum([truth[literal] for literal in self.literals])

    def holds(self, truth: list[bool]) -> bool:
        for literal in self.conditions:
            if not truth[literal]:
                return True
        count = self.count(truth)
        return any(low <= count <= high for low, high in self.intervals)

    def encoded_size(self) -> int:
        """Roughly how many clauses it takes."""
        size = len(self.literals)
        return sum(size * min(end, size - end) for interval in self.intervals for end in interval)

    def clauses(self, solver: SatSolver) -> Iterator[Clause]:
        excuses = [-literal for literal in self.conditions]
        if len(self.intervals) == 1:
            yield from _between(self.literals, *self.intervals[0], excuses, solver)
            return
        choices = [solver.new_variable() for _ in self.intervals]
        yield [*excuses, *choices]
        for choice, (low, high) in zip(choices, self.intervals, strict=True):
            yield from _between(self.literals, low, high, [-choice], solver)


@dataclass
class RuledGraph:
    """Link number i, an edge or an arc, has the variable i + 1. Other variables come from `new_variable`."""

    size: int
    links: Ints  # A row of two nodes for each.
    directed: bool
    visits: dict[int, Literal] = field(default_factory=dict)  # For the nodes that may be left out.
    rules: list[Count] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.variables = len(self.links)

    def new_variable(self) -> Literal:
        self.variables += 1
        return self.variables

    @cached_property
    def link_to(self) -> list[dict[int, Literal]]:
        """For each node, the variable of its link to each neighbour."""
        links: list[dict[int, Literal]] = [{} for _ in range(self.size)]
        for variable, (u, v) in paced(enumerate(self.links.tolist(), 1)):
            links[u][v] = variable
            if not self.directed:
                links[v][u] = variable
        return links

    @cached_property
    def rules_of(self) -> list[list[Count]]:
        """By variable."""
        rules: list[list[Count]] = [[] for _ in range(self.variables + 1)]
        for rule in paced(self.rules):
            for variable in {abs(literal) for literal in (*rule.literals, *rule.conditions)}:
                rules[variable].append(rule)
        return rules


def _between(
    literals: Sequence[Literal], low: int, high: int, excuses: list[Literal], solver: SatSolver
) -> Iterator[Clause]:
    for terms, most in ((literals, high), ([-literal for literal in literals], len(literals) - low)):
        if most < len(terms):
            for clause in _at_most(terms, most, solver):
                yield [*excuses, *clause]


def _at_most(literals: Sequence[Literal], most: int, solver: SatSolver) -> Iterator[Clause]:
    if most <= 0 or math.comb(len(literals), most + 1) <= MOST_COMBINATIONS:
        return combinations([-literal for literal in literals], max(most + 1, 0))
    return iter(solver.at_most(literals, most))
