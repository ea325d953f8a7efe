"""The best solution and the best bound so far, which all the engines of a search share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from cpknight.core.outcomes import A, Found


@dataclass
class Incumbent(Generic[A]):
    """No solution costs less than `bound`. `on_change` is called when that or the solution improves."""

    on_change: Callable[[], None] = lambda: None
    bound: float = -math.inf
    best: Found[A] | None = None
    cost: float = math.inf
    improvements: int = 0  # How many solutions have been the best in turn.
    method: str | None = None  # What found the solution or, once that is proved best, what proved it.

    @property
    def is_proved(self) -> bool:
        return self.bound >= self.cost

    def offer(self, found: Found[A]) -> None:
        """Keep a valid solution, with its cost filled in, if it is the cheapest so far."""
        assert found.cost is not None
        if found.cost < self.cost:
            self.best, self.cost, self.method = found, found.cost, found.method
            self.improvements += 1
            self.bound = self.cost if found.is_best else min(self.bound, self.cost)
            self.on_change()
        elif found.is_best:
            self.raise_bound(self.cost, found.method)

    def raise_bound(self, bound: float, method: str | None) -> None:
        """`bound` need only hold for the solutions that are cheaper than the best."""
        if (bound := min(bound, self.cost)) > self.bound:
            self.bound = bound
            self.method = method if self.is_proved else self.method
            self.on_change()
