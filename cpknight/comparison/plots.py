"""The plots by which solvers are usually compared."""

from __future__ import annotations

import math
import statistics
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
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
_HOLLOW = "hollow: mostly unsolved"
_SHORTEST_SECONDS = 1e-6  # A logarithmic axis has no zero.


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise ImportError('plots need matplotlib; in the cpknight folder, run: pip install ".[plot]"')


def plot(runs: Sequence[Run], kind: str, ax: Axes | None, y: str | None, problem: str | None) -> Axes:
    kinds: dict[str, Callable[[list[Run], Axes], dict[str, Artist]]] = {
        "solved": _solved_against_time,
        "size": _time_against_size,
        "progress": _progress,
    }
    if not isinstance(kind, str) or kind not in kinds:
        raise InputError(f'{quote(kind)} is not a kind of plot; use "solved", "size" or "progress"')
    if problem is not None:
        runs = _on_the_problem(runs, problem)
    if y not in (None, "seconds"):
        _check_a_measure(runs, kind, y)
        kinds[kind] = partial(_effort_against_size, str(y))
    if kind == "progress" and not any(run.progress for run in runs):
        raise InputError(
            "there is no progress to plot, as no run found a solution to a problem with an objective"
        )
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


def _on_the_problem(runs: Sequence[Run], label: str) -> list[Run]:
    problems = grouped(runs, lambda run: run.problem)
    if not isinstance(label, str) or label not in problems:
        raise InputError(
            f"{quote(label)} is not a problem here; choose from {', '.join(map(quote, problems))}"
        )
    return problems[label]


def _check_a_measure(runs: Sequence[Run], kind: str, name: object) -> None:
    if kind != "size":
        raise InputError(f'y={quote(name)} is for the plot "size", not for {quote(kind)}')
    names = {each: None for run in runs for each, value in run.stats.items() if type(value) in (int, float)}
    if not isinstance(name, str) or name not in names:
        raise InputError(
            f"{quote(name)} is not a number in any run's stats; choose from {', '.join(['seconds', *names])}"
        )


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
    entries: dict[str, Artist] = {}
    ax.set(xscale="log", yscale="log", title="Time against size")
    ax.set(xlabel="cells or nodes", ylabel="median time")
    for number, (strategy, group) in enumerate(grouped(runs, lambda run: run.strategy).items()):
        sizes = dict(sorted(grouped(group, lambda run: run.size).items()))
        times, style = {size: _median(found) for size, found in sizes.items()}, _style(number)
        entries |= _line_of_the_solved(strategy, sizes, times, style, ax)
        for size, larger in pairwise(sizes):
            if _is_mostly_solved(sizes[size]) and median_seconds(sizes[larger]) == math.inf:
                ax.plot([size, larger], [times[size], times[larger]], ":", color=style["color"], alpha=0.5)
    entries = dict(sorted(entries.items(), key=lambda entry: entry[0] == _HOLLOW))
    if (limit := _limit(runs)) and any(run.timed_out for run in runs):
        entries["time limit"] = ax.axhline(limit, color="grey", linestyle=":", linewidth=1, zorder=0)
    _show_sizes(runs, ax)
    _show_times(ax.yaxis)
    return entries


def _effort_against_size(name: str, runs: list[Run], ax: Axes) -> dict[str, Artist]:
    """A run that was cut short shows only a part of the effort, so its marker is hollow."""
    entries: dict[str, Artist] = {}
    for number, (strategy, group) in enumerate(grouped(runs, lambda run: run.strategy).items()):
        measured = (run for run in group if type(run.stats.get(name)) in (int, float))
        if sizes := dict(sorted(grouped(measured, lambda run: run.size).items())):
            medians = {
                size: statistics.median(run.stats[name] for run in found) for size, found in sizes.items()
            }
            entries |= _line_of_the_solved(strategy, sizes, medians, _style(number), ax)
    words = name.replace("_", " ")
    ax.set(xscale="log", xlabel="cells or nodes")
    ax.set_title(f"{words.capitalize()} against size", parse_math=False)
    ax.set_ylabel(f"median {words}", parse_math=False)
    heights = [run.stats[name] for run in runs if type(run.stats.get(name)) in (int, float)]
    if min(heights) > 0:
        ax.set_yscale("log")
    else:  # A model that the presolve settles takes no branch, and a logarithmic axis has no zero.
        ax.set_yscale("symlog", linthresh=1)
        ax.set_ylim(min(heights) - 0.2, 2 * max(*heights, 1))
    _show_sizes(runs, ax)
    return dict(sorted(entries.items(), key=lambda entry: entry[0] == _HOLLOW))


def _line_of_the_solved(
    strategy: str, sizes: dict[int, list[Run]], heights: dict[int, float], style: dict[str, Any], ax: Axes
) -> dict[str, Artist]:
    """It joins the sizes that a strategy mostly solves. Giving up quickly must not look like speed."""
    from matplotlib.lines import Line2D

    unsolved = [size for size, found in sizes.items() if not _is_mostly_solved(found)]
    (line,) = ax.plot(
        list(sizes), [math.nan if size in unsolved else heights[size] for size in sizes], **style
    )
    hollow = {**style, "linestyle": "none", "markerfacecolor": "none", "markersize": 8}
    ax.plot(unsolved, [heights[size] for size in unsolved], **hollow)
    key = Line2D([], [], color="grey", marker="o", mfc="none", ls="none")
    return {strategy: line, _HOLLOW: key} if unsolved else {strategy: line}


def _is_mostly_solved(runs: list[Run]) -> bool:
    return 2 * sum(run.solved for run in runs) > len(runs)


def _show_sizes(runs: list[Run], ax: Axes) -> None:
    if len(ticks := sorted({run.size for run in runs})) <= 8:
        ax.set_xticks(ticks, [f"{size:,}" for size in ticks])
        ax.set_xticks([], minor=True)


def _progress(runs: list[Run], ax: Axes) -> dict[str, Artist]:
    """Of one problem, as objectives have no common scale. Each seed has its own lines."""
    from matplotlib.lines import Line2D

    label = [run.problem for run in runs if run.progress][-1]
    entries: dict[str, Artist] = {}
    for number, (strategy, group) in enumerate(grouped(runs, lambda run: run.strategy).items()):
        for run in (run for run in group if run.problem == label and run.progress):
            times, objectives, bounds = zip(*run.progress, (run.seconds, *run.progress[-1][1:]), strict=True)
            times = tuple(max(seconds, _SHORTEST_SECONDS) for seconds in times)
            style = {**_style(number), "where": "post", "markevery": [0, len(times) - 1], "linestyle": "-"}
            (entries[strategy],) = ax.step(times, objectives, **style)
            ax.step(
                times,
                [math.nan if bound is None else bound for bound in bounds],
                **{**style, "marker": "", "linestyle": ":"},
            )
    entries["dotted: the bound"] = Line2D([], [], color="grey", linestyle=":")
    ax.set(xscale="log", xlabel="time", ylabel="objective")
    ax.set_title(f"Progress on {textwrap.shorten(label, 60, placeholder=' ...')}", parse_math=False)
    _show_times(ax.xaxis)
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
