"""`compare`: print the table, and save it and its plots."""

import io
import warnings
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, nullcontext
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cpknight.cli.commands import read_cases
from cpknight.cli.destinations import check_destination, is_same_file
from cpknight.cli.terminal import ExitStatus, complain, say
from cpknight.comparison import Comparison, compare
from cpknight.comparison.plan import distinct
from cpknight.comparison.plots import require_matplotlib
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import whole_number
from cpknight.formats.saving import write_atomically

_CONNECT_SECONDS = 5


def run(arguments: Namespace) -> ExitStatus:
    _check_destinations(arguments)
    comparison = _compare(arguments)
    say(str(comparison))
    if arguments.output is not None:
        is_csv = arguments.output.lower().endswith(".csv")
        (comparison.to_csv if is_csv else comparison.to_markdown)(arguments.output)
    if arguments.plot is not None:
        _save_plots(comparison, arguments.plot)
    if comparison.contradictions or comparison.errors:
        complain("strategies contradict each other" if comparison.contradictions else "some runs failed")
        return ExitStatus.CHECK_FAILED
    return ExitStatus.ANSWERED


def _check_destinations(arguments: Namespace) -> None:
    for path, suffixes in ((arguments.plot, (".png", ".svg", ".pdf")), (arguments.output, (".csv", ".md"))):
        if path is not None:
            check_destination(path, suffixes, arguments)
            if arguments.runs is not None and is_same_file(path, arguments.runs):
                raise InputError(f"{path}: this file is also given as --runs; choose another name")
    if arguments.plot is not None:
        require_matplotlib()


def _compare(arguments: Namespace) -> Comparison:
    seeds = range(whole_number(arguments.seeds, "the number of seeds", least=1))
    cases = read_cases(arguments)
    problems = dict(
        zip(distinct(case.label for case in cases), (case.problem for case in cases), strict=True)
    )
    names = arguments.strategies and [
        name for word in arguments.strategies for name in word.split(",") if name
    ]
    cluster = nullcontext() if arguments.scheduler is None else _dask_executor(arguments.scheduler)
    try:
        with cluster as executor, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "strategies contradict")  # The table says so.
            return compare(
                problems,
                names,
                task="count" if arguments.count else "solve",
                seeds=seeds,
                time_limit=arguments.time_limit,
                workers=arguments.workers,
                jobs=1 if arguments.jobs is None else arguments.jobs,
                executor=executor,
                runs=arguments.runs,
            )
    except KeyboardInterrupt as interrupt:
        if arguments.runs is not None:
            interrupt.add_note(f"the same command will go on from the runs in {arguments.runs}")
        raise


@contextmanager
def _dask_executor(address: str) -> Iterator[Executor]:
    if find_spec("distributed") is None:
        raise ImportError('--scheduler needs Dask; in the cpknight folder, run: pip install ".[dask]"')
    dask = import_module("distributed")
    # Given no host, Dask would look outward for an address of its own.
    if not address.rpartition("://")[2].partition(":")[0].strip():
        raise InputError(f"{quote(address)} is not a scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {quote(address)} ({error})") from None
    with client:
        if not client.nthreads():
            complain(f"the scheduler at {address} has no workers yet; waiting for one")
        yield client.get_executor()


def _save_plots(comparison: Comparison, path: str) -> None:
    from matplotlib.figure import Figure

    # Beside the times stands what explains them, if the runs have that.
    plots: list[dict[str, Any]] = [{"kind": "solved"}, {"kind": "size"}]
    plots += [{"kind": "size", "y": "branches"}] * any(run.stats.get("branches") for run in comparison.runs)
    plots += [{"kind": "progress"}] * any(run.progress for run in comparison.runs)
    rows = (len(plots) + 1) // 2
    figure = Figure(figsize=(14, 5 * rows), layout="constrained")
    for place, settings in enumerate(plots, 1):
        comparison.plot(**settings, ax=figure.add_subplot(rows, 2, place))
    if legend := figure.axes[0].get_legend():
        legend.remove()  # That of the plot beside it serves both.
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(path).suffix[1:].lower(), dpi=130)
    write_atomically(path, picture.getvalue())
