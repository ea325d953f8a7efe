"""`save` and `load`, for everything that has a file."""

from dataclasses import replace
from typing import Any

from cpknight.comparison.comparison import Comparison
from cpknight.comparison.runs_file import RunsFile, is_runs_file, read_runs, refuse_to_replace_runs
from cpknight.comparison.storage import as_a_table
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.formats.saving import check_output_path
from cpknight.formats.source import FilePath
from cpknight.saved import writing
from cpknight.saved.results import load_result


def save(item: Any, path: FilePath) -> None:
    """Save a result, a problem, a model, a board or a comparison, in the form that the suffix picks.

    Puzzles, alone or in a list, go in an .html file as sheets to print.
    A comparison goes in a .jsonl runs file. One that is already there keeps its runs, and gains the rest.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from cpknight import Queens, solve
    >>> with TemporaryDirectory() as folder:
    ...     save(solve(Queens(6), "backtracking"), Path(folder, "queens.json"))
    ...     load(Path(folder, "queens.json"))
    <Result: feasible>
    """
    if not isinstance(item, Comparison):
        refuse_to_replace_runs(path)
        writing.save(item, path)
        return
    if not is_runs_file(path):
        check_output_path(path, (".jsonl",))
    with RunsFile(path) as file:
        saved = {run.key: run for run in file.runs}
        for run in item.runs:
            if run.key not in saved or replace(saved[run.key], order=run.order) != run:
                file.append(run)


def load(path: FilePath) -> Result | Problem | Comparison | list[Result | Problem]:
    """The result, the problem or the comparison that a file holds. Nothing in the file is run as code.

    A file of several answers, as the command line writes for several cases, gives a list of results.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from cpknight import Queens, compare
    >>> with TemporaryDirectory() as folder:
    ...     _ = compare([Queens(6)], ["backtracking"], seeds=range(3), runs=Path(folder, "runs.jsonl"))
    ...     len(load(Path(folder, "runs.jsonl")).to_frame())
    3
    """
    if not is_runs_file(path):
        return load_result(path)
    return Comparison(as_a_table(read_runs(path)))
