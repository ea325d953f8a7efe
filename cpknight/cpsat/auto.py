"""`auto` for a model: the puzzle's own methods, in a race with CP-SAT on the whole model.

The whole model keeps the search complete, and never much slower than `model.solve()`. Whatever another method
finds is checked against every constraint.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cpknight.core.clock import NO_LIMIT
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.garbage import collector_paused
from cpknight.core.options import Options, usable_cores
from cpknight.core.problem import PuzzleProblem
from cpknight.core.race import GaveUp, Steps, interleaved, race
from cpknight.core.result import Result, Status
from cpknight.cpsat import engine
from cpknight.cpsat.builder import Builder
from cpknight.cpsat.constraints import Unreadable
from cpknight.cpsat.engine import Outcome
from cpknight.cpsat.model import Model
from cpknight.cpsat.parameters import BRIEF, has_own_limit, new_solver
from cpknight.cpsat.reading import Reading
from cpknight.cpsat.snapshot import Snapshot
from cpknight.cpsat.structure import Structure
from cpknight.cpsat.windows import Windows

# CP-SAT is at its best on models of up to so many variables: for a first try, an optimum, or a listing.
SMALL_MODEL = 2_000
# It may make a Boolean for each value of an integer, so that 500 queens are not a small model.
VALUES_PER_VARIABLE = 4
# The work that the other methods may do first. It is about what CP-SAT would spend on preparing its search.
HEAD_START, HEAD_START_PER_VARIABLE = 0.3, 3e-5
# With one worker the whole model takes turns, and starts afresh each time. So they grow quickly.
TURN_GROWTH = 4
WORK_PER_DETERMINISTIC_SECOND = 2.0
POLL_SECONDS, WORK_PER_POLL = 0.001, 0.05
# Two solutions settle whether a puzzle is fair. For more, a small model is listed by CP-SAT.
FOUND_ONE_BY_ONE = 2


def search(model: Model, options: Options) -> Result:
    snapshot = Snapshot(model, options)
    is_small = _is_small(snapshot.cp)
    if not isinstance(snapshot.model, Builder) or (is_small and snapshot.objective is not None):
        return snapshot.best()
    if is_small and not options.params and (outcome := snapshot.search(BRIEF)).status is not Status.UNKNOWN:
        return snapshot.result_of(outcome)
    try:
        with collector_paused():
            reading = Reading(snapshot.model)
            structure = snapshot.model._structure(reading, options.for_a_part())
    except Unreadable:
        return snapshot.best()
    return snapshot.best() if structure is None else _Race(snapshot, reading, structure).run()


def _is_small(cp: CpModel) -> bool:
    variables = cp.proto.variables
    if len(variables) > SMALL_MODEL:
        return False
    # A wider integer is a total, which is never taken value by value.
    spans = (max(variable.domain, default=0) - min(variable.domain, default=0) for variable in variables)
    return sum(span for span in spans if span <= len(variables)) <= SMALL_MODEL * VALUES_PER_VARIABLE


def results(model: Model, options: Options) -> Iterator[Result]:
    """A result for each solution, or for each optimal one, as the model stands now."""
    if not isinstance(model, Builder) or model._objective() is not None:
        return Snapshot(model, options).results()
    return _one_by_one(model._copy(), options)


def _one_by_one(model: Builder[PuzzleProblem], options: Options) -> Iterator[Result]:
    for found in count():
        if found >= FOUND_ONE_BY_ONE and _is_small(model.cp):
            yield from Snapshot(model, options).results()
            return
        result = search(model, replace(options, seed=options.seed + found))
        if result.status is Status.UNKNOWN:
            raise TimeLimitExceeded(result.reason)
        if result.status is Status.INFEASIBLE:
            return
        yield result
        model._exclude(result)


def as_a_problem(model: Model, options: Options) -> PuzzleProblem | None:
    """A problem with just the model's solutions, if there is one."""
    if not isinstance(model, Builder) or model._tracked:
        return None
    if model._is_plain():
        return model.problem  # type: ignore[no-any-return]
    if model._objective() is None:
        with suppress(Unreadable):
            copy = model._copy()
            structure = copy._structure(Reading(copy), options)
            return None if structure is None else structure.as_a_problem()
    return None


class _Race:
    """The searches offer their solutions here, so that the best survives when time runs out."""

    def __init__(self, snapshot: Snapshot, reading: Reading, structure: Structure) -> None:
        self._snapshot, self._reading, self._structure = snapshot, reading, structure
        self._options, self._objective = snapshot.options, snapshot.objective
        self._windows = Windows(reading, structure, snapshot.options)
        self._best, self._found_by = Outcome(Status.UNKNOWN), "cpsat"
        self._is_alone = False

    def run(self) -> Result:
        try:
            return race({"ours": self._by_structure(), "whole": self._whole()})[1]
        except TimeLimitExceeded as error:
            return (
                self._result()
                if self._best.values is not None
                else replace(self._snapshot.blank, reason=str(error), strategy=None)
            )

    def _result(self) -> Result:
        stats = {**self._best.stats, "windows": self._windows.count}
        return self._snapshot.result_of(replace(self._best, stats=stats), self._found_by)

    def _offer(self, outcome: Outcome, name: str) -> None:
        best, objective = self._best, self._objective
        bound = max((bound for bound in (best.bound, outcome.bound) if bound is not None), default=None)
        self._best = replace(best, bound=bound, stats=outcome.stats or best.stats)
        with NO_LIMIT.in_force():
            if outcome.values is not None and (
                best.values is None
                or (objective and objective.cost_of(outcome.values) < objective.cost_of(best.values))
            ):
                self._best, self._found_by = (
                    replace(self._best, status=Status.FEASIBLE, values=outcome.values),
                    name,
                )
                self._snapshot.report(self._best, name)

    def _by_structure(self) -> Steps[Result]:
        try:
            name, answer = yield from interleaved(
                {**self._from_the_hint(), **self._structure.searches(self._windows)}
            )
        except GaveUp:
            self._is_alone = True
            raise
        if isinstance(answer, Result):
            blank = self._snapshot.blank
            certificate = (
                answer.certificate
                if answer.certificate and blank.problem.accepts(answer.certificate)
                else None
            )
            return replace(
                blank,
                status=Status.INFEASIBLE,
                reason=answer.reason,
                certificate=certificate,
                strategy=answer.strategy or name,
            )
        self._offer(Outcome(Status.FEASIBLE, np.array(answer)), name)
        if self._objective is None:
            return self._result()
        with closing(self._windows.improvements(answer, self._objective)) as windows:
            elsewhere = None
            while True:
                work, better = windows.send(elsewhere)
                if better is not None:
                    self._offer(Outcome(Status.FEASIBLE, np.array(better)), "windows")
                before = self._best.values
                yield work
                elsewhere = (
                    None
                    if self._best.values is before or self._best.values is None
                    else self._best.values.tolist()
                )

    def _from_the_hint(self) -> dict[str, Steps[list[int]]]:
        def completed() -> Steps[list[int]]:
            hint = self._snapshot.cp.proto.solution_hint
            known = dict(zip(hint.vars, hint.values, strict=True))
            if all(index in known for index in self._structure.variables) and isinstance(
                values := self._windows.completed(known), list
            ):
                return values
            raise GaveUp
            yield

        return {"hint": completed()} if self._snapshot.cp.proto.has_solution_hint() else {}

    def _whole(self) -> Steps[Result]:
        budget = HEAD_START + HEAD_START_PER_VARIABLE * len(self._reading.domains)
        yield budget
        while True:
            if self._best.values is not None:
                self._snapshot.start_from_assignment(self._best.values)
            is_last = self._is_alone or (self._options.workers or usable_cores()) > 1
            if is_last:
                outcome = yield from self._in_background()
            else:
                outcome = self._snapshot.search(
                    {"max_deterministic_time": budget / WORK_PER_DETERMINISTIC_SECOND}
                )
                self._offer(outcome, "cpsat")
            if outcome.status is Status.INFEASIBLE:
                return self._snapshot.result_of(outcome)
            is_settled = outcome.status is Status.OPTIMAL or (
                self._objective is None and outcome.values is not None
            )
            if is_settled or is_last or has_own_limit(self._options, {}):
                return self._snapshot.result_of(outcome) if self._best.values is None else self._result()
            yield budget * TURN_GROWTH
            budget *= TURN_GROWTH

    def _in_background(self) -> Steps[Outcome]:
        found, tuning = engine.Found(), self._snapshot.tuning()
        search = engine.Search(self._snapshot.cp, new_solver(self._options, tuning), found)
        try:
            with search:
                while not search.done.wait(POLL_SECONDS):
                    found.hand_to(lambda outcome: self._offer(outcome, "cpsat"))
                    yield WORK_PER_POLL
        finally:
            self._offer(search.outcome(), "cpsat")
        return replace(search.outcome(), has_own_limit=has_own_limit(self._options, tuning))
