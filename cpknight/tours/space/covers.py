"""The relaxation in which a tour may fall into several cycles: its bound, best covers and their joins."""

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
from cpknight.cpsat.constraints import Linear, Submodel, Sum
from cpknight.cpsat.linear_relaxation import LinearRelaxation
from cpknight.cpsat.parameters import Parameters
from cpknight.cpsat.space import point_of
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.graphs.metrics import Floats
from cpknight.graphs.sparse import SparseDistances
from cpknight.hamilton.best.joining import joined
from cpknight.hamilton.best.round_trip import RoundTrip
from cpknight.hamilton.best.subtours import violated_cuts, violated_cuts_from
from cpknight.tours.space.space import TourSpace

TOLERANCE = 2e-4  # For PDLP.
FEW_COLUMNS = 10_000  # With fewer, the simplex method takes over once there are cuts.
# Cuts are added until so many rounds together have raised the bound by less than this share of it.
IDLE_ROUNDS, IDLE_SHARE = 3, 1e-3
GRADES = 16  # Into which the reduced costs are rounded, where they guide a search.
WORK_PER_TERM, WORK_PER_NODE = 2e-6, 1e-4


class Round(NamedTuple):
    """What CP-SAT found among some of the variables."""

    point: Ints | None  # The best.
    cycles: int  # How many that has.
    is_exhausted: bool  # Whether it searched those variables to the end.
    work: float
    bound: float = -math.inf  # No point costs less, among all the variables.


class Covers:
    """Only the links at `places` are used. Its `columns` are the variables that are left to choose."""

    def __init__(self, space: TourSpace, places: Ints) -> None:
        self.space, self._links, self._places = space, space.links, places
        self._constraints = [each for each in space.constraints if each is not space.one_cycle]
        self._constraints += space.links.degrees(places)
        is_used = space.costs != 0
        for constraint in paced(self._constraints):
            is_used[constraint.variables] = True
        is_used[np.delete(space.links.variables, places)] = False
        self.columns = np.flatnonzero(is_used & (space.least < space.most))
        self.relaxation = LinearRelaxation(space, self.columns)
        self.relaxation.add(self._constraints)
        self._cuts: dict[bytes, Linear] = {}
        # The linear program only gets those of these that it violates.
        self._in_reserve = list(space.links.only_at_visited_nodes(places))
        self._constraints += self._in_reserve

    # The linear program.

    def bounded(self, sides: list[Ints]) -> Steps[None]:
        """Solve it, with the subtour cuts round these `sides` and those that it violates."""
        relaxation, is_small = self.relaxation, len(self.columns) < FEW_COLUMNS
        relaxation.add(self._new_cuts([(side, side[0]) for side in sides], None))
        yield from relaxation.solved_by_pdlp(TOLERANCE)
        if not is_small and len(self.columns) > 2 * len(self._places):  # Then it is mostly about helpers.
            return
        bounds = [-math.inf] * (IDLE_ROUNDS if is_small else 1) + [relaxation.bound]
        while bounds[-1] - bounds.pop(0) > IDLE_SHARE * abs(bounds[-1] - self.space.offset) and (
            cuts := self._violated()
        ):
            yield WORK_PER_NODE * self._links.size
            relaxation.add(cuts)
            yield from relaxation.solved_by_simplex() if is_small else relaxation.solved_by_pdlp(TOLERANCE)
            bounds.append(relaxation.bound)

    @property
    def slacks(self) -> Floats:
        """What it costs, beyond the bound, to move each column from where it is cheapest."""
        return np.asarray(np.abs(self.relaxation.reduced_costs))

    @property
    def in_use(self) -> int:
        """How many columns the linear program's solution has between their bounds, or could have."""
        amounts, columns = self.relaxation.amounts[self.columns], self.columns
        is_between = (amounts > self.space.least[columns] + 0.01) & (
            amounts < self.space.most[columns] - 0.01
        )
        return int(np.count_nonzero(self.slacks <= self.slacks[is_between].max(initial=0)))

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
        broken = [each for each in paced(self._in_reserve) if each.sum.value(amounts.data) > 0.01]
        return broken + self._new_cuts(violated_cuts_from(root, edges, taken, visits), root)

    @cached_property
    def _is_must(self) -> Bools:
        """Which nodes every tour visits."""
        forced = [
            rule.sum.variables[0]
            for rule in self.space.rules
            if isinstance(rule, Linear)
            and not rule.conditions
            and rule.sum.factors == [1]
            and rule.domain[:1] == [1 - rule.sum.offset]
        ]
        return np.asarray((self.space.least[self._links.visits] == 1) | np.isin(self._links.visits, forced))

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

    # Whole numbers. Each search moves only the columns that are free, and may insist on one cycle.

    def best_below(
        self, cost: float, is_free: Bools, options: Options, tuning: Parameters, *, connected: bool
    ) -> Round:
        """The best point that costs less, with a bound."""
        submodel = self._submodel(is_free, connected)
        total = self.space.cost_in(submodel)
        expression = submodel.expression(total._replace(offset=0))
        if cost <= total.range(self.space.domains)[1]:
            submodel.cp.add(expression <= int(cost) - 1 - total.offset)
        submodel.cp.minimize(expression)
        response, last = self._search(submodel, options, tuning)
        inside = cost if response.is_refuted else -math.inf
        if last.point is not None and response.bound is not None:
            nearly = math.floor(response.bound - 1e-9 * abs(response.bound)) + total.offset
            inside = self.space.cost(last.point) if last.is_exhausted else nearly
        outside = self.relaxation.bound + self.slacks[~is_free].min(initial=math.inf)
        return last._replace(bound=min(inside, outside))

    def guided(
        self, start: Ints, is_free: Bools, options: Options, tuning: Parameters, *, connected: bool
    ) -> Round:
        """A good point that may keep any part of another.

        Without a relaxation of its own, CP-SAT does far better on the reduced costs, which are seldom paid.
        """
        is_free = is_free | (start != self.relaxation.cheapest)[self.columns]
        submodel, costs = self._submodel(is_free, connected), self.relaxation.reduced_costs[is_free]
        grades = np.rint(costs * GRADES / (np.abs(costs).max(initial=0) or 1)).astype(int)
        submodel.cp.minimize(submodel.expression(Sum(self.columns[is_free].tolist(), grades.tolist())))
        submodel.hint(start.data)
        return self._search(submodel, options, tuning)[1]

    def _submodel(self, is_free: Bools, connected: bool) -> Submodel:
        submodel = self.space.submodel(self.columns[is_free].tolist(), self.relaxation.cheapest)
        for constraint in paced(
            [*self._constraints, *self._cuts.values(), *[self.space.one_cycle] * connected]
        ):
            submodel.require(constraint)
        return submodel

    def _search(
        self, submodel: Submodel, options: Options, tuning: Parameters
    ) -> tuple[solver.Response, Round]:
        """The subtours of its last few points get cuts."""
        responses: list[solver.Response] = []
        try:
            response = solver.run(submodel.cp, options, tuning, responses.append)
        except solver.InvalidModel:
            raise GaveUp from None
        point, cycles = None, []
        for point in (point_of(submodel, each) for each in [*responses[-3:], response]):
            cycles = [] if point is None else self._links.cycles(point)
            for cycle, other in zip(cycles, cycles[1:] + cycles[:1], strict=True) if len(cycles) > 1 else ():
                self._new_cuts([(cycle, node) for node in cycle[:: 1 + len(cycle) // 4]], other[0])
        work = response.work + WORK_PER_TERM * sum(len(each.variables) for each in self._constraints)
        return response, Round(
            point, len(cycles), response.status in (Status.OPTIMAL, Status.INFEASIBLE), work
        )

    def tour_from(self, point: Ints) -> Found[Ints]:
        """Its cycles, joined by the cheapest exchanges, which may break rules. It may raise `GaveUp`."""
        cycles = self._links.cycles(point)
        if len(cycles) > 1:
            cycles = joined(self._trip, cycles, self._links.ends[self._places], self.space.ways.turn_costs)
        if len(cycles) > 1:
            raise GaveUp
        return self.space.found_along(cycles[0], point)

    @cached_property
    def _trip(self) -> RoundTrip:
        links, space = self._links, self.space
        build = (
            Adjacency.from_edges
            if not links.directed
            else lambda size, arcs: Adjacency.from_arcs(size, *arcs.T)
        )
        graph = build(links.size, links.ends[self._places])
        costs = space.costs[links.variables[links.places(graph.tails, graph.heads)]].tolist()
        required = links.ends[space.least[links.variables] == 1]
        return RoundTrip(SparseDistances(graph, costs, directed=links.directed), required=required)
