"""The best cycle and the best bound so far, which all the methods share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from cpknight.core.numbers import exact_sum
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of


@dataclass
class Record:
    """No cycle costs less than `bound`. `on_change` is called whenever that or the cycle gets better."""

    trip: RoundTrip
    on_change: Callable[[Record], None] = lambda record: None
    cycle: Ints | None = None
    cost: float = math.inf
    bound: float = -math.inf
    method: str | None = None  # What found the cycle or, once it is proved best, what proved it.

    @property
    def is_proved(self) -> bool:
        return self.bound >= self.cost

    def cost_of(self, cycle: Ints) -> float:
        return exact_sum(self.trip.weights(edges_of(cycle)))

    def offer(self, cycle: Ints, method: str) -> None:
        """Keep the cycle if it keeps the rules and is cheaper."""
        if self.trip.allows(cycle) and (cost := self.cost_of(cycle)) < self.cost:
            self.cycle, self.cost, self.method = cycle, cost, method
            self.on_change(self)

    def raise_bound(self, bound: float, method: str) -> None:
        """`bound` need only hold for the cycles that are cheaper than the best."""
        if self.trip.distances.is_whole and math.isfinite(bound):
            bound = math.ceil(bound)
        if (bound := min(bound, self.cost)) > self.bound:
            self.bound = bound
            self.method = method if self.is_proved else self.method
            self.on_change(self)
