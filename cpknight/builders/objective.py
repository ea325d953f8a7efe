"""Objectives in whole numbers. Left to scale floats itself, CP-SAT can call a wrong answer optimal."""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ortools.sat.python import cp_model

from cpknight.boards.adjacency import Ints
from cpknight.builders.expressions import largest
from cpknight.errors import InputError

# CP-SAT reports its bound as a float, which is exact up to here.
_MAX_TOTAL = 2**53
# Weights too finely graded for whole numbers are rounded; "optimal" then holds to this relative error.
TOLERANCE = Fraction(1, 10**9)


@dataclass(frozen=True)
class Objective:
    """A weighted sum to minimise or maximise, in which at most `terms_used` variables are not zero."""

    variables: Sequence[cp_model.IntVar]
    weights: Sequence[float]
    maximise: bool = False
    offset: float = 0
    terms_used: int | None = None

    @classmethod
    def read(cls, cp: cp_model.CpModel) -> Objective | None:
        """The objective that is set on a native model."""
        variable = cp.get_int_var_from_proto_index
        # Reading a field that is absent would create it.
        if cp.proto.has_floating_point_objective():
            real = cp.proto.floating_point_objective
            if not all(map(math.isfinite, [*real.coeffs, real.offset])):
                raise InputError("the objective has a weight that is not a finite number")
            return cls(list(map(variable, real.vars)), list(real.coeffs), real.maximize, real.offset)
        if not cp.proto.has_objective():
            return None
        whole = cp.proto.objective
        sign = -1 if whole.scaling_factor < 0 else 1
        weights = [sign * weight for weight in whole.coeffs]
        return cls(list(map(variable, whole.vars)), weights, sign < 0, sign * int(whole.offset))

    @cached_property
    def _scaled(self) -> tuple[list[int], Fraction, Fraction]:
        """Whole costs to minimise, what one unit of cost is worth, and the most that rounding can add."""
        weights: list[Any] = [_exact(weight) for weight in self.weights]
        reaches = [largest(variable) for variable in self.variables]
        total = sum(abs(weight) * reach for weight, reach in zip(weights, reaches, strict=True))
        scale = math.lcm(*{weight.denominator for weight in weights})
        sign = -1 if self.maximise else 1
        if total * scale <= _MAX_TOTAL:
            return [int(sign * scale * weight) for weight in weights], Fraction(sign, scale), Fraction(0)
        common = Fraction(math.gcd(*(int(scale * weight) for weight in weights)), scale)
        unit = sign * max(common, Fraction(total, _MAX_TOTAL))
        costs = [round(weight / unit) for weight in weights]
        errors = [
            abs(cost * unit - weight) * reach
            for cost, weight, reach in zip(costs, weights, reaches, strict=True)
        ]
        return costs, unit, sum(heapq.nlargest(self.terms_used or len(errors), errors), Fraction(0))

    @property
    def cost(self) -> cp_model.LinearExpr:
        """What CP-SAT minimises."""
        return cp_model.LinearExpr.weighted_sum(self.variables, self._scaled[0])

    def cost_of(self, values: Ints) -> int:
        return sum(
            cost * int(values[v.index]) for v, cost in zip(self.variables, self._scaled[0], strict=True)
        )

    def value_of(self, values: Ints) -> float:
        amounts = values[[variable.index for variable in self.variables]].tolist()
        terms = (
            _exact(weight) * amount for weight, amount in zip(self.weights, amounts, strict=True) if amount
        )
        return self._plain(sum(terms, _exact(self.offset)))

    def is_best(self, values: Ints, least_cost: float) -> bool:
        """Whether the bound on the cost proves `values` best, in spite of any rounding."""
        error = 2 * self._scaled[2]
        close_enough = error <= TOLERANCE * abs(self.value_of(values)) and not self._is_whole
        return self.cost_of(values) <= least_cost and (error == 0 or close_enough)

    def bound(self, least_cost: float) -> float:
        """The best value that a solution could have, given a bound on its cost."""
        _, unit, error = self._scaled
        return self._plain(
            math.ceil(least_cost) * unit + (error if self.maximise else -error) + _exact(self.offset)
        )

    @cached_property
    def _is_whole(self) -> bool:
        return all(isinstance(number, int) for number in (*self.weights, self.offset))

    def _plain(self, number: Fraction | int) -> float:
        return round(number) if self._is_whole else float(number)


def _exact(number: float) -> Fraction | int:
    """A float as the decimal that was typed, so that 0.1 and 0.2 cost the same as 0.3."""
    return number if isinstance(number, int) else Fraction(repr(number))
