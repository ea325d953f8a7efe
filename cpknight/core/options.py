"""The settings of one search."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any

from cpknight.core.clock import Clock
from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result
from cpknight.core.validation import flag, whole_number

MAX_WORKERS = 1024


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `solve`, as a strategy receives them.

    The clock runs from the call that was given the options, so passing them on shares one time limit.

    >>> Options(time_limit=5).remaining()
    5.0
    """

    time_limit: float | None = None
    seed: int = 0
    workers: int | None = None
    hint: Any = None
    params: Mapping[str, Any] | None = None
    record: bool = False
    on_solution: Callable[[Result], object] | None = None
    proof: bool = False
    _started: float | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        limit: Any = self.time_limit
        if limit is not None:
            is_number: bool = isinstance(limit, Real) and not isinstance(limit, bool)
            if not (is_number and limit >= 0):
                raise InputError(f"the time limit must be 0 or more seconds, not {quote(limit)}")
            object.__setattr__(self, "time_limit", None if limit > sys.float_info.max else float(limit))
        object.__setattr__(self, "seed", whole_number(self.seed, "the seed", least=0))
        if self.workers is not None:
            workers = whole_number(self.workers, "the number of workers", least=1)
            if workers > MAX_WORKERS:
                raise InputError(f"the number of workers must be at most {MAX_WORKERS}, not {workers}")
            object.__setattr__(self, "workers", workers)
        if self.params is not None and not isinstance(self.params, Mapping):
            raise InputError(f"params must map CP-SAT parameter names to values, not {quote(self.params)}")
        flag(self.record, "record")
        flag(self.proof, "proof")
        if self.on_solution is not None and not callable(self.on_solution):
            raise InputError(
                f"on_solution must be a function that takes a result, not {quote(self.on_solution)}"
            )

    @classmethod
    def of(cls, options: Options | None, keywords: Mapping[str, Any]) -> Options:
        """The running options for a call that takes an `Options`, keywords, or both."""
        if options is not None and not isinstance(options, Options):
            raise InputError(f"{quote(options)} is not an Options; give settings by keyword, as in seed=1")
        if not keywords:
            return (options or cls()).running()
        known = [field.name for field in fields(cls) if field.repr]
        if unknown := keywords.keys() - known:
            raise InputError(f"{quote(min(unknown))} is not an option; choose from {', '.join(known)}")
        return replace(options or cls(), **keywords).running()

    def running(self, since: float | None = None) -> Options:
        """These options with their clock started, now or `since` a moment, if it is not running yet."""
        return self if self._started is not None else replace(self, _started=since or time.perf_counter())

    @property
    def clock(self) -> Clock:
        """The clock of the call that was given these options, or else one that starts now."""
        return Clock(self.time_limit) if self._started is None else Clock(self.time_limit, self._started)

    def within(self, seconds: float) -> Options:
        """For a part of the work that may take so long from now, or until the time limit."""
        limit = min(seconds, self.remaining())
        return replace(self.for_a_part(), time_limit=limit, _started=time.perf_counter())

    def for_a_part(self) -> Options:
        """For a search of some other problem, in the service of this one."""
        is_plain = self.hint is None and self.on_solution is None and not self.proof
        return self if is_plain else replace(self, hint=None, on_solution=None, proof=False)

    def remaining(self) -> float:
        """The seconds left, which are infinite without a limit."""
        if self._started is None and self.time_limit is not None:
            return self.time_limit
        return self.clock.remaining()


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
