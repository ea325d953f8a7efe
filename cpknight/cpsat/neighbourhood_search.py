"""Large neighbourhood search: CP-SAT repairs or improves a solution, one small window of it at a time."""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Generic

import numpy as np
from ortools.sat.python.cp_model import LinearExpr

from cpknight.core.clock import check_time, paced
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp
from cpknight.core.race import Steps
from cpknight.core.result import Status
from cpknight.cpsat.constraints import Constraint, Linear
from cpknight.cpsat.parameters import LEAN
from cpknight.cpsat.parts import BOOLEAN
from cpknight.cpsat.space import EFFORT, SearchSpace, solved
from cpknight.graphs.adjacency import Ints

FIRST_SIZE, LEAST_SIZE, GROWTH = 40, 12, 1.1
FRUITLESS_WINDOWS = 60  # After which a repair gives up.
FRUITFUL_SHARE = 4  # While it gains, a repair gets so many times the work of its rivals.
HELPER_HOPS = 3  # How far a window reaches for the helper variables that depend on it.
WIDE = 64  # A constraint with more variables ties no two of them closely.
MANY_SLACKS = 100  # With more, a window needs a linear relaxation, as one with costs does.
LARGEST_COST = 10**5  # In a window. Larger ones are scaled down, as the search need not be exact.
WORK_TO_SETTLE = 5e-5  # For each constraint. It is reported beforehand, so that rivals have their turn first.
WORK_PER_WINDOW, WORK_PER_VARIABLE = 0.003, 4e-5
# Many quick windows gain more than a few thorough ones.
_WITHOUT_COSTS = {"max_deterministic_time": 0.25}
_WITH_COSTS = {"linearization_level": 1, "max_deterministic_time": 0.1}


class NeighbourhoodSearch(Generic[A]):
    def __init__(self, space: SearchSpace[A], options: Options, stats: dict[str, Any]) -> None:
        self._space, self._stats = space, stats
        self._is_own = np.zeros(len(space.domains), dtype=bool)
        self._is_own[space.own] = True
        self._is_helper = ~self._is_own & (space.least < space.most)
        self._options = replace(options.for_a_part(), workers=1)
        self._rng = random.Random(options.seed)
        self._size: float = FIRST_SIZE
        self._helpers: dict[Constraint, list[int]] = {}
        self._work = 0.0
        # The incumbent that `improved` set out from, and where it has drifted to at no greater cost.
        self._origin: Found[A] | None = None
        self._current = space.least

    def repaired(self, found: Found[A]) -> Steps[Found[A]]:
        """From an answer that keeps the builder's own constraints, to one that keeps the rules too."""
        space, fruitless = self._space, 0
        starts = space.points(found)
        yield WORK_TO_SETTLE * len(space.constraints) * sum(bool(unknown) for _, unknown in starts)
        values, broken = min(map(self._settled, starts), key=lambda way: sum(way[1].values()))
        while broken:
            yield self._spent()
            if fruitless > FRUITLESS_WINDOWS:
                raise GaveUp
            culprits = self._rng.choice(list(broken)).variables
            free = self._window(values, culprits if len(culprits) <= 4 else [self._culprit(culprits, values)])
            is_easy, changed = self._best(free, values, broken)
            there = {each: broken[each] for each in space.around(free) if each in broken}
            after = there if changed is None else self._excesses(changed, space.around(free))
            before, now = sum(there.values()), sum(after.values())
            if changed is not None and now <= before and after.keys() <= there.keys():
                values, broken = (
                    changed,
                    {each: by for each, by in broken.items() if each not in there} | after,
                )
            fruitless = 0 if now < before else fruitless + 1
            self._work /= FRUITFUL_SHARE if now < before else 1
            self._resize(is_easy, now < before)
        return replace(space.found(values), method=found.method)

    def improved(self, best: Found[A]) -> Steps[list[Found[A]]]:
        """Search one window of the incumbent. Gives the better solution, if there is one."""
        space = self._space
        if best is not self._origin:
            points = [values for values, broken in map(self._settled, space.points(best)) if not broken]
            if not points:
                raise GaveUp
            self._origin, self._current = best, min(points, key=space.cost)
        values = self._current
        paid = space.costly[space.costs[space.costly] * values[space.costly] > 0]
        free = self._window(
            values, [int(self._rng.choice(paid))] if len(paid) and self._rng.random() < 0.5 else []
        )
        is_easy, changed = self._best(free, values, {})
        gain = -1 if changed is None else space.cost(values) - space.cost(changed)
        if changed is not None and gain >= 0 and not space.broken(changed, space.around(free)):
            self._current = changed
        is_better = gain > 0 and self._current is changed
        self._resize(is_easy, is_better)
        better = [space.found(self._current)] if is_better else []
        yield self._spent()
        return better

    def _settled(self, start: tuple[Ints, list[int]]) -> tuple[Ints, dict[Constraint, int]]:
        """The point with the values for its unknown helpers that do least harm, and what it still breaks."""
        (values, unknown), space = start, self._space
        if unknown:
            settled = self._best(unknown, values, {}, is_hinted=False)[1]
            if settled is None:
                slacks = {rule: self._most_excess(rule) for rule in space.rules if isinstance(rule, Linear)}
                settled = self._best(unknown, values, slacks)[1]
            values = values if settled is None else settled
        return values, self._excesses(values, space.constraints)

    def _most_excess(self, rule: Linear) -> int:
        """A slack with a wider range than it needs would slow CP-SAT to a crawl."""
        least, most = rule.sum.range(self._space.domains)
        return max(1, rule.domain[0] - least, most - rule.domain[-1]) if rule.domain else 1

    def _excesses(self, values: Ints, constraints: Iterable[Constraint]) -> dict[Constraint, int]:
        broken = self._space.broken(values, dict.fromkeys(constraints))
        return {each: each.excess(values.data) if isinstance(each, Linear) else 1 for each in broken}

    def _culprit(self, variables: list[int], values: Ints) -> int:
        """Most of a long sum's variables are 0, so the others are given as good a chance."""
        indices = np.array(variables)
        in_use = indices[values[indices] != 0]
        return int(self._rng.choice(in_use if len(in_use) and self._rng.random() < 0.5 else indices))

    def _window(self, values: Ints, seeds: list[int]) -> list[int]:
        """The answer's variables near some others, and the helpers that follow them."""
        space = self._space
        focus = [found for seed in seeds for found in self._nearest_in_the_answer(seed)]
        free = dict.fromkeys(space.near(values, focus, round(self._size), self._rng))
        fresh = [*free, *(index for index in seeds if self._is_helper[index])]
        for _ in range(HELPER_HOPS):
            free.update(dict.fromkeys(fresh))
            fresh = [
                index for each in space.around(fresh) for index in self._helpers_of(each) if index not in free
            ]
        return list(free | dict.fromkeys(fresh))

    def _helpers_of(self, constraint: Constraint) -> list[int]:
        if constraint not in self._helpers:
            variables, domains = np.array(constraint.variables, dtype=np.int64), self._space.domains
            # Freeing all the Booleans of a wide sum would free half the model, so only its integers go along.
            self._helpers[constraint] = [
                index
                for index in variables[self._is_helper[variables]].tolist()
                if len(variables) <= WIDE or domains[index] != BOOLEAN
            ][:WIDE]
        return self._helpers[constraint]

    def _nearest_in_the_answer(self, index: int) -> list[int]:
        for _ in range(4 * HELPER_HOPS):
            if self._is_own[index]:
                return [index]
            if constraints := [each for each in self._space.around([index]) if not each.is_global]:
                index = self._rng.choice(self._rng.choice(constraints).variables)
        return []

    def _best(
        self, free: list[int], values: Ints, soft: Mapping[Any, int], *, is_hinted: bool = True
    ) -> tuple[bool, Ints | None]:
        """Whether the window was searched to its end, and the best point that was found in it.

        A `soft` linear constraint may miss its domain by so much. To miss by less comes before the cost.
        """
        check_time()
        submodel, slacks = self._space.submodel(free, values), []
        for constraint in paced(self._space.around(free)):
            if constraint in soft and isinstance(constraint, Linear) and submodel.may_enforce(constraint):
                slacks += [submodel.cp.new_int_var(0, soft[constraint], "") for _ in "+-"]
                submodel.require(constraint, slack=slacks[-2] - slacks[-1])
            else:
                submodel.require(constraint)
        cost = self._space.cost_in(submodel)
        unit = 1 + max(map(abs, cost.factors), default=0) // LARGEST_COST
        cost = cost._replace(factors=[round(factor / unit) for factor in cost.factors], offset=0)
        if cost.variables or slacks:
            penalty = 1 + 4 * max(map(abs, cost.factors), default=0)
            submodel.cp.minimize(submodel.expression(cost) + penalty * LinearExpr.sum(slacks))
        if is_hinted:
            submodel.hint(values.data)
        options = replace(self._options, seed=self._rng.randrange(2**31))
        response, point = solved(
            submodel,
            options,
            {
                **LEAN,
                **EFFORT,
                **(_WITH_COSTS if cost.variables or len(slacks) > MANY_SLACKS else _WITHOUT_COSTS),
            },
        )
        self._stats["windows"] = self._stats.get("windows", 0) + 1
        self._work += WORK_PER_WINDOW + WORK_PER_VARIABLE * len(free) + response.work
        return response.status in (Status.OPTIMAL, Status.INFEASIBLE), point

    def _resize(self, is_easy: bool, is_better: bool) -> None:
        """A window that was too hard shrinks, and one that was searched in vain grows."""
        if not is_better:
            self._size = max(
                LEAST_SIZE, min(self._size * GROWTH ** (1 if is_easy else -1), len(self._space.own))
            )

    def _spent(self) -> float:
        work, self._work = self._work, 0.0
        return work
