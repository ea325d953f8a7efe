"""Variables and constraints in Python, so that CP-SAT can be given any part of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from operator import itemgetter
from random import Random
from typing import Generic

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp
from cpknight.cpsat import solver
from cpknight.cpsat.constraints import Constraint, Submodel, Sum, contains
from cpknight.cpsat.parameters import Parameters
from cpknight.graphs.adjacency import Ints

# Counted and not timed, so that the same seed gives the same answer.
EFFORT = {"max_number_of_conflicts": 1_500, "max_deterministic_time": 1.0}


class Space:
    """A point in it is an array with a value for each variable. It costs `costs @ values + offset`."""

    def __init__(
        self,
        domains: list[list[int]],
        constraints: list[Constraint],
        costs: Ints | None = None,
        offset: int = 0,
    ) -> None:
        self.domains, self.constraints, self.offset = domains, constraints, offset
        self.costs = np.zeros(len(domains), dtype=np.int64) if costs is None else costs
        self.least, self.most = (np.fromiter(map(itemgetter(end), domains), np.int64) for end in (0, -1))

    def cost(self, values: Ints) -> int:
        return int(values @ self.costs) + self.offset

    def cost_in(self, submodel: Submodel) -> Sum:
        return submodel.free_part(self.costly, self.costs[self.costly], self.offset)

    @cached_property
    def costly(self) -> Ints:
        """The variables that have a cost."""
        return np.flatnonzero(self.costs)

    def broken(self, values: Ints, among: Iterable[Constraint] | None = None) -> list[Constraint]:
        plain = values.data  # It gives Python's own ints, which are quicker and cannot overflow.
        return [each for each in paced(self.constraints if among is None else among) if not each.holds(plain)]

    def accepts(self, values: Ints) -> bool:
        """Whether every domain and every constraint holds."""
        return (
            bool(((self.least <= values) & (values <= self.most)).all())
            and all(contains(self.domains[index], values[index]) for index in self._with_holes)
            and not self.broken(values)
        )

    @cached_property
    def _with_holes(self) -> list[int]:
        return list(np.flatnonzero(np.fromiter(map(len, self.domains), np.int64) > 2).tolist())

    def around(self, variables: Iterable[int]) -> list[Constraint]:
        """The constraints that have any of these variables, each once, and the global ones."""
        lists = self._constraints_of
        return [*{each: None for index in variables for each in lists.get(index, ())}, *self._global]

    @cached_property
    def _constraints_of(self) -> Mapping[int, list[Constraint]]:
        lists = defaultdict(list)
        for constraint in paced(self.constraints):
            for index in () if constraint.is_global else constraint.variables:
                lists[index].append(constraint)
        return lists

    @cached_property
    def _global(self) -> list[Constraint]:
        return [constraint for constraint in self.constraints if constraint.is_global]

    def submodel(self, free: Iterable[int], values: Ints | None) -> Submodel:
        """As yet without constraints."""
        return Submodel(
            {index: self.domains[index] for index in free}, None if values is None else values.data
        )


class SearchSpace(Space, ABC, Generic[A]):
    """A model in the form in which it is best searched, with the way between its points and answers.

    It may overlook a constraint, or put a cost too low. The model has the last word on what is found here.
    """

    rules: list[Constraint]  # The constraints that an answer may break.
    own: Ints  # The variables that make up an answer. All others are helpers.

    @abstractmethod
    def points(self, found: Found[A]) -> list[tuple[Ints, list[int]]]:
        """For each way to write the answer: a point, and the helpers whose values in it are only guesses."""

    @abstractmethod
    def found(self, values: Ints) -> Found[A]: ...

    @abstractmethod
    def near(self, values: Ints, focus: list[int], size: int, rng: Random) -> list[int]:
        """The variables of about so many nodes or pieces, near some of its `own` or else anywhere."""


def solved(submodel: Submodel, options: Options, tuning: Parameters) -> tuple[solver.Response, Ints | None]:
    """With the whole point that CP-SAT found, if it did."""
    try:
        response = solver.run(submodel.cp, options, tuning)
    except solver.InvalidModel:  # With a slack, a sum that was near the limit of 64 bits may pass it.
        raise GaveUp from None
    return response, point_of(submodel, response)


def point_of(submodel: Submodel, response: solver.Response) -> Ints | None:
    if response.values is None or submodel.values is None:
        return None
    values = np.array(submodel.values)
    values[list(submodel.variables)] = response.values[: len(submodel.variables)]
    return values
