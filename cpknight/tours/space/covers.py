"""The relaxation in which a tour may fall into several cycles: its bound, its best covers, and their joins."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp
from cpknight.core.race import Steps
from cpknight.core.result import Status
from cpknight.cpsat import solver
from cpknight.cpsat.constraints import Linear, Sum
from cpknight.cpsat.linear_relaxation import LinearRelaxation
from cpknight.cpsat.parameters import Parameters
from cpknight.cpsat.space import point_of
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.metrics import Floats
from cpknight.graphs.sparse import SparseDistances
from cpknight.hamilton.best.joining import joined
from cpknight.hamilton.best.round_trip import RoundTrip
from cpknight.hamilton.best.subtours import violated_cuts, violated_cuts_from
from cpknight.tours.space.space import TourSpace

FINE = 2e-4  # The tolerance for PDLP.
FEW_COLUMNS = 10_000  # With fewer, the simplex method takes over once there are cuts.
# Cuts are added until so many rounds together have raised the bound by less than this share of it.
IDLE_ROUNDS, IDLE_SHARE = 3, 3e-4
GRADES = 8  # Into which the reduced costs are rounded, where they guide a search.
WORK_PER_TERM, WORK_PER_NODE = 2e-6, 1e-4


class Round(NamedTuple):
    """What CP-SAT found among the variables of least reduced cost."""

    point: Ints | None  # The best.
    cycles: int  # How many that has.
    bound: float  # No point costs less, among all the variables.
    is_exhausted: bool  # Whether it searched those that it had to the end.
    work: float


class Covers:
    """Only the links at `places` are used."""

    def __init__(self, space: TourSpace, places: Ints) -> None:
        self._space, self._links, self._places = space, space.links, places
        self._constraints = [each for each in space.constraints if each is not space.one_cycle]
        self._constraints += space.links.degrees(places)
        self._constraints += space.links.only_at_visited_nodes(places, space.least[space.links.visits] == 0)
        is_used = space.costs != 0
        for constraint in paced(self._constraints):
            is_used[constraint.variables] = True
        is_used[np.delete(space.links.variables, places)] = False
        self._columns = np.flatnonzero(is_used & (space.least < space.most))
        self.relaxation = LinearRelaxation(space, self._columns)
        self.relaxation.add(self._constraints)
        self._cuts: dict[bytes, Linear] = {}
        self._is_must = space.least[space.links.visits] == 1
        for rule in space.rules:
            if (
                isinstance(rule, Linear)
                and not rule.conditions
                and rule.sum.factors == [1]
                and rule.domain[:1] == [1 - rule.sum.offset]
            ):
                self._is_must |= space.links.visits == rule.sum.variables[0]

    def bounded(self, sides: list[Ints]) -> Steps[None]:
        """Solve the linear program, with the subtour cuts round these `sides` and those that it violates."""
        relaxation, is_small = self.relaxation, len(self._columns) < FEW_COLUMNS
        relaxation.add(self._new_cuts([(side, side[0]) for side in sides], None))
        yield from relaxation.solved_by_pdlp(FINE)
        if not is_small and len(self._columns) > 2 * len(self._places):  # Then it is mostly about helpers.
            return
        bounds = [-math.inf] * (IDLE_ROUNDS if is_small else 1) + [relaxation.bound]
        while bounds[-1] - bounds.pop(0) > IDLE_SHARE * abs(bounds[-1] - self._space.offset) and (
            cuts := self._violated()
        ):
            yield WORK_PER_NODE * self._links.size
            relaxation.add(cuts)
            yield from relaxation.solved_by_simplex() if is_small else relaxation.solved_by_pdlp(FINE)
            bounds.append(relaxation.bound)

    def _violated(self) -> list[Linear]:
        links, amounts = self._links, self.relaxation.amounts
        edges, taken, visits = (
            links.ends[self._places],
            amounts[links.variables[self._places]],
            amounts[links.visits],
        )
        if self._is_must.all():
            return self._new_cuts([(side, side[0]) for side in violated_cuts(links.size, edges, taken)], None)
        root = int((visits + self._is_must).argmax())
        return self._new_cuts(violated_cuts_from(root, edges, taken, visits), root)

    def _new_cuts(self, sides: list[tuple[Ints, int]], outsider: int | None) -> list[Linear]:
        """A tour that visits a node on each side of a cut crosses it twice. Each side comes with its node."""
        links, new = self._links, []
        for side, insider in paced(sides):
            is_inside = np.zeros(links.size, dtype=bool)
            is_inside[side] = True
            witnesses = [
                int(links.visits[node])
                for node, is_there in ((insider, is_inside), (outsider, ~is_inside))
                if not self._is_must[is_there].any()
            ]
            if (key := np.append(np.sort(side), witnesses).tobytes()) not in self._cuts:
                new.append(links.cut(is_inside, witnesses, self._places))
                self._cuts[key] = new[-1]
        return new

    @property
    def in_use(self) -> int:
        """How many variables the linear program's solution has between their bounds, or could have."""
        amounts, space = self.relaxation.amounts[self._columns], self._space
        is_between = (amounts > space.least[self._columns] + 0.01) & (
            amounts < space.most[self._columns] - 0.01
        )
        return (
            int(
                self.slacks.searchsorted(
                    np.abs(self.relaxation.reduced_costs)[is_between].max(initial=0), side="right"
                )
            )
            + self._links.size // 2
        )

    @cached_property
    def slacks(self) -> Floats:
        """What it costs, beyond the bound, to move each variable from where it is cheapest; in order."""
        return np.sort(np.abs(self.relaxation.reduced_costs))

    def search(
        self, slack: float, below: float, options: Options, tuning: Parameters, *, connected: bool
    ) -> Round:
        """For points that cost less than `below`, and that only move variables of at most so much `slack`."""
        space, relaxation = self._space, self.relaxation
        is_free = np.abs(relaxation.reduced_costs) <= slack
        submodel = space.submodel(self._columns[is_free].tolist(), relaxation.cheapest)
        constraints = [*self._constraints, *self._cuts.values(), *[space.one_cycle] * connected]
        for constraint in paced(constraints):
            submodel.require(constraint)
        cost = space.cost_in(submodel)
        expression = submodel.expression(cost._replace(offset=0))
        if below - cost.offset <= cost._replace(offset=0).range(space.domains)[1]:
            submodel.cp.add(expression <= int(below) - 1 - cost.offset)
        is_guided = not tuning["linearization_level"] and slack > 0
        if is_guided:
            # Without a relaxation of its own, CP-SAT does far better on the reduced costs, which are seldom paid.
            grades = np.rint(relaxation.reduced_costs[is_free] * GRADES / slack).astype(int).tolist()
            expression = submodel.expression(Sum(self._columns[is_free].tolist(), grades))
        submodel.cp.minimize(expression)
        tuning = {**tuning, "optimize_with_core": bool(is_guided)}
        responses: list[solver.Response] = []
        try:
            last = solver.run(submodel.cp, options, tuning, responses.append)
        except solver.InvalidModel:
            raise GaveUp from None
        points = [point for each in (*responses, last) if (point := point_of(submodel, each)) is not None]
        cycles = []
        for cycles in map(self._links.cycles, points):
            for cycle, other in zip(cycles, cycles[1:] + cycles[:1], strict=True) if len(cycles) > 1 else ():
                self._new_cuts([(cycle, node) for node in cycle[:: 1 + len(cycle) // 4]], other[0])
        inside = (
            below
            if last.is_refuted
            else space.cost(points[-1])
            if last.status is Status.OPTIMAL
            else -math.inf
        )
        if last.status is Status.FEASIBLE and last.bound is not None:
            inside = math.floor(last.bound - 1e-9 * abs(last.bound)) + cost.offset
        inside = -math.inf if is_guided and not last.is_refuted else inside
        outside = relaxation.bound + np.abs(relaxation.reduced_costs)[~is_free].min(initial=math.inf)
        work = last.work + WORK_PER_TERM * sum(len(each.variables) for each in constraints)
        is_exhausted = last.is_refuted or last.status is Status.OPTIMAL
        return Round(points[-1] if points else None, len(cycles), min(inside, outside), is_exhausted, work)

    def tour_from(self, point: Ints) -> Found[Ints]:
        """Its cycles, joined by the cheapest exchanges, which may break rules. Raises `GaveUp` if there are none."""
        cycles = self._links.cycles(point)
        if len(cycles) > 1:
            cycles = joined(self._trip, cycles, self._links.ends[self._places], self._space.ways.turn_costs)
        if len(cycles) > 1:
            raise GaveUp
        return self._space.found_along(cycles[0], point)

    @cached_property
    def _trip(self) -> RoundTrip:
        links, space = self._links, self._space
        build = (
            Adjacency.from_edges
            if not links.directed
            else lambda size, arcs: Adjacency.from_arcs(size, *arcs.T)
        )
        graph = build(links.size, links.ends[self._places])
        costs = space.costs[links.variables[links.places(graph.tails, graph.heads)]].tolist()
        required = links.ends[space.least[links.variables] == 1]
        return RoundTrip(SparseDistances(graph, costs, directed=links.directed), required=required)
