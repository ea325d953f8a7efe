"""The named strategies: what each can handle, and where its code is."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from cpknight.core.errors import InputError, NotApplicable, quote
from cpknight.core.problem import Problem
from cpknight.meeting.baselines.joint_bfs import MAX_POSITIONS
from cpknight.meeting.problem import Meeting
from cpknight.queens.problem import Queens
from cpknight.tours.problem import TourProblem

# Gives what a strategy cannot do that the problem needs, if anything.
Limit: TypeAlias = Callable[[Any], str | None]


@dataclass(frozen=True)
class Method:
    """One strategy on one kind of problem. Its functions are named, so as to import only those in use."""

    module: str
    solve: str
    solutions: str | None = None
    count: str | None = None
    limit: Limit = lambda problem: None

    def function(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(importlib.import_module(f"cpknight.{self.module}"), name)
        return function


def _no_objective(problem: Problem) -> str | None:
    return "cannot tell which solution is best" if problem.has_objective else None


def _all_nodes(problem: TourProblem) -> str | None:
    return None if problem.visits_all else "cannot leave nodes out"


def _no_weights(problem: Meeting) -> str | None:
    return None if problem.weight is None else "counts moves, and cannot use weights"


def _few_joint_positions(problem: Meeting) -> str | None:
    if problem.objective != "total":
        return "finds the least total only"
    if problem.size ** min(len(problem.starts), 64) > MAX_POSITIONS:
        return (
            f"stops at {MAX_POSITIONS:,} joint positions, and here are {problem.size:,}^{len(problem.starts)}"
        )
    return _no_weights(problem)


def _greedy(function: str) -> dict[type, Method]:
    return {TourProblem: Method("tours.baselines.greedy", function, limit=_no_objective)}


_METHODS: Mapping[str, Mapping[type, Method]] = {
    "auto": {Problem: Method("core.auto", "solve", "solutions", "count")},
    "cpsat": {Problem: Method("cpsat.strategies", "solve", "solutions")},
    "cpsat-position": {
        TourProblem: Method(
            "cpsat.strategies", "solve_by_position", "solutions_by_position", limit=_all_nodes
        )
    },
    "backtracking": {
        TourProblem: Method("tours.baselines.backtracking", "find_tour", "list_tours", limit=_no_objective),
        Queens: Method(
            "queens.baselines.backtracking", "find_placement", "list_placements", limit=_no_objective
        ),
    },
    "first-move": _greedy("first_move"),
    "accessibility": _greedy("accessibility"),
    "warnsdorff": _greedy("warnsdorff"),
    "lookahead": _greedy("lookahead"),
    "min-conflicts": {Queens: Method("queens.baselines.min_conflicts", "min_conflicts", limit=_no_objective)},
    "bfs": {Meeting: Method("meeting.baselines.bfs", "find_meeting", "list_meetings", limit=_no_weights)},
    "joint-bfs": {
        Meeting: Method(
            "meeting.baselines.joint_bfs", "find_meeting", "list_meetings", limit=_few_joint_positions
        )
    },
    "patch": {
        TourProblem: Method("tours.auto", "by_patching", limit=_no_objective),
        Queens: Method("queens.auto", "by_patching", limit=_no_objective),
    },
    "cuts": {TourProblem: Method("tours.auto", "by_cuts", limit=_no_objective)},
    "elimination": {
        TourProblem: Method("tours.auto", "by_elimination", count="count_by_elimination", limit=_no_objective)
    },
}

STRATEGY_NAMES = tuple(_METHODS)


def check_name(name: Any) -> str:
    if not isinstance(name, str) or name not in _METHODS:
        raise InputError(f"{quote(name)} is not a strategy; choose from {', '.join(STRATEGY_NAMES)}")
    return name


def check_problem(problem: Any) -> Problem:
    if not isinstance(problem, Problem):
        raise InputError(
            f"{quote(problem)} is not a problem, such as KnightTour(8) or HamiltonianCycle(graph)"
        )
    return problem


def method_for(name: str, problem: Problem) -> Method:
    """The strategy's method for this problem, or else `NotApplicable`."""
    method = _method(name, problem)
    refusal = "is for other problems" if method is None else method.limit(problem)
    if method is None or refusal is not None:
        others = ", ".join(strategy_names(problem))
        raise NotApplicable(f"{quote(name)} {refusal}; for the {problem.description}, choose from {others}")
    return method


def _method(name: str, problem: Problem) -> Method | None:
    return next((method for kind, method in _METHODS[name].items() if isinstance(problem, kind)), None)


def strategy_names(problem: Problem) -> list[str]:
    """The names of the strategies that can handle this problem.

    >>> strategy_names(Queens(8))
    ['auto', 'cpsat', 'backtracking', 'min-conflicts', 'patch']
    """
    methods = {name: _method(name, check_problem(problem)) for name in _METHODS}
    return [name for name, method in methods.items() if method and method.limit(problem) is None]


def preload() -> None:
    """Import everything that any strategy could, so that a timed run does not pay for it."""
    for methods in _METHODS.values():
        for method in methods.values():
            method.function(method.solve)
    for module in ("hamilton.circuit", "queens.packing", "tours.best", "hamilton.kernel_circuit"):
        importlib.import_module(f"cpknight.{module}")
    with suppress(ImportError):
        importlib.import_module("pysat.solvers")
