"""Searches that run in steps, so that several can share one thread."""

from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing
from typing import TypeAlias

from cpknight.core.clock import check_time
from cpknight.hamilton.elimination.tables import TooWide

# A search yields the work of each step, and returns a cycle, or None once it has proved that there is none.
# Work is counted, not timed, so that a race repeats. Its unit is about a second.
Steps: TypeAlias = Generator[float, None, list[int] | None]


def race(searches: Mapping[str, Steps]) -> tuple[str, list[int] | None]:
    """Always advance the search that has worked least. Returns the first to finish, and its answer."""
    work = dict.fromkeys(searches, 0.0)
    with ExitStack() as stack:
        for search in searches.values():
            stack.enter_context(closing(search))
        while True:
            check_time()
            name = min(work, key=work.__getitem__)
            try:
                work[name] += next(searches[name])
            except StopIteration as finished:
                return name, finished.value
            except TooWide:
                del work[name]
                if not work:
                    raise
