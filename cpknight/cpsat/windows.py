"""Large-neighbourhood search: CP-SAT mends or improves a solution in one small window at a time."""

from __future__ import annotations

import random
from collections.abc import Collection, Generator, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ortools.sat.python.cp_model import LinearExpr

from cpknight.core.clock import check_time, paced
from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps
from cpknight.core.result import Status
from cpknight.cpsat import engine
from cpknight.cpsat.constraints import Constraint, Linear, Submodel, Sum, Values
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parameters import LEAN
from cpknight.cpsat.reading import Reading
from cpknight.cpsat.structure import Structure

FIRST_SIZE, LEAST_SIZE, GROWTH = 40, 12, 1.1
# Counted and not timed, so that the same seed gives the same answer.
EFFORT = {"max_number_of_conflicts": 1_500, "max_deterministic_time": 1.0}
FRUITLESS_WINDOWS = 60  # After which mending gives up.
HELPER_HOPS = 3  # How far a window reaches for the helper variables that depend on it.
WIDE = 64  # A constraint with more variables ties no two of them closely.
WORK_PER_WINDOW, WORK_PER_VARIABLE, WORK_PER_CONFLICT = 0.003, 3e-5, 6e-5


class Windows:
    def __init__(self, reading: Reading, structure: Structure, options: Options) -> None:
        self._reading, self._structure = reading, structure
        self._options = replace(options.for_a_part(), workers=1)
        self._chance = random.Random(options.seed)
        self._size: float = FIRST_SIZE
        self._helpers: dict[Constraint, list[int]] = {}
        self._work = 0.0
        self.count = 0

    def completed(self, known: Mapping[int, int]) -> list[int] | Status:
        """A solution of the whole model with the known values; or whether there is proved to be none."""
        values, unknown = self._filled(known)
        if not unknown:
            return values if self._reading.accepts(values) else Status.INFEASIBLE
        outcome, found = self._solve(self._submodel(unknown, values, soft={})[0], values)
        if found is None:
            return outcome.status
        return found if self._reading.accepts(found) else Status.INFEASIBLE

    def alone(self, variables: Collection[int]) -> dict[int, int] | Status:
        """Values that keep the constraints among these variables alone, which any solution must."""
        submodel = Submodel({index: self._reading.domains[index] for index in variables}, None)
        for constraint in paced(self._reading.around(variables)):
            submodel.require(constraint)
        outcome = engine.run(submodel.cp, self._options, EFFORT)
        return (
            outcome.status
            if outcome.values is None
            else dict(zip(variables, outcome.values.tolist(), strict=False))
        )

    def mended(self, known: Mapping[int, int]) -> Steps[list[int]]:
        """From values that keep the puzzle's own constraints, to values that keep the rules too."""
        if isinstance(completed := self.completed(known), list):
            return completed
        values, unknown = self._filled(known)
        if unknown:
            rules = {
                rule: self._most_excess(rule) for rule in self._reading.rules if isinstance(rule, Linear)
            }
            values = self._least_broken(unknown, values, rules)[1] or values
        broken, fruitless = self._excesses(values, self._reading.constraints), 0
        while broken:
            yield self._spent()
            if fruitless > FRUITLESS_WINDOWS:
                raise GaveUp
            culprit = self._chance.choice(list(broken))
            free = self._window(values, culprit)
            outcome, found = self._least_broken(free, values, broken)
            after = broken if found is None else self._excesses(found, [*broken, *self._reading.around(free)])
            is_better = sum(after.values()) < sum(broken.values())
            if (
                found is not None
                and sum(after.values()) <= sum(broken.values())
                and after.keys() <= broken.keys()
            ):
                values, broken = found, after
            fruitless = 0 if is_better else fruitless + 1
            self._resize(outcome, is_better)
        if not self._reading.accepts(values):
            raise GaveUp
        return values

    def improvements(
        self, values: list[int], objective: Objective
    ) -> Generator[tuple[float, list[int] | None], list[int] | None, None]:
        """For each window, its work and any better solution. A better one from elsewhere may be sent in."""
        cost = Sum([variable.index for variable in objective.variables], objective.costs)
        factors = dict(zip(cost.variables, cost.factors, strict=True))
        while True:
            free = self._window(values, None, self._chance.choice(cost.variables or [0]))
            submodel = self._submodel(free, values, soft={})[0]
            terms = [index for index in free if index in factors]
            part = Sum(terms, [factors[index] for index in terms])
            if terms:
                submodel.cp.add(submodel.expression(part) <= part.value(values))
                submodel.cp.minimize(submodel.expression(part))
            outcome, found = self._solve(submodel, values, is_hinted=True)
            is_better = False
            if found is not None and not self._reading.broken(found, self._reading.around(free)):
                is_better, values = part.value(found) < part.value(values), found
            self._resize(outcome, is_better)
            values = (yield self._spent(), values if is_better else None) or values

    def _filled(self, known: Mapping[int, int]) -> tuple[list[int], list[int]]:
        """Values for all the variables, and those for which they are only guesses."""
        domains = self._reading.domains
        values = [int(known.get(index, domain[0])) for index, domain in enumerate(domains)]
        return values, [i for i, domain in enumerate(domains) if i not in known and domain[0] != domain[-1]]

    def _most_excess(self, rule: Linear) -> int:
        """A slack with a wider range than it needs would slow CP-SAT to a crawl."""
        domains, total = self._reading.domains, rule.sum
        extremes = [
            {
                index: domains[index][0 if factor * sign > 0 else -1]
                for index, factor in zip(total.variables, total.factors, strict=True)
            }
            for sign in (1, -1)
        ]
        return max(1, *(rule.excess(values) for values in extremes if not rule.is_met(values)), 1)

    def _excesses(self, values: Values, constraints: Iterable[Constraint]) -> dict[Constraint, int]:
        broken = self._reading.broken(values, dict.fromkeys(constraints))
        return {each: each.excess(values) if isinstance(each, Linear) else 1 for each in broken}

    def _window(self, values: Values, culprit: Constraint | None, variable: int | None = None) -> list[int]:
        """The structure's variables near a constraint or a variable, and the helpers that follow them."""
        seeds = [variable] if culprit is None else culprit.variables
        seeds = seeds if len(seeds) <= 4 else [self._chance.choice(seeds)]
        focus = [
            found for seed in seeds if seed is not None for found in self._nearest_in_the_structure(seed)
        ]
        free = dict.fromkeys(self._structure.window(values, focus, round(self._size), self._chance))
        fresh = [*free, *(index for index in seeds if index is not None and self._is_helper(index))]
        for _ in range(HELPER_HOPS):
            free.update(dict.fromkeys(fresh))
            fresh = [
                index
                for each in self._reading.around(fresh)
                for index in self._helpers_of(each)
                if index not in free
            ]
        return list(free | dict.fromkeys(fresh))

    def _is_helper(self, index: int) -> bool:
        return index not in self._structure.variables and not self._reading.is_constant(index)

    def _helpers_of(self, constraint: Constraint) -> list[int]:
        if constraint not in self._helpers:
            variables, domains = constraint.variables, self._reading.domains
            # Of a wide sum, only the total can follow a window.
            self._helpers[constraint] = [
                index
                for index in variables
                if self._is_helper(index) and (len(variables) <= WIDE or domains[index] != [0, 1])
            ][:WIDE]
        return self._helpers[constraint]

    def _nearest_in_the_structure(self, index: int) -> list[int]:
        for _ in range(4 * HELPER_HOPS):
            if index in self._structure.variables:
                return [index]
            if constraints := self._reading.around([index]):
                index = self._chance.choice(self._chance.choice(constraints).variables)
        return []

    def _submodel(
        self, free: list[int], values: Values, soft: Mapping[Any, int]
    ) -> tuple[Submodel, list[Any]]:
        """A `soft` linear constraint may miss its domain by so much. Returns the slack variables too."""
        submodel, slacks = Submodel({index: self._reading.domains[index] for index in free}, values), []
        for constraint in paced(self._reading.around(free)):
            if constraint in soft and isinstance(constraint, Linear):
                slacks += [submodel.cp.new_int_var(0, soft[constraint], "") for _ in "+-"]
                submodel.require(constraint, slack=slacks[-2] - slacks[-1])
            else:
                submodel.require(constraint)
        return submodel, slacks

    def _least_broken(
        self, free: list[int], values: Values, soft: Mapping[Any, int]
    ) -> tuple[engine.Outcome, list[int] | None]:
        submodel, slacks = self._submodel(free, values, soft)
        submodel.cp.minimize(LinearExpr.sum(slacks))
        return self._solve(submodel, values, is_hinted=True)

    def _solve(
        self, submodel: Submodel, values: Values, *, is_hinted: bool = False
    ) -> tuple[engine.Outcome, list[int] | None]:
        check_time()
        if is_hinted:
            hint = submodel.cp.proto.solution_hint
            hint.vars.extend(range(len(submodel.variables)))
            hint.values.extend([values[index] for index in submodel.variables])
        options = replace(self._options, seed=self._chance.randrange(2**31))
        outcome = engine.run(submodel.cp, options, {**LEAN, **EFFORT})
        self.count += 1
        self._work += WORK_PER_WINDOW + WORK_PER_VARIABLE * len(submodel.variables)
        self._work += WORK_PER_CONFLICT * outcome.stats.get("conflicts", 0)
        if outcome.values is None:
            return outcome, None
        found = list(values)
        for index, value in zip(submodel.variables, outcome.values.tolist(), strict=False):
            found[index] = value
        return outcome, found

    def _resize(self, outcome: engine.Outcome, is_better: bool) -> None:
        """A window that was too hard shrinks, and one that was searched in vain grows."""
        if not is_better:
            is_easy = outcome.status in (Status.OPTIMAL, Status.INFEASIBLE)
            self._size = max(
                LEAST_SIZE, min(self._size * GROWTH ** (1 if is_easy else -1), len(self._structure.variables))
            )

    def _spent(self) -> float:
        work, self._work = self._work, 0.0
        return work
