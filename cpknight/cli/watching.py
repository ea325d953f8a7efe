"""Follow a search for the best solution: show how it stands, and keep the best in case of Ctrl-C."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cpknight.comparison.progress import Progress
from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.drawing.wording import number_text
from cpknight.strategies import Strategy

INTERRUPTED = "the search was interrupted"


def watched(
    problem: Any, progress: Progress, *, strategy: str, began: float | None = None, **settings: Any
) -> Iterator[Result]:
    """The result. On Ctrl-C it is the best so far, if any, and the interruption is raised after it.

    The time limit counts from the moment `began`, by `time.perf_counter`, if that is given.
    """
    watcher = _Watcher(progress)
    options = Options(**settings, on_solution=watcher if problem.has_objective else None)
    try:
        result = Strategy.of(strategy)(problem, options.running(began))
    except KeyboardInterrupt:
        if watcher.best is not None:
            yield replace(watcher.best, reason=INTERRUPTED)
        raise
    finally:
        progress.standing = ""
    yield result


class _Watcher:
    follows_the_bound = True

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.best: Result | None = None

    def __call__(self, result: Result) -> None:
        self.best = result
        figures = {"best": result.objective, "bound": result.bound}
        self._progress.standing = ", ".join(
            f"{name} {number_text(value)}" for name, value in figures.items() if value is not None
        )
