"""Every kind of problem looks at the clock often, whatever it is doing.

Nothing here is timed. Work in Python is counted in function calls, and work in arrays in the memory taken.
"""

import random
import sys
import tracemalloc
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import networkx as nx
import pytest

import cpknight as ck
from cpknight.comparison.worker import preload
from cpknight.core.clock import Clock
from cpknight.cpsat.solver import BackgroundSolve
from cpknight.solving.built_in import PuzzleProblem
from tests.hamilton.graphs import generalised_petersen
from tests.random_problems import WAZIR

MOST_CALLS = 60_000
MOST_BYTES = 60_000_000


class Meter:
    """Stands in for the clock, and notes the longest stretch between looks. Time is up when `is_spent`."""

    def __init__(self, monkeypatch):
        self.longest, self.where, self.looks, self.stopped = 0, None, 0, False
        self._last_look = "the start"
        remaining, enter, verify = Clock.remaining, BackgroundSolve.__enter__, PuzzleProblem.verify

        def look(clock):
            if clock.limit is None:
                return remaining(clock)
            self.note(sys._getframe(1))
            return 0.0 if self.stopped or self.is_spent() else remaining(clock)

        def start_the_solver(search):
            self.stopped = True  # CP-SAT keeps its own time, in another thread.
            return enter(search)

        def verify_unmetered(problem, solution):
            """An answer that comes at the last moment is still checked, so the check needs no looks."""
            self.note(sys._getframe(1))
            verify(problem, solution)
            self.work_since_last()

        monkeypatch.setattr(Clock, "remaining", look)
        monkeypatch.setattr(BackgroundSolve, "__enter__", start_the_solver)
        monkeypatch.setattr(PuzzleProblem, "verify", verify_unmetered)

    def note(self, frame):
        while frame.f_code.co_filename.endswith("clock.py"):
            frame = frame.f_back
        here, work = f"{frame.f_code.co_filename}:{frame.f_lineno}", self.work_since_last()
        if work > self.longest:
            self.longest, self.where = work, f"{work:,} from {self._last_look} to {here}"
        self._last_look = here
        self.looks += 1

    def run(self, call, problem):
        self.start()
        try:
            with suppress(ck.TimeLimitExceeded):
                call(problem, time_limit=60, workers=1)
            self.note(sys._getframe())
        finally:
            self.finish()


class CallMeter(Meter):
    calls = noted = 0

    def start(self):
        def count(frame, event, argument):
            self.calls += event in ("call", "c_call")

        sys.setprofile(count)

    def finish(self):
        sys.setprofile(None)

    def work_since_last(self):
        work, self.noted = self.calls - self.noted, self.calls
        return work

    def is_spent(self):
        return self.calls > 2 * MOST_CALLS


class MemoryMeter(Meter):
    held = 0
    start, finish = staticmethod(tracemalloc.start), staticmethod(tracemalloc.stop)

    def work_since_last(self):
        before, (self.held, peak) = self.held, tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        return peak - before

    def is_spent(self):
        return self.looks > 40


@cache
def grid(side):
    graph, rng = nx.grid_2d_graph(side, side), random.Random(0)
    nx.set_edge_attributes(graph, {edge: rng.random() for edge in graph.edges}, "km")
    return graph


def with_a_rule(problem, rule):
    model = problem.model()
    model.cp.add(rule(model))
    return model


@dataclass(frozen=True)
class Pigeons(ck.Problem):
    holes: int

    def model(self):
        model = ck.Model()
        pigeons = [model.cp.new_int_var(1, self.holes, "") for _ in range(self.holes)]
        model.cp.add_all_different(pigeons)
        model.track("holes", pigeons)
        return model


CORNERS = [(0, 0), (0, 79), (79, 0)]
IN_PYTHON = {
    "knight's tour": lambda: ck.KnightTour(100, closed=True),
    "tour of tiles": lambda: ck.KnightTour(ck.Board.cube(20), closed=True),
    "tour with clues": lambda: ck.KnightTour(60, clues={"a1": 1, "h8": 301}),
    "tour in order": lambda: ck.KnightTour(80, order=["a1", "z50", "c3"]),
    "symmetric tour": lambda: ck.KnightTour(100, closed=True, symmetry="half-turn"),
    "Hamiltonian cycle": lambda: ck.HamiltonianCycle(grid(80)),
    "Hamiltonian path": lambda: ck.HamiltonianPath(nx.gnm_random_graph(2000, 16_000, seed=1, directed=True)),
    "hard cycle": lambda: ck.HamiltonianCycle(generalised_petersen(1505, 2)),
    "cheapest cycle": lambda: ck.HamiltonianCycle(grid(60), weight="km"),
    "longest cycle": lambda: ck.LongestCycle(grid(81)),
    "longest path": lambda: ck.LongestPath(ck.Board.rectangle(2, 6000)),
    "simple cycle": lambda: ck.SimpleCycle(grid(60), through=[(0, 0), (50, 50)]),
    "simple path": lambda: ck.SimplePath(grid(60), start=(0, 0), end=(50, 50), weight="km"),
    "queens": lambda: ck.Queens(20_000),
    "queens on a torus": lambda: ck.Queens(ck.Board.torus(101)),
    "most queens": lambda: ck.Queens(ck.Board.klein(30), number="max"),
    "queens in nine dimensions": lambda: ck.Queens(ck.Board.box(*[3] * 9)),
    "meeting with many ties": lambda: ck.Meeting(200, [(0, 0), (179, 179)], piece=WAZIR),
    "meeting on a graph": lambda: ck.Meeting(grid(80), CORNERS),
    "meeting by weight": lambda: ck.Meeting(grid(80), CORNERS, weight="km"),
    "tour model": lambda: with_a_rule(ck.KnightTour(40, closed=True), lambda m: m.edge("d4", "e6") == 1),
    "queens model": lambda: with_a_rule(ck.Queens(3000), lambda m: m.column(0) + m.column(1) == 9),
    "user's problem": lambda: Pigeons(100),
}
IN_ARRAYS = {
    "queen's tour": lambda: ck.KnightTour(200, piece=ck.QUEEN),
    "queens meeting": lambda: ck.Meeting(280, ["a1", "b7", "z99"], piece=ck.QUEEN),
    "meeting on a huge board": lambda: ck.Meeting(10**6, [(0, 0), (5000, 5000)]),
    "bishops kept apart": lambda: ck.Meeting(280, ["a1", "a2"], piece=ck.BISHOP),
    "queens in nine dimensions": lambda: ck.Queens(ck.Board.box(*[3] * 9)),
}


@pytest.fixture(scope="module", autouse=True)
def _libraries_loaded():
    preload()


@pytest.mark.parametrize("call", [ck.solve, ck.count])
@pytest.mark.parametrize("kind", IN_PYTHON)
def test_few_calls_come_between_looks(kind, call, monkeypatch):
    problem, meter = IN_PYTHON[kind](), CallMeter(monkeypatch)
    meter.run(call, problem)
    assert meter.longest <= MOST_CALLS, meter.where


@pytest.mark.parametrize("call", [ck.solve, ck.count])
@pytest.mark.parametrize("kind", IN_ARRAYS)
def test_small_arrays_come_between_looks(kind, call, monkeypatch):
    problem, meter = IN_ARRAYS[kind](), MemoryMeter(monkeypatch)
    meter.run(call, problem)
    assert meter.longest <= MOST_BYTES, meter.where


def test_the_meter_sees_a_loop_that_never_looks(monkeypatch):
    def heedless(problem, options):
        return ck.Result(status="unknown", stats={"sum": sum(abs(n) for n in range(MOST_CALLS))})

    meter = CallMeter(monkeypatch)
    meter.run(lambda problem, **limits: ck.solve(problem, heedless, **limits), ck.Queens(4))
    assert meter.longest > MOST_CALLS
