"""Opaque rules as counts of true literals, as far as they are small enough, for subtour cuts."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import cast

from cpknight.core.clock import paced
from cpknight.cpsat.constraints import Constraint, Linear, contains, variables_of
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.parsed import ParsedModel
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.ruled_exchange import CycleCover
from cpknight.hamilton.rules import Count
from cpknight.hamilton.sat import Literal
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.engines.translation import Translation

WIDEST_DOMAIN = 32  # An integer takes a Boolean for each of its values.
HEAVIEST_TERM = 16  # A term is repeated as often as its weight.
MOST_ASSIGNMENTS = 1_024  # Up to so many, a rule of any kind becomes the list of those that it forbids.


class OpaqueTranslation:
    def __init__(self, model: FrozenModel[Ints], constraints: list[Constraint]) -> None:
        self._domains = cast(ParsedModel, model.parsed).domains
        self._meanings = cast(TourEncoding, model.encoding).meanings()
        # Each variable is its least value plus a number of true literals, of which the earlier come first.
        self._literals: dict[int, list[Literal]] = {}
        mentioned = {index for constraint in paced(constraints) for index in constraint.variables}
        too_wide = {
            index for index in mentioned if self._domains[index][-1] - self._domains[index][0] > WIDEST_DOMAIN
        }
        too_wide.update(self._meanings.positions)
        self._constraints = [each for each in paced(constraints) if too_wide.isdisjoint(each.variables)]
        self.left_out = len(constraints) - len(self._constraints)
        arcs = self._meanings.arcs
        self.has_arcs = any(
            index in arcs for constraint in paced(self._constraints) for index in constraint.variables
        )

    def add_to(self, translation: Translation) -> int:
        """Gives how many of the constraints could be stated."""
        self._translation = translation
        return sum(map(self._add, paced(self._constraints)))

    def helpers(self, cover: CycleCover) -> dict[int, int]:
        """The values of the model's variables that have literals here."""
        domains, truth = self._domains, cover.truth
        return {
            index: domains[index][0] + sum([truth[bit] for bit in bits])
            for index, bits in self._literals.items()
        }

    def _add(self, constraint: Constraint) -> bool:
        count = self._counted(constraint) if isinstance(constraint, Linear) else None
        if count is not None and self._translation.add_count(count):
            return True
        variables = list(dict.fromkeys(constraint.variables))
        if (
            len(variables) > MOST_ASSIGNMENTS
            or math.prod(len(self._bits(index)) + 1 for index in variables) > MOST_ASSIGNMENTS
        ):
            return False
        self._translation.graph.rules += list(self._forbidding(constraint, variables))
        return True

    def _bits(self, index: int) -> list[Literal]:
        if index in self._literals:
            return self._literals[index]
        translation, graph, (arcs, moves, visits, _) = (
            self._translation,
            self._translation.graph,
            self._meanings,
        )
        if index in moves:
            self._literals[index] = [translation.move(*moves[index])]
        elif index in arcs:
            self._literals[index] = [translation.link(*arcs[index])]
        elif index in visits:
            self._literals[index] = [graph.visits[visits[index]]]
        else:
            domain = self._domains[index]
            bits = self._literals[index] = [graph.new_variable() for _ in range(domain[-1] - domain[0])]
            graph.rules += [Count.clause([earlier, -later]) for earlier, later in pairwise(bits)]
            holes = [value for value in range(domain[0], domain[-1]) if not contains(domain, value)]
            graph.rules += [Count.clause(self._is_not(index, value)) for value in holes]
        return self._literals[index]

    def _is_not(self, index: int, value: int) -> list[Literal]:
        bits, rank = self._bits(index), value - self._domains[index][0]
        return [-bit for bit in bits[max(rank - 1, 0) : rank]] + bits[rank : rank + 1]

    def _counted(self, linear: Linear) -> Count | None:
        """The constraint as a count of true literals, in units of the factors' common divisor."""
        total, domains = linear.sum, self._domains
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
                return Count([], [(0, 0)])
        return Count(literals, [(low, high) for low, high in intervals if low <= high], conditions)

    def _forbidding(self, constraint: Constraint, variables: list[int]) -> Iterator[Count]:
        domains = self._domains
        for values in product(*(range(domains[index][0], domains[index][-1] + 1) for index in variables)):
            assignment = dict(zip(variables, values, strict=True))
            if not constraint.holds(assignment):
                yield Count.clause(
                    [bit for index, value in assignment.items() for bit in self._is_not(index, value)]
                )
