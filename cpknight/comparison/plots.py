"""The two plots by which solvers are usually compared."""

from __future__ import annotations

import math
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

from cpknight.comparison.run import Run
from cpknight.comparison.summary import grouped, median_seconds, tried
from cpknight.core.errors import InputError, quote

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_MARKERS = "osD^vP*<>ph"
_DASHES = ("-", "--", "-.")
_COLOURS = (*(f"C{number}" for number in range(10)), "black", "navy", "darkgoldenrod", "darkgreen")
_SHORTEST_SECONDS = 1e-6  # A logarithmic axis has no zero.


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise ImportError('plots need matplotlib; in the cpknight folder, run: pip install ".[plot]"')


def plot(runs: Sequence[Run], kind: str, ax: Axes | None) -> Axes:
    kinds = {"solved": _solved_against_time, "size": _time_against_size}
    if not isinstance(kind, str) or kind not in kinds:
        raise InputError(f'{quote(kind)} is not a kind of plot; use "solved" or "size"')
    if not tried(runs):
        raise InputError("there is nothing to plot, as no strategy was tried on any problem")
    require_matplotlib()
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(8, 4.8), layout="constrained")[1]
    entries = kinds[kind](tried(runs), ax)
    legend = ax.legend(entries.values(), entries, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    ax.grid(alpha=0.25)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _solved_against_time(runs: list[Run], ax: Axes) -> dict[str, Artist]:
    """Each seed counts for its share of a problem, so a curve is the mean over the seeds."""
    from matplotlib.ticker import MaxNLocator

    times = [_seconds(run) for run in runs if run.solved] or [_seconds(run) for run in runs]
    last = _limit(runs) or max(times) * 2
    first = min(*times, last) / 2
    entries: dict[str, Artist] = {}
    for number, (strategy, group) in enumerate(grouped(runs, lambda run: run.strategy).items()):
        problems = grouped(group, lambda run: run.problem)
        steps = sorted((_seconds(run), 1 / len(problems[run.problem])) for run in group if run.solved)
        heights = [0, *accumulate(share for _, share in steps)]
        (entries[strategy],) = ax.step(
            [first, *(seconds for seconds, _ in steps), last],
            [*heights, heights[-1]],
            where="post",
            markevery=[len(steps) or -1],
            clip_on=False,
            **_style(number),
        )
    count = len({run.problem for run in runs})
    ax.set(xscale="log", xlim=(first, last), ylim=(-0.03 * count, 1.05 * count))
    ax.set(title="Problems solved against time", xlabel="time allowed for each")
    ax.set_ylabel(f"problems solved, of {count}" + (" (mean over seeds)" if _has_seeds(runs) else ""))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    _show_times(ax.xaxis)
    return entries


def _time_against_size(runs: list[Run], ax: Axes) -> dict[str, Artist]:
    """A line joins the sizes that a strategy mostly solves. Giving up quickly must not look like speed."""
    from matplotlib.lines import Line2D

    entries: dict[str, Artist] = {}
    any_unsolved = False
    ax.set(xscale="log", yscale="log", title="Time against size")
    ax.set(xlabel="cells or nodes", ylabel="median time")
    for number, (strategy, group) in enumerate(grouped(runs, lambda run: run.strategy).items()):
        sizes = dict(sorted(grouped(group, lambda run: run.size).items()))
        times = {size: _median(found) for size, found in sizes.items()}
        unsolved = [size for size, found in sizes.items() if 2 * sum(r.solved for r in found) <= len(found)]
        style = _style(number)
        line = [math.nan if size in unsolved else times[size] for size in sizes]
        (entries[strategy],) = ax.plot(list(sizes), line, **style)
        style.update(linestyle="none", markerfacecolor="none", markersize=8)
        ax.plot(unsolved, [times[size] for size in unsolved], **style)
        for size, larger in pairwise(sizes):
            if size not in unsolved and median_seconds(sizes[larger]) == math.inf:
                ax.plot([size, larger], [times[size], times[larger]], ":", color=style["color"], alpha=0.5)
        any_unsolved |= bool(unsolved)
    if any_unsolved:
        entries["hollow: mostly unsolved"] = Line2D([], [], color="grey", marker="o", mfc="none", ls="none")
    if (limit := _limit(runs)) and any(run.timed_out for run in runs):
        entries["time limit"] = ax.axhline(limit, color="grey", linestyle=":", linewidth=1, zorder=0)
    if len(ticks := sorted({run.size for run in runs})) <= 8:
        ax.set_xticks(ticks, [f"{size:,}" for size in ticks])
        ax.set_xticks([], minor=True)
    _show_times(ax.yaxis)
    return entries


def _median(runs: list[Run]) -> float:
    median = median_seconds(runs)
    if median is None:
        return math.nan
    return max(_SHORTEST_SECONDS, (_limit(runs) or 0) if math.isinf(median) else median)


def _seconds(run: Run) -> float:
    return max(run.seconds or 0, _SHORTEST_SECONDS)


def _limit(runs: list[Run]) -> float | None:
    return max((run.time_limit for run in runs if run.time_limit), default=None)


def _has_seeds(runs: list[Run]) -> bool:
    return len({run.seed for run in runs}) > 1


def _style(number: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[number % len(_COLOURS)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        "markersize": 6,
        "alpha": 0.85,
    }


def _show_times(axis: Axis) -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    shortest, longest = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1,) if longest > 100 * shortest else (1, 2, 5)))
    axis.set_major_formatter(_time_label)
    axis.set_minor_formatter(NullFormatter())


def _time_label(seconds: float, _position: float) -> str:
    return f"{seconds * 1000:g} ms" if seconds < 1 else f"{seconds:g} s"
