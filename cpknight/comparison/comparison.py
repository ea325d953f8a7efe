"""The runs of a comparison, and the ways to read them."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cpknight.comparison import summary, tables
from cpknight.comparison.contradictions import find_contradiction
from cpknight.comparison.plots import plot
from cpknight.comparison.run import MODEL_STATS, Run
from cpknight.formats.saving import check_output_path, write_atomically
from cpknight.formats.source import FilePath

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_COLUMNS = (
    *("problem", "strategy", "seed", "status", "seconds", "objective", "bound", "reason"),
    *("solved", "timed_out", "peak_mb", "size", "certificate", "customised", "answered_by"),
    *("time_limit", "workers", "stats", "count"),
)
_MEASURES = (*MODEL_STATS, "count", "seconds", "objective", "bound", "peak_mb", "time_limit")


class Comparison:
    """What `compare` found. Printing it gives a row for each problem and strategy.

    >>> from cpknight import compare
    >>> from cpknight import Queens
    >>> comparison = compare({"six": Queens(6)}, ["backtracking", "warnsdorff"], seeds=range(2))
    >>> comparison.to_frame().groupby("strategy")["solved"].sum().to_dict()
    {'backtracking': 2, 'warnsdorff': 0}
    >>> print(comparison.to_markdown().splitlines()[3])
    | six | warnsdorff | - |  |  | does not apply |
    >>> comparison.to_csv().splitlines()[1].startswith("six,backtracking,0,feasible,")
    True
    """

    def __init__(self, runs: Iterable[Run]) -> None:
        self.runs = tuple(runs)

    @property
    def contradictions(self) -> list[str]:
        """A sentence for each problem on which two answers cannot both be right."""
        problems = summary.grouped(self.runs, lambda run: run.problem)
        return [f"{label}: {text}" for label, runs in problems.items() if (text := find_contradiction(runs))]

    @property
    def errors(self) -> list[str]:
        """A sentence for each different way in which a strategy raised, died or gave a wrong answer."""
        return summary.errors(self.runs)

    @property
    def environments(self) -> list[dict[str, Any]]:
        """The versions and the machine, once for each that made runs."""
        different = {str(run.environment): run.environment for run in self.runs if run.environment}
        return [copy.deepcopy(dict(environment)) for environment in different.values()]

    def to_frame(self) -> pd.DataFrame:
        """A pandas frame with a row for each run."""
        import pandas as pd

        frame = pd.DataFrame(self._records(), columns=(*_COLUMNS, *MODEL_STATS))
        if frame["count"].notna().any():  # A float would round a large count.
            frame["count"] = pd.Series([run.count for run in self.runs], dtype=object)
        return frame.astype({name: float for name in _MEASURES if frame[name].isna().all()})

    def to_csv(self, path: FilePath | None = None) -> str:
        """The rows of `to_frame` as CSV, which is also written to `path` if that is given."""
        # Without a byte-order mark, spreadsheets take the file for Windows-1252, and garble its accents.
        return _written(
            tables.as_csv((*_COLUMNS, *MODEL_STATS), self._records()), path, (".csv", ".txt"), "utf-8-sig"
        )

    def to_markdown(self, path: FilePath | None = None) -> str:
        """The printed table as Markdown, which is also written to `path` if that is given."""
        text = tables.as_markdown(summary.blocks(self.runs), self._notes())
        return _written(text, path, (".md", ".markdown", ".txt"))

    def plot(
        self,
        kind: str = "solved",
        *,
        y: str | None = None,
        problem: str | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw problems solved against time ("solved"), time against size ("size"), or "progress".

        Against size, `y` may name a number in `stats`. Progress is the best objective and bound against time,
        on the `problem` with that label, or else the last with an objective.
        """
        return plot(self.runs, kind, ax, y, problem)

    def _records(self) -> list[dict[str, Any]]:
        return [
            {name: copy.deepcopy(getattr(run, name)) for name in _COLUMNS}
            | {name: run.stats.get(name) for name in MODEL_STATS}
            for run in self.runs
        ]

    def _notes(self) -> list[str]:
        notes = summary.conditions(self.runs)
        notes += [f"ERROR: {error}" for error in self.errors]
        notes += [f"CONTRADICTION on {contradiction}" for contradiction in self.contradictions]
        return notes

    def __repr__(self) -> str:
        return tables.as_text(summary.blocks(self.runs), self._notes())

    def _repr_html_(self) -> str:
        return tables.as_html(summary.blocks(self.runs), self._notes())


def _written(text: str, path: FilePath | None, suffixes: tuple[str, ...], encoding: str = "utf-8") -> str:
    if path is not None:
        check_output_path(path, suffixes)
        write_atomically(path, text.encode(encoding, errors="backslashreplace"))
    return text
