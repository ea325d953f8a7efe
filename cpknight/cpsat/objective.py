"""Objectives in whole numbers. Left to scale floats itself, CP-SAT can call a wrong answer optimal."""

from __future__ import annotations

import heapq
import math
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from operator import mul
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.core.numbers import as_ratio
from cpknight.cpsat import bulk
from cpknight.cpsat.expressions import Assignment
from cpknight.graphs.adjacency import Ints

# CP-SAT reports its bound as a float, which holds whole numbers up to here.
_MAX_TOTAL = 2**53
_MANY = 20_000  # Terms.
# CP-SAT refuses a sum that could reach this.
_OVERFLOW = 2**62 - 1
# If even the largest weight rounds to fewer units than this, little is left of the objective.
_FEWEST_UNITS = 1_000
# Weights too finely graded for whole numbers are rounded; "optimal" then holds to this relative error.
TOLERANCE = Fraction(1, 10**9)


@dataclass(frozen=True, eq=False)
class Objective:
    """A weighted sum to minimise or maximise, in which at most `terms_used` variables are not zero."""

    indices: Ints  # Of the variables.
    weights: Sequence[float | Fraction]
    maximise: bool = False
    offset: float | Fraction = 0
    terms_used: int | None = None
    sizes: Sequence[int] | None = (
        None  # The largest absolute value of each variable, unless all are Booleans.
    )
    widest: str = ""  # The name of the variable with the largest.

    @classmethod
    def read(cls, cp: cp_model.CpModel) -> Objective | None:
        """The objective that is set on a native model."""

        def of(terms: Any, weights: list[Any], maximise: bool, offset: float | Fraction) -> Objective:
            indices, variables = list(terms.vars), cp.proto.variables
            for index in (min(indices), max(indices)) if indices else ():
                if not 0 <= index < len(variables):
                    raise InputError(f"the objective has a variable, number {index}, of another model")
            sizes = [max(map(abs, variables[index].domain), default=0) for index in paced(indices)]
            widest = variables[indices[sizes.index(max(sizes))]].name if indices else ""
            return cls(np.array(indices, dtype=np.int64), weights, maximise, offset, None, sizes, widest)

        # Reading a field that is absent would create it.
        if cp.proto.has_floating_point_objective():
            real = cp.proto.floating_point_objective
            for weight in (*real.coeffs, real.offset):
                if not math.isfinite(weight):
                    raise InputError(f"the objective has the weight {weight}, which is not a finite number")
            return of(real, list(real.coeffs), real.maximize, real.offset)
        if not cp.proto.has_objective():
            return None
        whole = cp.proto.objective
        if not math.isfinite(whole.scaling_factor + whole.offset):
            raise InputError(
                f"the objective is scaled by {whole.scaling_factor} and offset by {whole.offset}"
            )
        scale = _whole_if_possible(_exact(whole.scaling_factor or 1))
        weights = [scale * weight for weight in whole.coeffs]
        return of(whole, weights, scale < 0, _whole_if_possible(scale * _exact(whole.offset)))

    def less(self, base: int, is_counted: Iterable[bool], count: int) -> Objective:
        """The same with smaller weights, given that just `count` of the counted variables are 1."""
        if not base:
            return self
        weights = [
            (weight if isinstance(weight, int) else _exact(weight)) - base * counts
            for weight, counts in zip(self.weights, is_counted, strict=False)
        ]
        return replace(self, weights=weights, offset=self.offset + base * count)

    @cached_property
    def _scaled(self) -> tuple[Ints, Fraction, Fraction]:
        """Whole costs to minimise, what one unit of cost is worth, and the most that rounding can add."""
        if (rounded_floats := self._rounded_floats()) is not None:
            return rounded_floats
        # A large graph has each weight many times, and exact arithmetic is slow.
        reach, terms = Counter[Any](), Counter[Any]()
        for (weight, size), count in paced(
            Counter(zip(self.weights, self.sizes or repeat(1), strict=False)).items()
        ):
            reach[weight] += size * count
            terms[weight] += count * bool(size)
        ratios = [as_ratio(weight) if size else (0, 1) for weight, size in paced(reach.items())]
        scale = math.lcm(*{denominator for _, denominator in ratios})
        sign = -1 if self.maximise else 1
        exact = [sign * numerator * (scale // denominator) for numerator, denominator in paced(ratios)]
        total = sum(map(mul, map(abs, exact), reach.values()))
        if Fraction(total, scale) + abs(_exact(self.offset)) > sys.float_info.max:
            heaviest = max(map(float, self.weights), key=math.fabs)
            raise InputError(f"the weight {heaviest:g} makes the objective overflow a float")

        step = math.gcd(*exact) or 1
        # A domain that is wider than it need be is no reason to round.
        is_exact = (
            sum(map(mul, map(abs, exact), terms.values())) <= _MAX_TOTAL * step and total < _OVERFLOW * step
        )
        step = step if is_exact else max(step, total // _MAX_TOTAL + 1)
        rounded = [(2 * cost + step) // (2 * step) for cost in paced(exact)]
        error = 0
        if not is_exact:
            self._check_detail(rounded)
            errors = dict(
                zip(
                    reach,
                    (abs(units * step - cost) for units, cost in paced(zip(rounded, exact, strict=True))),
                    strict=True,
                )
            )
            each = map(mul, map(errors.__getitem__, self.weights), self.sizes or repeat(1))
            error = sum(heapq.nlargest(self.terms_used or len(self.weights), paced(each)))
        cost_of = dict(zip(reach, rounded, strict=True))
        costs = np.fromiter(map(cost_of.__getitem__, self.weights), np.int64, len(self.weights))
        return costs, Fraction(sign * step, scale), Fraction(error, scale)

    def _rounded_floats(self) -> tuple[Ints, Fraction, Fraction] | None:
        """The same in arrays, for very many floats of which a few already show that they must be rounded."""
        if len(self.weights) < _MANY or set(map(type, self.weights)) != {float} or max(self.sizes or [1]) > 1:
            return None
        weights, sample = (
            np.array(self.weights),
            [_exact(each) for each in self.weights[:: len(self.weights) // 100]],
        )
        unit = Fraction(
            math.gcd(*(each.numerator for each in sample)), math.lcm(*(each.denominator for each in sample))
        )
        if not 0 < 2 * _MAX_TOTAL * unit < (total := float(np.abs(weights).sum())) < 1e300:
            return None
        step = (-1.001 if self.maximise else 1.001) * total / _MAX_TOTAL
        costs = np.rint(weights / step)
        errors = np.sort(np.abs(costs * step - weights) + 4 * np.spacing(np.abs(weights) + abs(step)))
        error = math.fsum(errors[-(self.terms_used or len(errors)) :].tolist())
        return costs.astype(np.int64), Fraction(step), Fraction(error)

    def _check_detail(self, rounded: list[int]) -> None:
        if max(map(abs, rounded)) < _FEWEST_UNITS:
            raise InputError(
                f"{quote(self.widest)} can reach {max(self.sizes or [1]):,}, which is too much for the "
                "objective's weights; narrow its domain"
            )

    @property
    def costs(self) -> Ints:
        """The whole number that each variable is weighted by in the cost, which is what CP-SAT minimises."""
        return self._scaled[0]

    @property
    def unit(self) -> Fraction:
        """What one unit of cost adds to the objective."""
        return self._scaled[1]

    @property
    def is_exact(self) -> bool:
        return self._scaled[2] == 0

    def minimise_cost(self, cp: cp_model.CpModel) -> None:
        cp.clear_objective()  # type: ignore[no-untyped-call]
        self._write_cost(cp.proto.objective)
        cp.proto.objective.scaling_factor = 1

    def fix_cost(self, cp: cp_model.CpModel, cost: int) -> None:
        self._write_cost(linear := cp.proto.constraints.add().linear)
        linear.domain.extend([cost, cost])

    def _write_cost(self, terms: Any) -> None:
        bulk.extend(terms.vars, self.indices[self.costs != 0])
        bulk.extend(terms.coeffs, self.costs[self.costs != 0])

    def set_on(self, cp: cp_model.CpModel) -> None:
        """Make this the native model's objective, in its true units."""
        self.minimise_cost(cp)
        unit = self._scaled[1]
        cp.proto.objective.scaling_factor = float(unit)
        cp.proto.objective.offset = float(_exact(self.offset) / unit)

    def cost_of(self, values: Assignment) -> int:
        return int(np.asarray(values)[self.indices] @ self.costs)

    def value_of(self, values: Assignment) -> float:
        amounts = np.asarray(values)[self.indices]
        terms = (_exact(self.weights[term]) * int(amounts[term]) for term in np.flatnonzero(amounts).tolist())
        return self._plain(sum(terms, _exact(self.offset)))

    def reaches(self, values: Assignment, least_cost: float) -> bool:
        """Whether the search went on until its bound met the cost of `values`."""
        return self.cost_of(values) <= _whole_numbers_near(least_cost)[1]

    def is_best(self, values: Assignment, least_cost: float) -> bool:
        """Whether the bound on the cost proves `values` best, in spite of any rounding."""
        _, unit, rounding = self._scaled
        low, high = _whole_numbers_near(least_cost)
        error = 2 * rounding + (high - low) * abs(unit)
        close_enough = error <= TOLERANCE * abs(self.value_of(values)) and not self._is_whole
        return self.reaches(values, least_cost) and (error == 0 or close_enough)

    def is_proved_by(self, values: Assignment, least_cost: int) -> bool:
        """The same for a bound that is free of CP-SAT's noise."""
        rounding = self._scaled[2]
        close_enough = 2 * rounding <= TOLERANCE * abs(self.value_of(values)) and not self._is_whole
        return self.cost_of(values) <= least_cost and (rounding == 0 or close_enough)

    def bound(self, least_cost: float) -> float:
        """The best value that a solution could have, given a bound on its cost."""
        _, unit, error = self._scaled
        low, _ = _whole_numbers_near(least_cost)
        return self._plain(low * unit + (error if self.maximise else -error) + _exact(self.offset))

    @cached_property
    def _is_whole(self) -> bool:
        return all(issubclass(kind, int) for kind in {*map(type, self.weights), type(self.offset)})

    def _plain(self, number: Fraction) -> float:
        return round(number) if self._is_whole else float(number)


def _whole_numbers_near(bound: float) -> tuple[int, int]:
    """The least and the most that CP-SAT's bound can stand for: it may report 3 as 2.9999999999."""
    noise = Fraction(max(0.25, 4 * math.ulp(bound)))
    low = math.ceil(Fraction(bound) - noise)
    return low, max(low, math.floor(Fraction(bound) + noise))


def _exact(number: float | Fraction) -> Fraction:
    return Fraction(*as_ratio(number))


def _whole_if_possible(number: Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number
