"""The one place that runs CP-SAT.

The solver works in a thread of its own, so that the caller's thread stays free to notice Ctrl-C and the
time limit, and to take solutions one at a time.
"""

from __future__ import annotations

import atexit
import queue
import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, TimeLimitExceeded, Undecided
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.core.result import Status
from cpknight.cpsat import WORK_PER_DETERMINISTIC_SECOND
from cpknight.cpsat.parameters import Parameters, has_own_limit, new_solver
from cpknight.cpsat.restating import restated
from cpknight.graphs.adjacency import Ints

_POLL_SECONDS = 0.02
# CP-SAT can be slow to stop while it loads a large model. The caller waits no longer than this.
_GRACE_SECONDS = 0.4
_SOLUTIONS_AHEAD = 256

_STATUSES = {
    cp_model.OPTIMAL: Status.OPTIMAL,
    cp_model.FEASIBLE: Status.FEASIBLE,
    cp_model.INFEASIBLE: Status.INFEASIBLE,
    cp_model.UNKNOWN: Status.UNKNOWN,
}


class InvalidModel(RuntimeError):
    """CP-SAT refuses a model. That is only bad input if the user wrote it, and not an engine."""


@dataclass(frozen=True)
class Response:
    """CP-SAT's raw answer. `values` holds every variable's value by index, if there is a solution."""

    status: Status
    values: Ints | None = None
    bound: float | None = None
    stats: dict[str, int] = field(default_factory=dict)
    work: float = 0  # As a race counts it.
    has_own_limit: bool = False

    @property
    def is_refuted(self) -> bool:
        return self.status is Status.INFEASIBLE

    def decided(self, options: Options) -> Ints | Refuted:
        """Raises `TimeLimitExceeded` if the search was cut short before either."""
        if self.status is Status.UNKNOWN:
            raise self.why_stopped(options)
        return Refuted() if self.values is None else self.values

    def why_stopped(self, options: Options) -> TimeLimitExceeded:
        # CP-SAT stops early when it expects its next step to overrun, so time may be up with some left.
        if options.time_limit is not None and not (self.has_own_limit and options.remaining()):
            return options.clock.out_of_time()
        return Undecided()


def run(
    cp: cp_model.CpModel,
    options: Options,
    tuning: Parameters,
    on_better: Callable[[Response], None] | None = None,
    *,
    with_bounds: bool = False,
) -> Response:
    """`on_better` is called in the caller's thread, with each better solution, and perhaps bound."""
    found, solver = SolutionQueue(), new_solver(options, tuning)
    if on_better and with_bounds:
        solver.best_bound_callback = lambda bound: found.put(Response(Status.UNKNOWN, None, bound))
    with BackgroundSolve(cp, solver, found if on_better else None) as search:
        while not search.done.wait(_POLL_SECONDS) and options.remaining():
            found.hand_to(on_better)
    found.hand_to(on_better)
    return replace(search.response(), has_own_limit=has_own_limit(options, tuning))


def run_to_list(cp: cp_model.CpModel, options: Options, tuning: Parameters) -> Generator[Ints, None, None]:
    """Every assignment that satisfies a model without an objective, or else `TimeLimitExceeded`."""
    found = SolutionQueue()
    with BackgroundSolve(cp, new_solver(options, tuning, listing=True), found) as search:
        while (listed := found.take()) is not None and listed.values is not None:
            yield listed.values
    response = replace(search.response(), has_own_limit=has_own_limit(options, tuning))
    if response.status not in (Status.OPTIMAL, Status.INFEASIBLE):
        raise response.why_stopped(options)


class SolutionQueue(cp_model.CpSolverSolutionCallback):
    """Hands solutions from the solver's thread to the caller's. None marks the end."""

    def __init__(self) -> None:
        super().__init__()
        self.unwanted = False
        self.variables = 0  # How many are of interest.
        self._queue: queue.Queue[Response | None] = queue.Queue(_SOLUTIONS_AHEAD)

    def on_solution_callback(self) -> None:
        self.put(
            Response(Status.FEASIBLE, _values(self.response_proto, self.variables), self.best_objective_bound)
        )

    def put(self, response: Response | None) -> None:
        while not self.unwanted:
            try:
                return self._queue.put(response, timeout=_POLL_SECONDS)
            except queue.Full:
                continue
        return None

    def hand_to(self, function: Callable[[Response], None] | None) -> None:
        """Call it with each solution that is waiting."""
        for _ in range(self._queue.qsize()):
            if (response := self._queue.get()) is not None and function is not None:
                function(response)

    def take(self) -> Response | None:
        while True:
            check_time()
            try:
                return self._queue.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue


class BackgroundSolve:
    """A solver at work in the background, from the start of a `with` block to its end."""

    def __init__(
        self, cp: cp_model.CpModel, solver: cp_model.CpSolver, found: SolutionQueue | None = None
    ) -> None:
        self.done = threading.Event()
        if fault := cp.validate():
            raise InvalidModel(" ".join(fault.split())[:300])
        self._cp, needed = restated(cp, presolves=solver.parameters.cp_model_presolve)
        self._solver, self._found = solver, found
        for name, value in needed.items():
            setattr(solver.parameters, name, value)
        self._variables = len(cp.proto.variables)
        if found is not None:
            found.variables = self._variables
        self._error: BaseException | None = None

    def __enter__(self) -> BackgroundSolve:
        _RUNNING.add(self)
        threading.Thread(target=self._work, name="cpknight-search", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop(_GRACE_SECONDS)

    def _work(self) -> None:
        try:
            self._solver.solve(self._cp, self._found)
        except BaseException as error:
            self._error = error
        finally:
            if self._found is not None:
                self._found.put(None)
            _RUNNING.discard(self)
            self.done.set()

    def stop(self, patience: float) -> None:
        if self._found is not None:
            self._found.unwanted = True
        deadline = time.perf_counter() + patience
        # A request that comes before the search has begun is lost, so it is repeated.
        while not self.done.is_set() and time.perf_counter() < deadline:
            self._solver.stop_search()
            self.done.wait(_POLL_SECONDS / 10)

    def response(self) -> Response:
        if not self.done.is_set():
            return Response(Status.UNKNOWN)
        if self._error is not None:
            raise self._error
        response = self._solver.response_proto
        if response.status == cp_model.MODEL_INVALID:
            fault = " ".join(response.solution_info.split())[:300]
            raise (
                InvalidModel(fault)
                if _has_valid_parameters(self._solver)
                else InputError(f"CP-SAT refuses the parameters: {fault}")
            )
        status = _STATUSES[response.status]
        stats = {"branches": response.num_branches, "conflicts": response.num_conflicts}
        work = response.deterministic_time * WORK_PER_DETERMINISTIC_SECOND
        values = _values(response, self._variables) if status.has_solution else None
        # Stopped before its first solution, CP-SAT may report a bound of 0 that it has not proved.
        return Response(
            status, values, None if values is None else response.best_objective_bound, stats, work
        )


def _values(response: Any, variables: int) -> Ints:
    return np.fromiter(response.solution, dtype=np.int64, count=variables)


def _has_valid_parameters(solver: cp_model.CpSolver) -> bool:
    """CP-SAT only tells by solving."""
    return bool(solver.solve(cp_model.CpModel()) != cp_model.MODEL_INVALID)


_RUNNING: set[BackgroundSolve] = set()


@atexit.register
def _stop_all() -> None:
    """A solver that outlives the interpreter crashes it."""
    for search in list(_RUNNING):
        search.stop(patience=60)
