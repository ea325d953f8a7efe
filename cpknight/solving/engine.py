"""The one interface behind which every method stands."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from typing import Generic, TypeVar

from cpknight.core.incumbent import Incumbent
from cpknight.core.outcomes import A, Found, GaveUp, Outcome
from cpknight.core.race import Steps
from cpknight.solving.search import Search

F = TypeVar("F")


class Fit(Enum):
    """How much of a compiled form an engine takes into account."""

    EXACT = auto()
    # It overlooks some rules. So it can still refute, but what it finds may be no solution.
    RELAXED = auto()
    NONE = auto()


class Engine(ABC, Generic[F, A]):
    """One method. It works on a compiled form `F`, such as a `Circuit`, and finds answers of type `A`."""

    name: str  # For `result.strategy`.

    def fit(self, form: F) -> Fit:
        return Fit.EXACT

    def is_needed(self, incumbent: Incumbent[A]) -> bool:
        """The driver asks before each step. Most engines seek any one solution, and cannot improve on it."""
        return incumbent.best is None

    @abstractmethod
    def run(self, form: F, search: Search[A]) -> Steps[Outcome[A]]:
        """Yield the work of each step, so that others get their turn. Return an outcome, or raise `GaveUp`.

        Solutions and bounds that turn up along the way go to `search.offer` and `search.incumbent`.
        """

    def solutions(self, form: F, search: Search[A]) -> Iterator[Found[A]]:
        """Every solution, or every optimal one. An engine that cannot finish the list raises `GaveUp`."""
        raise GaveUp


class OneShotEngine(Engine[F, A]):
    """An engine that runs to its end without giving others a turn."""

    @abstractmethod
    def attempt(self, form: F, search: Search[A]) -> Outcome[A]: ...

    def run(self, form: F, search: Search[A]) -> Steps[Outcome[A]]:
        yield 0
        return self.attempt(form, search)
