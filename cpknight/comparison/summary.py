"""Many runs as a few numbers and words."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from cpknight.comparison.run import MODEL_STATS, Run
from cpknight.core.words import plural

K = TypeVar("K", bound=Hashable)

# The first of these in a strategy's stats that is not 0 is its work, or else its first such number.
_WORK = ("steps", "branches", "conflicts")


class Row(NamedTuple):
    problem: str
    strategy: str
    solved: str
    time: str
    work: str
    outcome: str


HEADINGS = Row("problem", "strategy", "solved", "median time", "median work", "outcome")
TOTAL = "all problems"


def grouped(runs: Iterable[Run], key: Callable[[Run], K]) -> dict[K, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return dict(groups)


def tried(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run.status != "skipped"]


def median_seconds(runs: Iterable[Run]) -> float | None:
    """A time-out counts as longer than any time, so the median is infinite if half of the runs time out."""
    times = [
        math.inf if run.timed_out else run.seconds
        for run in tried(runs)
        if run.seconds is not None and run.status != "error"
    ]
    return statistics.median(times) if times else None


def blocks(runs: Sequence[Run]) -> list[list[Row]]:
    """A block of rows for each problem, and after several of them a block of totals."""
    problems = grouped(runs, lambda run: run.problem)
    table = [_block(label, group, is_total=False) for label, group in problems.items()]
    return [*table, _block(TOTAL, runs, is_total=True)] if len(problems) > 1 else table


def _block(problem: str, runs: Sequence[Run], *, is_total: bool) -> list[Row]:
    rows = []
    for strategy, group in grouped(runs, lambda run: run.strategy).items():
        if attempts := tried(group):
            solved = f"{sum(run.solved for run in attempts)}/{len(attempts)}"
            work = "" if is_total else _work(attempts)
            rows.append(Row(problem, strategy, solved, _time(attempts), work, _outcome(group, is_total)))
        else:
            rows.append(Row(problem, strategy, "-", "", "", "does not apply"))
    return rows


def _time(runs: Sequence[Run]) -> str:
    median = median_seconds(runs)
    if median is None:
        return ""
    if math.isinf(median):
        return f"> {min(run.time_limit or 0 for run in runs if run.timed_out):g} s"
    return duration(median)


def duration(seconds: float) -> str:
    """Three digits or so.

    >>> duration(0.00042), duration(0.0123), duration(75.31)
    ('0.42 ms', '12.3 ms', '75.3 s')
    """
    amount, unit = (seconds * 1000, "ms") if seconds < 0.9995 else (seconds, "s")
    return f"{amount:,.{2 if amount < 9.995 else 1 if amount < 99.95 else 0}f} {unit}"


def _work(runs: Sequence[Run]) -> str:
    counts = defaultdict(list)
    for run in runs:
        for name, value in run.stats.items():
            if type(value) in (int, float) and name not in MODEL_STATS[:3]:
                counts[name].append(value)
    medians = {name: statistics.median_low(values) for name, values in counts.items()}
    return next((_counted(medians[name], name) for name in (*_WORK, *medians) if medians.get(name)), "")


def _counted(number: float, name: str) -> str:
    noun = re.sub("(?<=ch)es$|s$", "", name) if number == 1 else name
    return f"{_amount(number)} {noun.replace('_', ' ')}"


def _amount(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:,.6g}"


def _outcome(runs: Sequence[Run], is_total: bool) -> str:
    """How the runs ended, with a count for each way if there were several."""
    endings = Counter(_ending(run, is_total) for run in runs)
    text = ", ".join(ending if len(endings) == 1 else f"{n} {ending}" for ending, n in endings.most_common())
    objectives = [run.objective for run in runs if run.objective is not None and run.has_solution]
    if objectives and not is_total:
        text += f"; best {_amount((max if runs[0].goal == 'max' else min)(objectives))}"
    return text + ("; customised" if any(run.customised for run in runs) else "")


def _ending(run: Run, is_total: bool) -> str:
    if run.timed_out:
        return "timed out"
    if run.count is not None:
        return "counted" if is_total else f"counted {run.count:,}"
    if run.status == "feasible" and run.goal is not None:
        return "not proved best"
    return {"unknown": "gave up", "error": "ERROR"}.get(run.status, run.status)


def conditions(runs: Sequence[Run]) -> list[str]:
    """What a reader needs to know to judge the times."""
    allowances = dict.fromkeys(
        ("no time limit" if run.time_limit is None else f"{run.time_limit:g} s")
        + f" and {'all cores' if run.workers is None else plural(run.workers, 'thread')}"
        for run in runs
    )
    notes = [f"Each run had {', or '.join(allowances)}."] if runs else []
    if (count := len({str(run.environment) for run in runs if run.environment})) > 1:
        notes.append(f"The runs come from {count} different machines or sets of versions.")
    return notes


def errors(runs: Iterable[Run]) -> list[str]:
    """A sentence for each different error."""
    failures = grouped((run for run in runs if run.status == "error"), lambda run: (run.strategy, run.reason))
    return [
        f"{strategy} on {first.problem} (seed {first.seed}{f', and {len(rest)} more' if rest else ''}): {why}"
        for (strategy, why), (first, *rest) in failures.items()
    ]
