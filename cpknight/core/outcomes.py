"""The ways in which an engine can end. No engine makes a `Result`, or names a status."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import NDArray

A = TypeVar("A")


@dataclass(frozen=True)
class Found(Generic[A]):
    """A solution in the engine's own terms, such as a tour as node numbers."""

    answer: A
    cost: float | None = None  # The objective, negated if it is to be maximised.
    is_best: bool = False  # Whether the engine has proved that no solution costs less.
    method: str | None = None  # What found it, if that is not the engine as a whole.
    # Where there is a model: the values that the engine chose for some of its variables, by their indices;
    helpers: Mapping[int, int] = field(default_factory=dict)
    # or for all of them, once it is known that those keep every constraint.
    values: Sequence[int] | NDArray[Any] | None = None


@dataclass(frozen=True)
class Bounded:
    """No solution costs less than `bound`, and no engine could prove more, for the `reason` given."""

    bound: float
    reason: str | None = None


@dataclass(frozen=True)
class Refuted:
    """There is proved to be no solution. Where no reason is given, a complete search showed that."""

    reason: str | None = None
    certificate: Mapping[str, Any] | None = None
    obstacle: object = None  # Evidence in the engine's own terms, which its puzzle turns into those two.
    method: str | None = None


class GaveUp(Exception):
    """The search has nothing more to add. Whatever it did find or prove is already with the incumbent.

    It is raised, and not returned, so that it passes out through nested searches.
    """


Outcome: TypeAlias = Found[A] | Bounded | Refuted
