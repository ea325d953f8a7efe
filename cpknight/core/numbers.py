"""Exact arithmetic on weights, so that ties and near-ties come out right."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction


def exact_sum(numbers: Iterable[float]) -> float:
    """An int for ints; otherwise a float that does not depend on their order."""
    listed = list(numbers)
    return sum(listed) if all(isinstance(number, int) for number in listed) else math.fsum(listed)


def as_ratio(number: float | Fraction) -> tuple[int, int]:
    """A float as the decimal that was typed, so that 0.1 and 0.2 cost the same as 0.3."""
    return (Decimal(repr(number)) if isinstance(number, float) else number).as_integer_ratio()


def common_base(least: float, most: float) -> int:
    """What to take off weights in this range, lest their differences be lost beside their size."""
    return int(least) if abs(least) > most - least else 0
