"""The program of the process that runs CPMpy: requests come in, and replies go out."""

from __future__ import annotations

import math
import os
import pickle
import sys
import time
import warnings
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ortools.sat.cp_model_pb2 import CpModelProto

from cpknight.solvers import MODULES
from cpknight.solvers.requests import Ended, Failure, Point, Refusal, Reply, Request, Text

# Some solvers say "infeasible" or "optimal" for a time-out, if their clock runs ahead of CPMpy's.
_SURE_SHARE = 0.9
_SECONDS_TO_REPLY = 0.1


def serve(solver: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The solvers print.
    warnings.simplefilter("ignore")
    if solver != "ortools":  # CPMpy would load it, after which highspy cannot be loaded.
        sys.modules["ortools.sat.python"] = None  # type: ignore[assignment]
    for module in (MODULES[solver], "cpknight.solvers.writers"):
        import_module(module)
    messages: Iterator[Reply] = iter([Ended(True)])  # It is ready.
    while True:
        for message in messages:
            pickle.dump(message, replies)
            replies.flush()
        messages = _replies_to(pickle.load(sys.stdin.buffer))


def _replies_to(request: Request) -> Iterator[Reply]:
    import cpmpy as cp

    from cpknight.solvers.translation import Translation, Untranslatable
    from cpknight.solvers.writers import WRITERS

    deadline = time.perf_counter() + request.seconds - _SECONDS_TO_REPLY
    try:
        is_for_a_file = request.target in WRITERS
        translation = Translation(
            CpModelProto.FromString(request.model), request.names, is_for_a_file=is_for_a_file
        )
        named = translation.named() if is_for_a_file else []
        model = cp.Model(translation.constraints)
        if (goal := request.goal) is not None:
            total = translation.sum(goal.indices, goal.weights, goal.offset)
            if isinstance(total, int):
                model.add((total := cp.intvar(total, total)) <= total.ub)
            model.objective(total, minimize=not goal.maximise)
        if is_for_a_file:
            yield Text(WRITERS[request.target](model, named))
        else:
            yield from _solved(model, translation.variables, request, deadline)
    except Untranslatable as refusal:
        yield Refusal(str(refusal))
    except (NotImplementedError, cp.exceptions.NotSupportedError, ImportError) as refusal:
        yield Refusal(f"this model: {refusal}")
    except Exception as error:
        yield Failure(f"{type(error).__name__}: {error}")


def _solved(model: Any, variables: list[Any], request: Request, deadline: float) -> Iterator[Reply]:
    import cpmpy as cp
    from cpmpy.solvers.solver_interface import ExitStatus

    began, solver = time.perf_counter(), cp.SolverLookup.get(request.target, model)
    while True:
        # Only an objective needs the solver's own limit, to hand in the best so far.
        is_limited = model.has_objective() and deadline < math.inf
        limit = round(max(deadline - time.perf_counter(), 0.01), 3) if is_limited else None
        settings = {"num_workers": request.workers} if request.target == "ortools" and request.workers else {}
        if has_solution := solver.solve(time_limit=limit, **settings):
            values = [  # One that is in no constraint has no value.
                each if isinstance(each, int) else int(each.lb if each.value() is None else each.value())
                for each in variables
            ]
            yield Point(values)
        if not has_solution or request.identity is None:
            break
        other = [variables[index] != values[index] for index in request.identity]
        model.add(cp.any(other))
        # Choco cannot be asked again.
        solver = (
            cp.SolverLookup.get(request.target, model)
            if request.target == "choco"
            else solver.add(cp.any(other))
        )
    is_claimed = solver.status().exitstatus in (ExitStatus.OPTIMAL, ExitStatus.UNSATISFIABLE)
    yield Ended(is_claimed and (limit is None or time.perf_counter() - began < _SURE_SHARE * limit))
