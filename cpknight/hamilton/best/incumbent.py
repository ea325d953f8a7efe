"""The incumbent of a search, as the methods for a round trip see it: a cycle, its cost and a bound."""

from __future__ import annotations

import math
from collections.abc import Callable

from cpknight.core.incumbent import Incumbent
from cpknight.core.numbers import exact_sum
from cpknight.core.outcomes import Found
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.points import Points
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of

# The relative error to which a proof about rounded weights holds, here as in the models.
_TIE = 1e-9


class TripIncumbent:
    """The `shared` incumbent's answers are tours without the depot. New ones reach it through `submit`."""

    def __init__(
        self,
        trip: RoundTrip,
        shared: Incumbent[Ints] | None = None,
        submit: Callable[[Found[Ints]], None] | None = None,
    ) -> None:
        self.trip, self.shared = trip, shared or Incumbent()
        self._submit = submit or self.shared.offer
        if isinstance(trip.distances, Points):
            self.shared.raise_bound(0, self.shared.method)  # No distance is negative.

    @property
    def cycle(self) -> Ints:
        """There must be one."""
        assert self.shared.best is not None
        return self.trip.depot.closed(self.shared.best.answer)

    @property
    def has_cycle(self) -> bool:
        return self.shared.best is not None

    @property
    def cost(self) -> float:
        return self.shared.cost

    @property
    def is_proved(self) -> bool:
        return self.shared.is_proved

    def offer(self, cycle: Ints, method: str) -> None:
        """Keep the cycle if it keeps the rules and is cheaper."""
        if self.trip.allows(cycle) and (cost := exact_sum(self.trip.weights(edges_of(cycle)))) < self.cost:
            self._submit(Found(self.trip.depot.opened(cycle), cost, method=method))
            self.raise_bound(self.shared.bound, method)

    def raise_bound(self, bound: float, method: str) -> None:
        """`bound` need only hold for the cycles that are cheaper than the best."""
        distances = self.trip.distances
        if distances.is_whole and math.isfinite(bound):
            bound = math.ceil(bound)
        # Distances between points are rounded anyway, and their cheapest cycles often tie with the bound.
        elif isinstance(distances, Points) and bound >= self.cost * (1 - _TIE):
            bound = self.cost
        self.shared.raise_bound(bound, method)
