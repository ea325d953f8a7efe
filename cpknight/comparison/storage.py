"""`load` and `save`, for results and comparisons alike."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from cpknight.comparison.comparison import Comparison
from cpknight.comparison.plan import distinct
from cpknight.comparison.run import Run
from cpknight.comparison.runs_file import RunsFile, is_runs_file, read_runs, refuse_to_replace_runs
from cpknight.formats import saving
from cpknight.formats.results import load_result
from cpknight.formats.source import FilePath
from cpknight.problems import Result


def save(item: Any, path: FilePath) -> None:
    """Save a result in the form that the suffix picks, or a comparison in a .jsonl runs file.

    A runs file that is already there keeps its runs, and gains those that it lacks.

    >>> from cpknight.problems import Queens
    >>> from cpknight.strategies import solve
    >>> file = getfixture("tmp_path") / "queens.json"
    >>> save(solve(Queens(6), "backtracking"), file)
    >>> load(file)
    <Result: feasible>
    """
    if not isinstance(item, Comparison):
        refuse_to_replace_runs(path)
        saving.save(item, path)
        return
    if not is_runs_file(path):
        saving.check_output_path(path, (".jsonl",))
    with RunsFile(path) as file:
        saved = {run.key: run for run in file.runs}
        for run in item._runs:
            if run.key not in saved or replace(saved[run.key], order=run.order) != run:
                file.append(run)


def load(path: FilePath) -> Result | Comparison:
    """The result or the comparison that a file holds. Nothing in the file is run as code.

    >>> from cpknight.comparison import compare
    >>> from cpknight.problems import Queens
    >>> file = getfixture("tmp_path") / "runs.jsonl"
    >>> _ = compare([Queens(6)], ["backtracking"], seeds=range(3), runs=file)
    >>> len(load(file).to_frame())
    3
    """
    if not is_runs_file(path):
        return load_result(path)
    runs = _told_apart(read_runs(path), "problem", lambda run: run.problem_fingerprint, lambda run: None)
    runs = _told_apart(runs, "strategy", lambda run: run.settings, lambda run: run.problem)
    return Comparison(_in_table_order(runs))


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
