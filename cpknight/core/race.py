"""Searches that run in steps, so that several can share one thread."""

from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing
from typing import TypeAlias, TypeVar

from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp

T = TypeVar("T")

# A search yields the work of each step, and returns its answer. Its unit is about a second, but it is
# counted and not timed, so that a race repeats. Only the engines for cheapest tours use a clock.
Steps: TypeAlias = Generator[float, None, T]


def interleaved(searches: Mapping[str, Steps[T]]) -> Steps[tuple[str, T]]:
    """Always advance the search that has worked least. Returns the first to finish, and its answer."""
    work, last_to_leave = dict.fromkeys(searches, 0.0), GaveUp()
    with ExitStack() as stack:
        for search in searches.values():
            stack.enter_context(closing(search))
        while work:
            check_time()
            name = min(work, key=work.__getitem__)
            level = work[name]
            try:
                work[name] += next(searches[name])
            except StopIteration as stop:
                return name, stop.value
            except GaveUp as leaving:
                del work[name]
                last_to_leave = leaving
            # A search may yield work that it has not done, to delay its start. So an outer race is only told
            # how far the least advanced search has moved, times the number of searches.
            yield len(work) * (min(work.values(), default=level) - level)
    raise last_to_leave


def race(searches: Mapping[str, Steps[T]]) -> tuple[str, T]:
    """`interleaved`, run to its end."""
    return run_to_end(interleaved(searches))


def run_to_end(steps: Steps[T]) -> T:
    with closing(steps):
        while True:
            try:
                next(steps)
            except StopIteration as stop:
                answer: T = stop.value
                return answer


def within(work: float, steps: Steps[T]) -> Steps[T]:
    """A search that gives up after so much work."""
    with closing(steps):
        while work >= 0:
            try:
                work -= (step := next(steps))
            except StopIteration as stop:
                answer: T = stop.value
                return answer
            yield step
    raise GaveUp


def favoured(work: float, share: float, steps: Steps[T]) -> Steps[T]:
    """A search that gets `share` times the turns of each rival, until it has done so much work."""
    with closing(steps):
        while True:
            try:
                work -= (step := next(steps))
            except StopIteration as stop:
                answer: T = stop.value
                return answer
            yield step / share if work > 0 else step
