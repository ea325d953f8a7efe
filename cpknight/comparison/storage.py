"""The labels and the order of the runs that a file holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from cpknight.comparison.plan import distinct
from cpknight.comparison.run import Run


def as_a_table(runs: list[Run]) -> list[Run]:
    """A run that was made again by other software stands beside the old one, under a label of its own."""
    remade = {key for key, count in Counter(run.key for run in runs).items() if count > 1}
    labels = {run.strategy for run in runs if run.key in remade}
    runs = _told_apart(runs, "problem", lambda run: run.problem_fingerprint, lambda run: None)
    runs = _told_apart(
        runs,
        "strategy",
        lambda run: (run.settings, run.strategy in labels and run.software),
        lambda run: run.problem,
    )
    return _in_table_order(runs)


def _told_apart(
    runs: list[Run], column: str, meaning: Callable[[Run], Hashable], scope: Callable[[Run], Hashable]
) -> list[Run]:
    """Number a label that came to mean several things within one scope, so that unlike runs never pool."""
    meanings: dict[tuple[str, Hashable], set[Hashable]] = defaultdict(set)
    for run in runs:
        meanings[getattr(run, column), scope(run)].add(meaning(run))
    ambiguous = {label for (label, _), found in meanings.items() if len(found) > 1}

    def variant(run: Run) -> tuple[str, Hashable]:
        label = getattr(run, column)
        return label, meaning(run) if label in ambiguous else None

    variants = dict.fromkeys(map(variant, runs))
    labels: dict[Hashable, Any] = dict(zip(variants, distinct(label for label, _ in variants), strict=True))
    return [replace(run, **{column: labels[variant(run)]}) for run in runs]


def _in_table_order(runs: list[Run]) -> list[Run]:
    planned = sorted(runs, key=lambda run: run.order)
    problems = {label: rank for rank, label in enumerate(dict.fromkeys(run.problem for run in planned))}
    pairs = dict.fromkeys((run.problem, run.strategy) for run in planned)
    ranks = {pair: (problems[pair[0]], rank) for rank, pair in enumerate(pairs)}
    return sorted(planned, key=lambda run: ranks[run.problem, run.strategy])
