"""Searches that run in steps, so that several can share one thread."""

from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing
from typing import TypeAlias, TypeVar

from cpknight.core.clock import check_time

T = TypeVar("T")

# A search yields the work of each step, and returns its answer. Work is counted, not timed, so that a race
# repeats. Its unit is about a second.
Steps: TypeAlias = Generator[float, None, T]


class GaveUp(Exception):
    """A search leaves the race, with nothing found and nothing proved."""


def race(searches: Mapping[str, Steps[T]]) -> tuple[str, T]:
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
            except GaveUp:
                del work[name]
                if not work:
                    raise
