"""The best cycle and the best bound so far, which all the methods share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from cpknight.core.numbers import exact_sum
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.points import Points
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of

# The relative error to which a proof about rounded weights holds, here as in the models.
_TIE = 1e-9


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
            self.bound = self._tightened(self.bound)
            self.on_change(self)

    def raise_bound(self, bound: float, method: str) -> None:
        """`bound` need only hold for the cycles that are cheaper than the best."""
        if (bound := self._tightened(bound)) > self.bound:
            self.bound = bound
            self.method = method if self.is_proved else self.method
            self.on_change(self)

    def _tightened(self, bound: float) -> float:
        distances = self.trip.distances
        if isinstance(distances, Points):
            bound = max(bound, 0)
        if distances.is_whole:
            return min(math.ceil(bound) if math.isfinite(bound) else bound, self.cost)
        # Distances between points are rounded anyway, and their cheapest cycles often tie with the bound.
        is_a_tie = isinstance(distances, Points) and bound >= self.cost * (1 - _TIE)
        return self.cost if is_a_tie else min(bound, self.cost)
