"""The time limit of the call in progress.

`solve` and its kin put their clock in force with `with clock.in_force():`. Any long loop beneath them, in
whatever layer, then needs only `check_time()` or `paced(items)`, and no argument to be handed down to it.
"""

from __future__ import annotations

import math
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from cpknight.core.errors import TimeLimitExceeded

T = TypeVar("T")

_ITEMS_BETWEEN_LOOKS = 256


@dataclass(frozen=True)
class Clock:
    """`limit` seconds from the moment when it `started`."""

    limit: float | None = None
    started: float = field(default_factory=time.perf_counter)

    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    def remaining(self) -> float:
        return math.inf if self.limit is None else max(0.0, self.limit - self.elapsed())

    def out_of_time(self) -> TimeLimitExceeded:
        return TimeLimitExceeded(f"the time limit of {self.limit:g} s ran out")

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Never yield inside this block, as the clock would time the consumer too; see `timing`."""
        token = _IN_FORCE.set(self)
        try:
            yield
        finally:
            _IN_FORCE.reset(token)

    def timing(self, items: Iterator[T]) -> Generator[T, None, None]:
        """A lazy search, with this clock in force whenever it runs."""
        while True:
            with self.in_force():
                check_time()
                try:
                    item = next(items)
                except StopIteration:
                    return
            yield item


NO_LIMIT = Clock()
_IN_FORCE: ContextVar[Clock] = ContextVar("clock", default=NO_LIMIT)


def clock_in_force() -> Clock:
    return _IN_FORCE.get()


def seconds_left() -> float:
    return _IN_FORCE.get().remaining()


def check_time() -> None:
    """Raise `TimeLimitExceeded` once time is up. `solve` turns that into an `unknown` result."""
    clock = _IN_FORCE.get()
    if clock.remaining() <= 0:
        raise clock.out_of_time()


def paced(items: Iterable[T]) -> Iterator[T]:
    """`items`, with a look at the clock every so often."""
    for number, item in enumerate(items):
        if number % _ITEMS_BETWEEN_LOOKS == 0:
            check_time()
        yield item
