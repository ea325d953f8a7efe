"""The model's last word on an answer: values for the helper variables that keep every constraint."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Generic

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp, Refuted
from cpknight.core.result import Status
from cpknight.cpsat.constraints import Unreadable
from cpknight.cpsat.expressions import Assigned
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.parameters import LEAN
from cpknight.cpsat.space import EFFORT, Space, solved
from cpknight.graphs.adjacency import Ints


class Completion(Generic[A]):
    """Raises `GaveUp` for a model with constraints that only CP-SAT can read, or if the helpers are hard."""

    def __init__(self, model: FrozenModel[A], options: Options) -> None:
        if isinstance(parsed := model.parsed, Unreadable):
            raise GaveUp
        self._model, self._options = model, replace(options.for_a_part(), workers=1)
        constraints = parsed.rules if model.encoding.assigns_all else parsed.constraints
        self._space = Space(parsed.domains, constraints, model.costs)
        self._hinted = model.hinted_values()

    def with_helper_values(self, found: Found[A]) -> Found[A] | Refuted:
        """The cheapest of them that are soon found, unless there provably are none."""
        points = [
            point
            for way in self._model.encoding.assignments(found.answer)
            for point in self._completed(way, found.helpers)
        ]
        if not points:
            return Refuted()
        values = min(points, key=self._space.cost)
        return replace(found, answer=self._model.encoding.decode(values), values=values)

    def alone(self, variables: Collection[int]) -> dict[int, int] | Refuted:
        """Values that keep the constraints among these variables alone, as any solution must."""
        submodel = self._space.submodel(variables, None)
        for constraint in paced(self._space.around(variables)):
            submodel.require(constraint)
        response, _ = solved(submodel, self._options, EFFORT)
        if response.status is Status.UNKNOWN:
            raise GaveUp
        return (
            Refuted()
            if response.values is None
            else dict(zip(variables, response.values.tolist(), strict=False))
        )

    def _completed(self, way: Assigned, helpers: Mapping[int, int]) -> Iterator[Ints]:
        """One point, if there is any. An engine's values for the helpers are tried first, and the hints."""
        space = self._space
        values = space.least.copy()
        values[way.indices] = way.values
        if (implied := self._model.reduction.helper_values(values.data)) is None:
            return
        hinted = {} if self._model.objective else self._hinted
        tries: list[Mapping[int, int]] = [{**hinted, **helpers}] * bool(hinted) + [helpers] * bool(helpers)
        for guesses in (*tries, {}):
            is_unknown = space.least < space.most
            for indices, given in (Assigned.of(guesses), Assigned.of(implied), way):
                values[indices], is_unknown[indices] = given, False
            point = self._filled_in(values, np.flatnonzero(is_unknown).tolist())
            if point is not None and space.accepts(point):
                yield point
                return

    def _filled_in(self, values: Ints, unknown: list[int]) -> Ints | None:
        if not unknown:
            return values
        submodel = self._space.submodel(unknown, values)
        for constraint in paced(self._space.around(unknown)):
            submodel.require(constraint)
        if (cost := self._space.cost_in(submodel)).variables:
            submodel.cp.minimize(submodel.expression(cost._replace(offset=0)))
        response, point = solved(submodel, self._options, {**LEAN, **EFFORT})
        if response.status is Status.UNKNOWN:
            check_time()
            raise GaveUp
        return point
