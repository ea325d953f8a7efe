"""Objectives in whole numbers. Left to scale floats itself, CP-SAT can call a wrong answer optimal."""

from __future__ import annotations

import heapq
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import compress

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.core.numbers import as_ratio
from cpknight.cpsat.expressions import Assignment, largest
from cpknight.graphs.adjacency import Ints

# CP-SAT reports its bound as a float, which holds whole numbers up to here.
_MAX_TOTAL = 2**53
# CP-SAT refuses a sum that could reach this.
_OVERFLOW = 2**62 - 1
# If even the largest weight rounds to fewer units than this, little is left of the objective.
_FEWEST_UNITS = 1_000
# Weights too finely graded for whole numbers are rounded; "optimal" then holds to this relative error.
TOLERANCE = Fraction(1, 10**9)


@dataclass(frozen=True)
class Objective:
    """A weighted sum to minimise or maximise, in which at most `terms_used` variables are not zero."""

    variables: Sequence[cp_model.IntVar]
    weights: Sequence[float | Fraction]
    maximise: bool = False
    offset: float | Fraction = 0
    terms_used: int | None = None

    @classmethod
    def read(cls, cp: cp_model.CpModel) -> Objective | None:
        """The objective that is set on a native model."""

        def variable(index: int) -> cp_model.IntVar:
            if index >= len(cp.proto.variables):
                raise InputError(f"the objective has a variable, number {index}, of another model")
            return cp.get_int_var_from_proto_index(index)

        # Reading a field that is absent would create it.
        if cp.proto.has_floating_point_objective():
            real = cp.proto.floating_point_objective
            for weight in (*real.coeffs, real.offset):
                if not math.isfinite(weight):
                    raise InputError(f"the objective has the weight {weight}, which is not a finite number")
            return cls(list(map(variable, real.vars)), list(real.coeffs), real.maximize, real.offset)
        if not cp.proto.has_objective():
            return None
        whole = cp.proto.objective
        if not math.isfinite(whole.scaling_factor + whole.offset):
            raise InputError(
                f"the objective is scaled by {whole.scaling_factor} and offset by {whole.offset}"
            )
        scale = _whole_if_possible(_exact(whole.scaling_factor or 1))
        weights = [scale * weight for weight in whole.coeffs]
        return cls(
            list(map(variable, whole.vars)),
            weights,
            scale < 0,
            _whole_if_possible(scale * _exact(whole.offset)),
        )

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
    def _scaled(self) -> tuple[list[int], Fraction, Fraction]:
        """Whole costs to minimise, what one unit of cost is worth, and the most that rounding can add."""
        reaches = [largest(variable) for variable in paced(self.variables)]
        ratios = [as_ratio(weight) for weight in paced(self.weights)]
        scale = math.lcm(*{denominator for _, denominator in ratios})
        sign = -1 if self.maximise else 1
        exact = [
            sign * numerator * (scale // denominator) if reach else 0
            for (numerator, denominator), reach in paced(zip(ratios, reaches, strict=True))
        ]
        total = sum(abs(cost) * reach for cost, reach in zip(exact, reaches, strict=True))
        if Fraction(total, scale) + abs(_exact(self.offset)) > sys.float_info.max:
            heaviest = max(map(float, self.weights), key=math.fabs)
            raise InputError(f"the weight {heaviest:g} makes the objective overflow a float")

        step = math.gcd(*exact) or 1
        # A domain that is wider than it need be is no reason to round.
        if sum(map(abs, exact)) <= _MAX_TOTAL * step and total < _OVERFLOW * step:
            return [cost // step for cost in exact], Fraction(sign * step, scale), Fraction(0)

        step = max(step, total // _MAX_TOTAL + 1)
        rounded = [(2 * cost + step) // (2 * step) for cost in paced(exact)]
        self._check_detail(rounded)
        errors = [
            abs(units * step - cost) * reach
            for units, cost, reach in paced(zip(rounded, exact, reaches, strict=True))
        ]
        error = sum(heapq.nlargest(self.terms_used or len(errors), errors))
        return rounded, Fraction(sign * step, scale), Fraction(error, scale)

    def _check_detail(self, rounded: list[int]) -> None:
        if max(map(abs, rounded)) < _FEWEST_UNITS:
            widest = max(self.variables, key=largest)
            raise InputError(
                f"{quote(widest.name)} can reach {largest(widest):,}, which is too much for the objective's "
                "weights; narrow its domain"
            )

    @property
    def costs(self) -> list[int]:
        """The whole number that each variable is weighted by in the cost."""
        return self._scaled[0]

    @property
    def cost(self) -> cp_model.LinearExpr:
        """What CP-SAT minimises."""
        return cp_model.LinearExpr.weighted_sum(self.variables, self._scaled[0])

    def minimise_cost(self, cp: cp_model.CpModel) -> None:
        """The same as `cp.minimize(self.cost)`, which takes seconds on a large graph."""
        costs = self._scaled[0]
        cp.clear_objective()  # type: ignore[no-untyped-call]
        cp.proto.objective.vars.extend([variable.index for variable in compress(self.variables, costs)])
        cp.proto.objective.coeffs.extend([cost for cost in costs if cost])
        cp.proto.objective.scaling_factor = 1

    def set_on(self, cp: cp_model.CpModel) -> None:
        """Make this the native model's objective, in its true units."""
        self.minimise_cost(cp)
        unit = self._scaled[1]
        cp.proto.objective.scaling_factor = float(unit)
        cp.proto.objective.offset = float(_exact(self.offset) / unit)

    def cost_of(self, values: Assignment) -> int:
        return int(np.asarray(values)[self._indices] @ np.array(self.costs, dtype=np.int64))

    def value_of(self, values: Assignment) -> float:
        amounts = np.asarray(values)[self._indices].tolist()
        terms = (
            _exact(weight) * amount for weight, amount in zip(self.weights, amounts, strict=True) if amount
        )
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

    def bound(self, least_cost: float) -> float:
        """The best value that a solution could have, given a bound on its cost."""
        _, unit, error = self._scaled
        low, _ = _whole_numbers_near(least_cost)
        return self._plain(low * unit + (error if self.maximise else -error) + _exact(self.offset))

    @cached_property
    def _indices(self) -> Ints:
        return np.array([variable.index for variable in self.variables], dtype=np.int64)

    @cached_property
    def _is_whole(self) -> bool:
        return all(isinstance(number, int) for number in (*self.weights, self.offset))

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
