"""A model of queens, as large neighbourhood search sees it."""

from __future__ import annotations

from functools import cached_property
from random import Random
from typing import cast

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.outcomes import Found, GaveUp
from cpknight.cpsat.constraints import Linear, Unreadable
from cpknight.cpsat.expressions import Assigned
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.space import SearchSpace
from cpknight.graphs.adjacency import Ints
from cpknight.queens.encoding import QueensEncoding
from cpknight.queens.solution import Placement

MOST_PARTNERS = 4


class QueensSpace(SearchSpace[Placement]):
    """It is the model as it stands. A window is a few pieces, with all the places where they could go."""

    def __init__(self, model: FrozenModel[Placement]) -> None:
        if isinstance(parsed := model.parsed, Unreadable):
            raise GaveUp
        super().__init__(parsed.domains, parsed.constraints, model.costs)
        self._encoding = cast(QueensEncoding, model.encoding)
        self.rules, self.own = parsed.rules, self._encoding.variables()

    def points(self, found: Found[Placement]) -> list[tuple[Ints, list[int]]]:
        if found.values is not None:
            return [(np.array(found.values), [])]
        values, is_unknown = self.least.copy(), self.least < self.most
        for indices, given in (Assigned.of(found.helpers), *self._encoding.assignments(found.answer)):
            values[indices], is_unknown[indices] = given, False
        return [(values, np.flatnonzero(is_unknown).tolist())]

    def found(self, values: Ints) -> Found[Placement]:
        return Found(self._encoding.decode(values), helpers=dict(enumerate(values.tolist())))

    def near(self, values: Ints, focus: list[int], size: int, rng: Random) -> list[int]:
        own: list[int] = self.own.tolist()
        if self._encoding.by_rows:
            rows = [*focus, *rng.sample(own, min(size // 2, len(own)))]
            return rows + [partner for row in rows for partner in self._partners.get(row, ())]
        # Some pieces are lifted, with all that attack the focus. Any cell that is then safe may take one.
        pieces = self.own[values[self.own] == 1].tolist()
        lifted = set(rng.sample(pieces, min(size // 4, len(pieces))))
        lifted.update(
            index for line in self._lines if not line.isdisjoint(focus) for index in line if values[index]
        )
        kept = set(pieces) - lifted
        attacked = kept.union(*(line for line in self._lines if not line.isdisjoint(kept)))
        return [index for index in own if index not in attacked]

    @cached_property
    def _partners(self) -> dict[int, list[int]]:
        """The rows that an equation ties to each row, which can only move together."""
        partners: dict[int, list[int]] = {}
        for rule in paced(self.rules):
            is_equation = isinstance(rule, Linear) and len(set(rule.domain)) == 1
            if is_equation and len(rule.variables) <= MOST_PARTNERS:
                for index in rule.variables:
                    partners.setdefault(index, []).extend(rule.variables)
        return partners

    @cached_property
    def _lines(self) -> list[set[int]]:
        rules = set(self.rules)
        own = (each for each in paced(self.constraints) if each not in rules)
        return [set(line.variables) for line in own if isinstance(line, Linear) and line.domain == [0, 1]]
