"""A model on another solver, or in another program's format."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cpknight.core.clock import paced, seconds_left
from cpknight.core.errors import NotApplicable, Undecided, quote
from cpknight.core.outcomes import A, Found
from cpknight.cpsat import native
from cpknight.cpsat.expressions import Expressions
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.hinting import checked_point
from cpknight.cpsat.restating import restated
from cpknight.solvers import process, require
from cpknight.solvers.requests import Ended, Failure, Goal, Point, Refusal, Reply, Request, Text

LARGEST_COST = 2**29  # That all the terms of an objective together may reach.
_WRITTEN_BY = {".lp": "scip", ".mps": "scip", ".cnf": "pindakaas"}
_COMMENT_MARKS = {".lp": "\\", ".mps": "*", ".cnf": "c"}
_KEYWORD = re.compile(
    "end|free|inf(inity)?|st|subject|such|bounds?|bin(ary|aries)?|gen(erals?)?|int(egers?)?|semis?|sos|obj"
    "|(min|max)(imi[sz]e|imum)?"
)


class Optimum(NamedTuple):
    """What a solver made of a model."""

    found: Found[Any] | None
    least: float  # No solution costs fewer of the objective's whole units. It is infinite if there is none.


def solved(model: FrozenModel[A], solver: str, workers: int | None) -> Optimum:
    goal, unit, error = _coarse_goal(model)
    found, least = None, -math.inf
    for reply in _asked(model, model.cp, goal, solver, workers):
        if isinstance(reply, Point):
            found = _checked(model, reply, solver)
        elif isinstance(reply, Ended) and reply.is_complete and found is None:
            least = math.inf
        elif isinstance(reply, Ended) and reply.is_complete and goal is not None and found is not None:
            values = np.asarray(found.values)[list(goal.indices)]
            least = unit * int(values @ np.array(goal.weights, dtype=np.int64)) - error
    return Optimum(found, least)


def listed(model: FrozenModel[A], cost: int | None, solver: str, workers: int | None) -> Iterator[Found[A]]:
    """Each solution once; with an objective, each of this cost."""
    cp = model.cp.clone()
    if model.objective is not None and cost is not None:
        model.objective.fix_cost(cp, cost)
    identity = [variable.index for variable in Expressions(model.identity()).as_variables(cp)]
    with closing(_asked(model, cp, None, solver, workers, identity)) as replies:
        for reply in replies:
            if isinstance(reply, Point):
                yield _checked(model, reply, solver)
            elif reply != Ended(is_complete=True):
                raise Undecided(f"{solver} stopped before it had listed every solution")


def exported(model: FrozenModel[Any], suffix: str) -> str:
    require(_WRITTEN_BY[suffix], f"a {suffix} file")
    goal, note = None, ""
    if (objective := model.objective) is not None:
        if suffix == ".cnf":
            raise NotApplicable(
                "a .cnf file cannot hold an objective; use .lp or .mps, or clear the objective"
            )
        goal, unit, _ = _coarse_goal(model)
        if unit == 1 and all(number == int(number) for number in (*objective.weights, objective.offset)):
            weights = list(map(int, objective.weights))
            goal = Goal(objective.indices.tolist(), weights, int(objective.offset), objective.maximise)
        else:
            offset = objective.bound(0) if objective.is_exact else float(objective.offset)
            scale = float(objective.unit * unit)
            note = f"The true objective is {offset} + {scale!r} times this one, but for rounding."
    [reply] = _asked(model, model.cp, goal, suffix, None)
    assert isinstance(reply, Text)
    originals = (variable.name for variable in model.cp.proto.variables)
    notes = [note] * bool(note) + [
        f"{name} stands for {json.dumps(original)}"
        for name, original in zip(_names(model.cp), originals, strict=True)
        if not original.isascii() or (original and name != _plain_name(original))
    ]
    return "".join(f"{_COMMENT_MARKS[suffix]} {each}\n" for each in notes) + reply.text


def _coarse_goal(model: FrozenModel[Any]) -> tuple[Goal | None, int, int]:
    """The cost in as large a unit as other solvers need; that unit; and the largest error of rounding."""
    if (objective := model.objective) is None:
        return None, 1, 0
    sizes = np.array(objective.sizes or [1] * len(objective.costs), dtype=object)
    unit = 1 + int(np.abs(objective.costs) @ sizes) // LARGEST_COST
    weights = (objective.costs + unit // 2) // unit
    errors = sorted((np.abs(weights * unit - objective.costs) * sizes).tolist(), reverse=True)
    return Goal(objective.indices.tolist(), weights.tolist()), unit, sum(errors[: objective.terms_used])


def _asked(
    model: FrozenModel[Any],
    cp: CpModel,
    goal: Goal | None,
    target: str,
    workers: int | None,
    identity: list[int] | None = None,
) -> Generator[Reply, None, None]:
    who = f"a {target} file" if target in _WRITTEN_BY else f"the solver {quote(target)}"
    if model.has_search and target not in _WRITTEN_BY:
        raise NotApplicable(f"{who} cannot take a decision strategy")
    cp = restated(cp, presolves=False)[0]
    data, names = native.as_bytes(cp), _names(cp)

    def request() -> Request:
        return Request(data, names, goal, target, seconds_left(), workers, identity)

    with closing(process.replies(_WRITTEN_BY.get(target, target), request)) as replies:
        for reply in replies:
            if isinstance(reply, Refusal):
                raise NotApplicable(f"{who} cannot take {reply.what}")
            if isinstance(reply, Failure):
                raise NotApplicable(
                    f"CPMpy failed on this model, for {who}: {' '.join(reply.reason.split())[:300]}"
                )
            yield reply


def _checked(model: FrozenModel[A], point: Point, solver: str) -> Found[A]:
    if (found := checked_point(model, np.array(point.values[: model.size], dtype=np.int64))) is None:
        raise Undecided(f"the answer of {solver} breaks a constraint, perhaps through rounding")
    return found


def _names(cp: CpModel) -> list[str]:
    names: dict[str, None] = {}
    for index, variable in paced(enumerate(cp.proto.variables)):
        name = _plain_name(variable.name) or f"x_{index}"
        while name in names:
            name += f"_{index}"
        names[name] = None
    return list(names)


def _plain_name(name: str) -> str:
    """As near to it as every format allows: "a1>b3" becomes a1_to_b3."""
    name = re.sub(r"(?<![\w)])-(?=\d)", " minus ", name.replace(">", " to "))
    name = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:200]
    # A reader would take these for a number, for one of its own words, or for one of CPMpy's variables.
    return f"x_{name}" if re.match(r"\d|[eE]\d*$|[BI]V", name) or _KEYWORD.fullmatch(name.lower()) else name
