"""Large neighbourhood search: CP-SAT repairs or improves a solution, one small window of it at a time."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic

from ortools.sat.python.cp_model import LinearExpr

from cpknight.core.clock import check_time, paced
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp, Refuted
from cpknight.core.race import Steps
from cpknight.core.result import Status
from cpknight.cpsat import solver
from cpknight.cpsat.constraints import Constraint, Linear, Submodel, Sum, Unreadable, Values
from cpknight.cpsat.encoding import Neighbourhoods
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.parameters import LEAN, Parameters

FIRST_SIZE, LEAST_SIZE, GROWTH = 40, 12, 1.1
# Counted and not timed, so that the same seed gives the same answer.
EFFORT = {"max_number_of_conflicts": 1_500, "max_deterministic_time": 1.0}
FRUITLESS_WINDOWS = 60  # After which a repair gives up.
HELPER_HOPS = 3  # How far a window reaches for the helper variables that depend on it.
WIDE = 64  # A constraint with more variables ties no two of them closely.
WORK_PER_WINDOW, WORK_PER_VARIABLE, WORK_PER_CONFLICT = 0.003, 3e-5, 6e-5


class NeighbourhoodSearch(Generic[A]):
    """Raises `GaveUp` for a model with constraints that only CP-SAT can read."""

    def __init__(self, model: FrozenModel[A], options: Options, stats: dict[str, Any]) -> None:
        if isinstance(parsed := model.parsed, Unreadable):
            raise GaveUp
        self._model, self._parsed, self._stats = model, parsed, stats
        self._variables = model.encoding.variables()
        self._options = replace(options.for_a_part(), workers=1)
        self._rng = random.Random(options.seed)
        self._size: float = FIRST_SIZE
        self._helpers: dict[Constraint, list[int]] = {}
        self._work = 0.0
        # The incumbent that `improved` set out from, and where it has drifted to at no greater cost.
        self._origin: Found[A] | None = None
        self._current: list[int] = []

    def with_helper_values(self, found: Found[A]) -> Found[A] | Refuted:
        """With values of the helper variables that keep every constraint, unless none provably do."""
        known, broken = self._known(found)
        if broken:
            return Refuted()
        hinted = self._model.hinted_values()
        # The hints for the helpers are tried first.
        for fixed in (hinted | known, known) if hinted.keys() - known.keys() else (known,):
            if not isinstance(values := self._completion(fixed), Refuted):
                return self._with_values(found, values)
        return Refuted()

    def alone(self, variables: Collection[int]) -> dict[int, int] | Refuted:
        """Values that keep the constraints among these variables alone, as any solution must."""
        submodel = Submodel({index: self._parsed.domains[index] for index in variables}, None)
        for constraint in paced(self._parsed.around(variables)):
            submodel.require(constraint)
        response = _run(submodel, self._options, EFFORT)
        if response.status is Status.UNKNOWN:
            raise GaveUp
        return (
            Refuted()
            if response.values is None
            else dict(zip(variables, response.values.tolist(), strict=False))
        )

    def repaired(self, found: Found[A]) -> Steps[Found[A]]:
        """From an answer that keeps the builder's own constraints, to one that keeps the rules too."""
        values, unknown = self._filled(self._known(found)[0])
        if unknown:
            rules = {rule: self._most_excess(rule) for rule in self._parsed.rules if isinstance(rule, Linear)}
            values = self._least_broken(unknown, values, rules)[1] or values
        broken, fruitless = self._excesses(values, self._parsed.constraints), 0
        while broken:
            yield self._spent()
            if fruitless > FRUITLESS_WINDOWS:
                raise GaveUp
            free = self._window(values, self._rng.choice(list(broken)))
            response, changed = self._least_broken(free, values, broken)
            after = (
                broken if changed is None else self._excesses(changed, [*broken, *self._parsed.around(free)])
            )
            before, now = sum(broken.values()), sum(after.values())
            if changed is not None and now <= before and after.keys() <= broken.keys():
                values, broken = changed, after
            fruitless = 0 if now < before else fruitless + 1
            self._resize(response, now < before)
        if not self._parsed.accepts(values):
            raise GaveUp
        return self._with_values(replace(found, cost=None), values)

    def improved(self, best: Found[A]) -> Steps[list[Found[A]]]:
        """Search one window of the incumbent. Gives the better solution, if there is one."""
        if best is not self._origin:
            start = best if best.values is not None else self.with_helper_values(best)
            if isinstance(start, Refuted) or start.values is None:
                raise GaveUp
            self._origin, self._current = best, list(map(int, start.values))
        values, factors = self._current, self._costs
        free = self._window(values, None, self._rng.choice(self._costly_variables))
        submodel = self._submodel(free, values, soft={})[0]
        terms = [index for index in free if index in factors]
        part = Sum(terms, [factors[index] for index in terms])
        if terms:
            submodel.cp.add(submodel.expression(part) <= part.value(values))
            submodel.cp.minimize(submodel.expression(part))
        response, changed = self._solve(submodel, values, is_hinted=True)
        is_better = False
        if changed is not None and not self._parsed.broken(changed, self._parsed.around(free)):
            is_better, self._current = part.value(changed) < part.value(values), changed
        self._resize(response, is_better)
        better = [self._with_values(Found(best.answer), self._current)] if is_better else []
        yield self._spent()
        return better

    @cached_property
    def _costs(self) -> dict[int, int]:
        objective = self._model.objective
        assert objective is not None
        return {
            variable.index: cost for variable, cost in zip(objective.variables, objective.costs, strict=True)
        }

    @cached_property
    def _costly_variables(self) -> list[int]:
        return list(self._costs) or [0]

    @cached_property
    def _neighbourhoods(self) -> Neighbourhoods:
        return self._model.encoding.neighbourhoods(self._parsed)

    def _with_values(self, found: Found[A], values: list[int]) -> Found[A]:
        return replace(found, answer=self._model.encoding.decode(values), values=values)

    def _known(self, found: Found[A]) -> tuple[dict[int, int], int]:
        """The values for the way to write the answer that breaks fewest rules, and how many it is seen to."""

        def broken(known: dict[int, int]) -> int:
            return sum(
                not rule.holds(known)
                for rule in paced(self._parsed.rules)
                if all(i in known for i in rule.variables)
            )

        ways = [{**found.helpers, **way} for way in self._model.encoding.assignments(found.answer)]
        return min(((known, broken(known) if len(ways) > 1 else 0) for known in ways), key=lambda way: way[1])

    def _completion(self, known: Mapping[int, int]) -> list[int] | Refuted:
        values, unknown = self._filled(known)
        if unknown:
            response, completed = self._solve(self._submodel(unknown, values, soft={})[0], values)
            if response.status is Status.UNKNOWN:
                check_time()
                raise GaveUp
            if completed is None:
                return Refuted()
            values = completed
        return values if self._parsed.accepts(values) else Refuted()

    def _filled(self, known: Mapping[int, int]) -> tuple[list[int], list[int]]:
        """Values for all the variables, and those for which they are only guesses."""
        domains = self._parsed.domains
        values = [int(known.get(index, domain[0])) for index, domain in enumerate(domains)]
        return values, [i for i, domain in enumerate(domains) if i not in known and domain[0] != domain[-1]]

    def _most_excess(self, rule: Linear) -> int:
        """A slack with a wider range than it needs would slow CP-SAT to a crawl."""
        domains, total = self._parsed.domains, rule.sum
        extremes = [
            {
                index: domains[index][0 if factor * sign > 0 else -1]
                for index, factor in zip(total.variables, total.factors, strict=True)
            }
            for sign in (1, -1)
        ]
        return max([1, *(rule.excess(values) for values in extremes if not rule.is_met(values))])

    def _excesses(self, values: Values, constraints: Iterable[Constraint]) -> dict[Constraint, int]:
        broken = self._parsed.broken(values, dict.fromkeys(constraints))
        return {each: each.excess(values) if isinstance(each, Linear) else 1 for each in broken}

    def _window(self, values: Values, culprit: Constraint | None, variable: int | None = None) -> list[int]:
        """The answer's variables near a constraint or a variable, and the helpers that follow them."""
        seeds = [variable] if culprit is None else culprit.variables
        seeds = seeds if len(seeds) <= 4 else [self._rng.choice(seeds)]
        focus = [found for seed in seeds if seed is not None for found in self._nearest_in_the_answer(seed)]
        free = dict.fromkeys(self._neighbourhoods(values, focus, round(self._size), self._rng))
        fresh = [*free, *(index for index in seeds if index is not None and self._is_helper(index))]
        for _ in range(HELPER_HOPS):
            free.update(dict.fromkeys(fresh))
            fresh = [
                index
                for each in self._parsed.around(fresh)
                for index in self._helpers_of(each)
                if index not in free
            ]
        return list(free | dict.fromkeys(fresh))

    def _is_helper(self, index: int) -> bool:
        return index not in self._variables and not self._parsed.is_constant(index)

    def _helpers_of(self, constraint: Constraint) -> list[int]:
        if constraint not in self._helpers:
            variables, domains = constraint.variables, self._parsed.domains
            # Freeing all the Booleans of a wide sum would free half the model, so only its integers go along.
            self._helpers[constraint] = [
                index
                for index in variables
                if self._is_helper(index) and (len(variables) <= WIDE or domains[index] != [0, 1])
            ][:WIDE]
        return self._helpers[constraint]

    def _nearest_in_the_answer(self, index: int) -> list[int]:
        for _ in range(4 * HELPER_HOPS):
            if index in self._variables:
                return [index]
            if constraints := self._parsed.around([index]):
                index = self._rng.choice(self._rng.choice(constraints).variables)
        return []

    def _submodel(
        self, free: list[int], values: Values, soft: Mapping[Any, int]
    ) -> tuple[Submodel, list[Any]]:
        """A `soft` linear constraint may miss its domain by so much. Returns the slack variables too."""
        submodel, slacks = Submodel({index: self._parsed.domains[index] for index in free}, values), []
        for constraint in paced(self._parsed.around(free)):
            if constraint in soft and isinstance(constraint, Linear):
                slacks += [submodel.cp.new_int_var(0, soft[constraint], "") for _ in "+-"]
                submodel.require(constraint, slack=slacks[-2] - slacks[-1])
            else:
                submodel.require(constraint)
        return submodel, slacks

    def _least_broken(
        self, free: list[int], values: Values, soft: Mapping[Any, int]
    ) -> tuple[solver.Response, list[int] | None]:
        submodel, slacks = self._submodel(free, values, soft)
        submodel.cp.minimize(LinearExpr.sum(slacks))
        return self._solve(submodel, values, is_hinted=True)

    def _solve(
        self, submodel: Submodel, values: Values, *, is_hinted: bool = False
    ) -> tuple[solver.Response, list[int] | None]:
        check_time()
        if is_hinted:
            hint = submodel.cp.proto.solution_hint
            hint.vars.extend(range(len(submodel.variables)))
            hint.values.extend([values[index] for index in submodel.variables])
        options = replace(self._options, seed=self._rng.randrange(2**31))
        response = _run(submodel, options, {**LEAN, **EFFORT})
        self._stats["windows"] = self._stats.get("windows", 0) + 1
        self._work += WORK_PER_WINDOW + WORK_PER_VARIABLE * len(submodel.variables)
        self._work += WORK_PER_CONFLICT * response.stats.get("conflicts", 0)
        if response.values is None:
            return response, None
        found = list(values)
        for index, value in zip(submodel.variables, response.values.tolist(), strict=False):
            found[index] = value
        return response, found

    def _resize(self, response: solver.Response, is_better: bool) -> None:
        """A window that was too hard shrinks, and one that was searched in vain grows."""
        if not is_better:
            is_easy = response.status in (Status.OPTIMAL, Status.INFEASIBLE)
            self._size = max(
                LEAST_SIZE, min(self._size * GROWTH ** (1 if is_easy else -1), len(self._variables))
            )

    def _spent(self) -> float:
        work, self._work = self._work, 0.0
        return work


def _run(submodel: Submodel, options: Options, tuning: Parameters) -> solver.Response:
    try:
        return solver.run(submodel.cp, options, tuning)
    except solver.InvalidModel:  # With a slack, a sum that was near the limit of 64 bits may pass it.
        raise GaveUp from None
