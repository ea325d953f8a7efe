"""The 2-factors of a graph of parts, as equations: exactly one, or two, of some literals hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.parts import Part

Literal: TypeAlias = int  # Twice a variable's number, plus one for its negation. So it can index an array.
Choice: TypeAlias = tuple[Literal, ...]  # A literal for each row of a part.

TRUE: Literal = 0
FALSE: Literal = 1


class Equation(NamedTuple):
    """Exactly `total` of the literals hold. One that is listed twice counts twice."""

    literals: tuple[Literal, ...]
    total: int


class Equations:
    """Each part chooses a row, and each node gets two edges.

    The parts' rows are numbered in turn. Rows in the same one of the `orbits` share a literal, so that only
    symmetric 2-factors are left.
    """

    def __init__(self, parts: Sequence[Part], orbits: Ints) -> None:
        self.literals = 2
        self._equations: dict[Equation, None] = {}
        self._of_orbit: dict[int, Literal] = {}
        self._of_rows: dict[tuple[Literal, ...], Literal] = {}
        bounds = pairwise(np.cumsum([0, *(part.table.size for part in parts)]))
        self.choices = [self._choice(orbits[first:last].tolist()) for first, last in bounds]

        edges: dict[int, list[Literal]] = defaultdict(list)  # A part gives the node a first or second edge.
        for part, choice in zip(parts, self.choices, strict=True):
            check_time()
            for node, degrees in zip(part.frontier, part.table.degrees.T, strict=True):
                edges[node] += [self._one_of(choice, (degrees >= edge).tolist()) for edge in (1, 2)]
        for literals in edges.values():
            self._add([literal for literal in literals if literal > FALSE], 2 - literals.count(TRUE))

    def __iter__(self) -> Iterator[Equation]:
        return iter(self._equations)

    def _new(self) -> Literal:
        self.literals += 2
        return self.literals - 2

    def _add(self, literals: Sequence[Literal], total: int) -> None:
        assert not literals or 0 < total < len(literals), "pruning the parts has settled any other"
        has_opposites = not set(literals).isdisjoint(literal ^ 1 for literal in literals)
        if has_opposites and (len(literals), total) != (2, 1):
            raise GaveUp  # Only a symmetry does this, and seldom. Propagation could miss a conflict in it.
        if literals and not has_opposites:
            self._equations[Equation(tuple(sorted(literals)), total)] = None

    def _choice(self, orbits: list[int]) -> Choice:
        if len(orbits) == 1:
            return (TRUE,)
        if len(orbits) == 2 and orbits[0] not in self._of_orbit:
            self._of_orbit |= {orbits[0]: (first := self._new()), orbits[1]: first ^ 1}
        self._of_orbit |= {
            orbit: self._new() for orbit in dict.fromkeys(orbits) if orbit not in self._of_orbit
        }
        choice = tuple(self._of_orbit[orbit] for orbit in orbits)
        self._add(choice, 1)
        return choice

    def _one_of(self, choice: Choice, marks: list[bool]) -> Literal:
        """A literal for whether one of the marked rows is chosen."""
        rows = tuple(sorted(compress(choice, marks)))
        others = [row for row, is_marked in zip(choice, marks, strict=True) if not is_marked]
        if not rows or not others:
            return TRUE if rows else FALSE
        if len(rows) == 1 or len(others) == 1:
            return rows[0] if len(rows) == 1 else others[0] ^ 1
        if rows not in self._of_rows:
            literal = self._of_rows[rows] = self._new()
            self._add([literal ^ 1, *rows], 1)
            self._add([literal, *others], 1)
        return self._of_rows[rows]
