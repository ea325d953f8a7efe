"""Held and Karp's bound: the linear program in which a cycle may take fractions of edges.

Each node has two edges, and each subtour cut is crossed at least twice. The program starts with a few
short edges and no cut. It gains the cuts that its solution violates, and the edges whose reduced costs
are negative, until there are none of either.
"""

from __future__ import annotations

import time
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from ortools.linear_solver import linear_solver_pb2, pywraplp
from scipy.sparse import csr_array, hstack

from cpknight.core.clock import check_time, paced, seconds_left
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.metrics import Floats
from cpknight.hamilton.best.duals import Duals
from cpknight.hamilton.best.incumbent import TripIncumbent
from cpknight.hamilton.best.joining import cycles_in, joined
from cpknight.hamilton.best.round_trip import RoundTrip, edges_of, no_edges
from cpknight.hamilton.best.subtours import violated_cuts

# Past this, the program takes minutes to give its first bound.
MOST_NODES = 20_000
# The solver loses its precision on a wide range of costs, so they are capped: at about the dearest that a
# cycle needs, but within these multiples of a typical edge.
_LEAST_CAP, _MOST_CAP = 1e6, 1e10
# Without presolve, the dual simplex method carries on from its last basis. It pauses every so many pivots,
# which lets other work and Ctrl-C in; pausing by the clock would make the duals differ from run to run.
_PIVOTS = 2_000
_GLOP = f"use_preprocessing: false use_dual_simplex: true max_number_of_iterations: {_PIVOTS}"


class _Status(Enum):
    SOLVED = auto()
    PAUSED = auto()
    FAILED = auto()  # On badly scaled numbers. The bound so far still holds.


class Relaxation:
    """`duals` give the best bound so far. Once it `is_finished`, that is Held and Karp's.

    `cycle` must keep the rules: its edges make sure that the program always has a solution. The duals
    depend on that cycle and the trip, but not on the incumbent, which is only told the bound.
    """

    def __init__(self, incumbent: TripIncumbent, cycle: Ints) -> None:
        self._incumbent, self._cycle = incumbent, cycle
        self.duals = Duals.of_nearest_neighbours(incumbent.trip)
        incumbent.raise_bound(self.duals.bound, "held-karp")
        self.is_finished, self.seconds = len(incumbent.trip) > MOST_NODES, 0.0

    @cached_property
    def _program(self) -> _Program:
        trip = self._incumbent.trip
        program = _Program(trip, np.abs(trip.steps(self._cycle)).max())
        program.add_edges(trip.distinct(trip.short_edges, edges_of(self._cycle)))
        return program

    def step(self) -> None:
        began = time.perf_counter()
        status = self._program.advance()
        self.is_finished = status is _Status.FAILED or (status is _Status.SOLVED and not self._grow())
        self.seconds += time.perf_counter() - began

    def _grow(self) -> bool:
        """Take in the program's solution, and give it what that lacks, if anything."""
        program, trip = self._program, self._incumbent.trip
        duals, amounts = program.duals(), program.amounts()
        if duals.bound >= self.duals.bound:
            self.duals = duals
            self._incumbent.raise_bound(duals.bound, "held-karp")
        cuts = violated_cuts(len(trip), program.edges, amounts)
        if len(taken := program.edges[amounts > 0.99]) == len(trip):
            # A whole solution, as a directed graph often has, is a few exchanges from a very good cycle.
            self._incumbent.offer(
                joined(trip, cycles_in(len(trip), taken, directed=trip.directed), program.edges)[0],
                "held-karp",
            )
        return program.add_cuts(cuts) + program.add_edges(duals.negative_edges) > 0


class _Program:
    def __init__(self, trip: RoundTrip, dearest_in_use: float) -> None:
        self.trip, self.edges = trip, no_edges()
        self._solver = pywraplp.Solver.CreateSolver("GLOP")
        self._solver.SetSolverSpecificParametersAsString(_GLOP)
        self._columns: list[Any] = []
        self._members = csr_array((len(trip), 0))
        self._known_cuts: set[bytes] = set()
        sizes = np.abs(trip.costs(*trip.short_edges.T))
        self._unit = float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0
        self._cap = min(max(2 * dearest_in_use, _LEAST_CAP * self._unit), _MOST_CAP * self._unit)
        # A directed graph has a row for leaving each node and another for entering it.
        self._entering = len(trip) if trip.directed else 0
        degree, count = (1, 2 * len(trip)) if trip.directed else (2, len(trip))
        self._rows = [self._solver.Constraint(degree, degree) for _ in paced(range(count))]
        self._first_cut = len(self._rows)

    def add_edges(self, edges: Ints) -> int:
        """Returns how many were new."""
        edges = edges[~self.trip.among(self.edges, *edges.T)]
        costs = np.clip(self.trip.costs(*edges.T), -self._cap, self._cap) / self._unit
        is_required = self.trip.among(self.trip.required, *edges.T)
        objective, first = self._solver.Objective(), len(self._columns)
        for (u, v), cost, least in paced(
            zip(edges.tolist(), costs.tolist(), is_required.tolist(), strict=True)
        ):
            column = self._solver.NumVar(float(least), 1, "")
            objective.SetCoefficient(column, cost)
            self._rows[u].SetCoefficient(column, 1)
            self._rows[self._entering + v].SetCoefficient(column, 1)
            self._columns.append(column)
        self._note_crossings(edges, first, self._members, self._first_cut)
        self.edges = np.concatenate([self.edges, edges])
        return len(edges)

    def add_cuts(self, sides: list[Ints]) -> int:
        """Returns how many were new."""
        new = {key: side for side in sides if (key := side.tobytes()) not in self._known_cuts}
        if not new:
            return 0
        self._known_cuts.update(new)
        nodes = np.concatenate(list(new.values()))
        cuts = np.repeat(np.arange(len(new)), [len(side) for side in new.values()])
        members = csr_array((np.ones(len(nodes)), (nodes, cuts)), shape=(len(self.trip), len(new)))
        first = len(self._rows)
        self._rows += [self._solver.Constraint(2, np.inf) for _ in new]
        self._note_crossings(self.edges, 0, members, first)
        self._members = hstack([self._members, members], format="csr")
        return len(new)

    def _note_crossings(self, edges: Ints, first_column: int, members: Any, first_row: int) -> None:
        crossing, crossed = (members[edges[:, 0]] - members[edges[:, 1]]).nonzero()
        for edge, cut in paced(zip(crossing.tolist(), crossed.tolist(), strict=True)):
            self._rows[first_row + cut].SetCoefficient(self._columns[first_column + edge], 1)

    def advance(self) -> _Status:
        self._solver.SetTimeLimit(int(min(seconds_left(), 1e9) * 1000) + 1)
        status = self._solver.Solve()
        check_time()
        if status == pywraplp.Solver.OPTIMAL:
            return _Status.SOLVED
        return _Status.PAUSED if self._solver.iterations() >= _PIVOTS else _Status.FAILED

    def amounts(self) -> Floats:
        """How much of each edge the solution takes."""
        return np.array([column.solution_value() for column in self._columns])

    def duals(self) -> Duals:
        response = linear_solver_pb2.MPSolutionResponse()
        self._solver.FillSolutionResponseProto(response)
        duals, size = np.array(response.dual_value) * self._unit, len(self.trip)
        leaving, entering, crossing = duals[:size], duals[self._entering :][:size], duals[self._first_cut :]
        return Duals(self.trip, leaving, entering, self._members[:, crossing > 0], crossing[crossing > 0])
