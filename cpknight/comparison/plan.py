"""From the arguments of `compare` to the list of runs, with every mistake found before the first starts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import cloudpickle

from cpknight.comparison.fingerprints import problem_fingerprint, strategy_fingerprint
from cpknight.comparison.run import TASKS, Run
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import check_limit
from cpknight.core.options import Options
from cpknight.core.validation import collection
from cpknight.solving.task import Task
from cpknight.strategies import STRATEGY_NAMES, Strategy, strategy

MAX_RUNS = 1_000_000


@dataclass(frozen=True)
class Job:
    """A run that is still to be made. Each unpickles its own problem, so none gains from another's work."""

    run: Run
    problem: bytes
    strategy: bytes
    # Dask takes two calls with equal arguments for one, and would answer the second from its cache.
    ticket: UUID = field(default_factory=uuid4)


class _Entry(NamedTuple):
    label: str
    value: Any
    pickled: bytes
    fingerprint: str


def plan(problems: Any, strategies: Any, seeds: Any, options: Options, task: str) -> list[Job]:
    """The jobs, in the order of the table."""
    if not isinstance(task, str) or task not in TASKS:
        raise InputError(f'{quote(task)} is not a task; use "solve" or "count"')
    problems = _labelled(problems, "problems", Task, lambda task: task.description)
    if strategies is None:
        apply = {
            name
            for each in problems.values()
            for name in each.strategy_names()
            if task == "solve" or each.policies[name].listers or each.policies[name].counter
        }
        strategies = [name for name in STRATEGY_NAMES if name in apply]
    strategies = _labelled(strategies, "strategies", _as_strategy, _strategy_label)
    seeds = _seeds(seeds)
    check_limit(len(problems) * len(strategies) * len(seeds), MAX_RUNS, "runs", "the comparison")
    grid = product(_entries(problems, problem_fingerprint), _entries(strategies, strategy_fingerprint), seeds)
    return [
        _job(order, problem, method, seed, options, task)
        for order, (problem, method, seed) in enumerate(grid)
    ]


def _job(order: int, problem: _Entry, method: _Entry, seed: int, options: Options, task: str) -> Job:
    own_workers = method.value.workers if isinstance(method.value, Strategy) else None
    run = Run(
        problem=problem.label,
        strategy=method.label,
        seed=seed,
        time_limit=options.time_limit,
        workers=own_workers or options.workers,
        problem_fingerprint=problem.fingerprint,
        strategy_fingerprint=method.fingerprint,
        size=problem.value.size,
        goal=problem.value.goal,
        order=order,
        task=task,
    )
    return Job(run, problem.pickled, method.pickled)


def distinct(labels: Iterable[str]) -> list[str]:
    """The labels, with a number added to each repeat.

    >>> distinct(["cpsat", "mine", "cpsat"])
    ['cpsat', 'mine', 'cpsat (2)']
    """
    repeats: Counter[str] = Counter()
    chosen: dict[str, None] = {}
    for label in labels:
        candidate = label
        while candidate in chosen:
            repeats[label] += 1
            candidate = f"{label} ({repeats[label] + 1})"
        chosen[candidate] = None
    return list(chosen)


def _labelled(
    items: Any, name: str, check: Callable[[Any], Any], label_of: Callable[[Any], str]
) -> dict[str, Any]:
    given = items.values() if isinstance(items, Mapping) else collection(items, name)
    values = [check(item) for item in given]
    if not values:
        raise InputError(f"there is nothing to compare, as {name} is empty")
    labels = map(str, items) if isinstance(items, Mapping) else map(label_of, values)
    return dict(zip(distinct(labels), values, strict=True))


def _as_strategy(item: Any) -> Any:
    if isinstance(item, str):
        return strategy(item)
    if not callable(item):
        raise InputError(f"{quote(item)} is not a strategy; give a name, or a function (problem, options)")
    return item


def _strategy_label(item: Any) -> str:
    return Strategy.of(item).name.strip("<>")


def _seeds(seeds: Any) -> list[int]:
    if isinstance(seeds, str | bytes) or not isinstance(seeds, Iterable):
        raise InputError(f"seeds must be a list, such as range(5), not {quote(seeds)}")
    listed = list(islice(seeds, MAX_RUNS + 1))
    if not 0 < len(listed) <= MAX_RUNS:
        raise InputError(f"seeds must hold from 1 to {MAX_RUNS:,} seeds, not {quote(seeds)}")
    return list(dict.fromkeys(Options(seed=seed).seed for seed in listed))


def _entries(items: dict[str, Any], fingerprint: Callable[[Any], str]) -> list[_Entry]:
    entries = []
    for label, value in items.items():
        try:
            given = value.subject if isinstance(value, Task) else value
            pickled = cloudpickle.dumps(given)
        except Exception as error:
            raise InputError(f"{quote(label)} cannot be sent to a worker process: {error}") from None
        entries.append(_Entry(label, value, pickled, fingerprint(given)))
    return entries
