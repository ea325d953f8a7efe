"""Checks on the plain arguments that users pass."""

import operator
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from cpknight.core.errors import InputError, quote

T = TypeVar("T")


def whole_number(value: Any, name: str, *, least: int | None = None) -> int:
    """`value` as a Python int. A bool is refused, as it is far more often a slip than a number."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or np.ndim(value):
        raise InputError(f"{name} must be a whole number, not {quote(value)}")
    number = operator.index(value)
    if least is not None and number < least:
        raise InputError(f"{name} must be at least {least}, not {number}")
    return number


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {quote(value)}")
    return bool(value)


def collection(value: Any, name: str) -> list[Any]:
    """The items of `value`. A lone string is refused, as its letters are never what was meant."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"{name} must be a list, not {quote(value)}")
    return list(value)


def at_most(limit: int | None, items: Iterator[T]) -> Iterator[T]:
    return items if limit is None else islice(items, min(whole_number(limit, "limit", least=0), sys.maxsize))
