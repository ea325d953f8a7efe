"""Each solution of a task, once."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.outcomes import Found, GaveUp, Refuted
from cpknight.core.result import Result, Status
from cpknight.solving.checking import checked
from cpknight.solving.engine import Engine, Fit
from cpknight.solving.policy import Policy
from cpknight.solving.task import Task
from cpknight.solving.task_search import TaskSearch, by_auto

# Two solutions settle whether a puzzle is fair. CP-SAT lists more, unless the model is large and has rules.
FOUND_ONE_BY_ONE = 2


def results(task: Task, policy: Policy, options: Options) -> Iterator[Result]:
    """A checked result for each solution, or for each optimal one. It searches only on demand."""

    def listed() -> Iterator[Result]:
        search = TaskSearch(task, policy, options)
        for _, result in _distinct(task, policy, search):
            best = {} if task.goal is None else {"status": Status.OPTIMAL, "bound": result.objective}
            yield checked(task, result, seconds=options.clock.elapsed(), **best)

    return options.clock.timing(listed())


def listed_within(seconds: float, task: Task, most: int, options: Options) -> list[Found[Any]]:
    """Every answer by `auto`, or one more than `most` of them. Raises `GaveUp` if that takes longer."""
    options, policy = replace(options.within(seconds), workers=1, seed=0), task.policies["auto"]
    try:
        listing = options.clock.timing(_distinct(task, policy, TaskSearch(task, policy, options)))
        return [found for found, _ in islice(listing, most + 1)]
    except TimeLimitExceeded:
        check_time()
        raise GaveUp from None


def _distinct(task: Task, policy: Policy, search: TaskSearch) -> Iterator[tuple[Found[Any], Result]]:
    *quick, last = policy.listers
    listings = [_if_it_fits(engine, task, search) for engine in quick]
    if not policy.lists_by_solving or task.goal is not None:
        yield from ((found, search.result_of(found)) for found in _first_to_finish(listings, last, search))
        return
    one_by_one = _one_by_one(task, search.options)
    if not (first := list(islice(one_by_one, 1))):
        return
    # Each lister starts from the beginning, so it repeats what came before it.
    # Identities are large, and a million of them would stall the garbage collector. So only hashes are kept.
    seen: dict[int, tuple[Found[Any], ...]] = {}

    def identity(result: Result) -> Hashable:
        return task.identity(result.solution), repr(result.values)

    for found in chain(first, _first_to_finish([*listings, one_by_one], last, search)):
        own = identity(result := search.result_of(found))
        alike = seen.get(hash(own), ())
        if all(identity(search.result_of(other)) != own for other in alike):
            seen[hash(own)] = (*alike, found)
            yield found, result


def _first_to_finish(
    listings: list[Iterator[Found[Any]]], last: Engine[Any, Any], search: TaskSearch
) -> Iterator[Found[Any]]:
    for listing in listings:
        with suppress(GaveUp):
            yield from listing
            return
    yield from last.solutions(search.form, search)


def _if_it_fits(engine: Engine[Any, Any], task: Task, search: TaskSearch) -> Iterator[Found[Any]]:
    """An engine that works on the form cannot see the model's reasons to tell two solutions apart."""
    if task.has_own_identity or engine.fit(search.form) is not Fit.EXACT:
        raise GaveUp
    for found in engine.solutions(search.form, search):
        if isinstance(solution := search.check_with_model(found), Found):
            yield solution


def _one_by_one(task: Task, options: Options) -> Iterator[Found[Any]]:
    """Solve, rule that solution out, and solve again. It gives up where CP-SAT would list the rest faster."""
    narrowed = task
    for known in count(1):
        if isinstance(found := by_auto(narrowed, replace(options, seed=options.seed + known - 1)), Refuted):
            return
        yield found
        if known >= FOUND_ONE_BY_ONE and (not (task.form.rules or task.is_customised) or task.model.is_small):
            raise GaveUp
        narrowed = narrowed.excluding(found)
