"""The program of a worker process: pickled jobs come in, and a line of JSON goes out for each step."""

import faulthandler
import gc
import importlib
import json
import math
import os
import pickle
import pkgutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Integral, Real
from queue import SimpleQueue
from typing import IO, Any

import numpy as np
import psutil

import cpknight
from cpknight.api import count, solve
from cpknight.comparison.environment import environment
from cpknight.comparison.plan import Job
from cpknight.comparison.run import Run
from cpknight.core.errors import InvalidSolution, NotApplicable, TimeLimitExceeded, Undecided, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.solvers.process import warm_up
from cpknight.strategies import Strategy

# Marks our lines off from anything that was printed while Python started.
PREFIX = b"cpknight-worker "

_MAX_REASON = 1000
_MAX_MOMENTS = 200
_MAX_STATS_DEPTH = 6

# The last three are for the process that runs CPMpy.
_NOT_PRELOADED = tuple(
    f"cpknight.{name}"
    for name in ("__", "cli", "comparison", "solvers.server", "solvers.translation", "solvers.writers")
)

Outcome = dict[str, Any]


def patience(run: Run) -> float:
    """The seconds after which a run is stopped. Past its limit, it may still check and hand in an answer."""
    return math.inf if run.time_limit is None else 1.1 * run.time_limit + 2


def preload() -> None:
    """Import everything that any strategy could, so that a timed run does not pay for it."""
    for module in pkgutil.walk_packages(cpknight.__path__, "cpknight."):
        if not module.name.startswith(_NOT_PRELOADED):
            importlib.import_module(module.name)
    for name in ("pysat.solvers", "scipy.optimize", "scipy.sparse.csgraph"):
        importlib.import_module(name)


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A strategy may print, or read, without disturbing the conversation.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere if sys.stderr is None else 2, 1)

    def reply(message: Outcome) -> None:
        replies.write(PREFIX + json.dumps(message).encode() + b"\n")
        replies.flush()

    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    preload()
    gc.freeze()  # No run should pay for sweeping the libraries' objects.
    # On Windows, the process that the parent started is only a virtual environment's launcher for this one.
    reply({"pid": os.getpid(), "environment": environment()})
    while True:
        outcome = _carry_out(jobs.get(), reply, nowhere)
        gc.collect()
        reply(outcome)


def _listen(requests: IO[bytes], jobs: SimpleQueue[Job]) -> None:
    """Pass jobs on until the parent is gone, then end this process and any that a strategy started."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        kill_descendants(os.getpid())
        os._exit(1)


def kill_descendants(pid: int) -> None:
    """Where there are process groups, this reaches orphans too, and the leader `pid` itself."""
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _carry_out(job: Job, reply: Callable[[Outcome], None], nowhere: int) -> Outcome:
    run = job.run
    try:
        problem, strategy = pickle.loads(job.problem), pickle.loads(job.strategy)
        if isinstance(strategy, Strategy) and (solver := strategy.other_solver()):
            warm_up(solver)
    except BaseException as error:
        return {"status": "error", "reason": f"the worker could not load the run: {describe(error)}"}
    reply({})  # The clock starts.
    # Native code can keep `_listen` from noticing that the parent was killed. This timer needs no GIL.
    if (seconds := patience(run) + 10) < threading.TIMEOUT_MAX:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
    started = time.perf_counter()
    try:
        outcome = (_counted if run.task == "count" else _solved)(problem, strategy, run)
        return {"seconds": time.perf_counter() - started} | outcome
    except BaseException as error:
        return {"seconds": time.perf_counter() - started} | _failure(error)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _solved(problem: Any, strategy: Any, run: Run) -> Outcome:
    limits: dict[str, Any] = {"time_limit": run.time_limit, "seed": run.seed, "workers": run.workers}
    progress = _Progress()
    result = solve(problem, strategy, **limits, on_solution=progress if run.goal else None)
    if not isinstance(problem, Problem):  # A model's rules are its task, not a change to one.
        result = replace(result, customised=False)
    return _answer(result) | {"progress": progress.moments}


class _Progress:
    follows_the_bound = True

    def __init__(self) -> None:
        self.moments: list[list[float | None]] = []

    def __call__(self, result: Result) -> None:
        self.moments.append([round(result.seconds, 6), _number(result.objective), _number(result.bound)])
        if len(self.moments) > _MAX_MOMENTS:
            del self.moments[1:-1:2]


def _counted(problem: Any, strategy: Any, run: Run) -> Outcome:
    if not isinstance(Strategy.of(strategy).choice, str):
        raise NotApplicable("a function gives one result, so it cannot count")
    try:
        number = count(problem, strategy, time_limit=run.time_limit, seed=run.seed, workers=run.workers)
    except TimeLimitExceeded as error:
        return {
            "status": "unknown",
            "reason": _sentence(error),
            "stopped_by_the_limit": not isinstance(error, Undecided),
        }
    return {"status": "infeasible" if not number else "optimal" if run.goal else "feasible", "count": number}


def _answer(result: Result) -> Outcome:
    """All but the solution, which `solve` has checked and which may have a million cells."""
    return {
        "status": result.status.value,
        "objective": _number(result.objective),
        "bound": _number(result.bound),
        "reason": None if result.reason is None else _sentence(result.reason),
        "certificate": None if result.certificate is None else str(result.certificate["kind"]),
        "customised": bool(result.customised),
        "answered_by": None if result.strategy is None else str(result.strategy),
        "stopped_by_the_limit": bool(result.timed_out),
        "stats": _plain(dict(result.stats)),
    }


def _failure(error: BaseException) -> Outcome:
    if isinstance(error, NotApplicable):
        return {"status": "skipped", "reason": _sentence(error)}
    if isinstance(error, InvalidSolution):
        return {"status": "error", "reason": f"wrong answer: {_sentence(error)}"}
    return {"status": "error", "reason": describe(error)}


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {_sentence(error)}".removesuffix(": ")


def _sentence(text: object) -> str:
    return " ".join(str(text).split())[:_MAX_REASON]


def _number(value: Any) -> float | None:
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real) and math.isfinite(value) else None


def _plain(value: Any, depth: int = 0) -> Any:
    """A strategy's statistics as strict JSON holds them."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        return _number(value)
    if isinstance(value, Mapping) and depth < _MAX_STATS_DEPTH:
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple) and depth < _MAX_STATS_DEPTH:
        return [_plain(item, depth + 1) for item in value]
    return quote(value)
