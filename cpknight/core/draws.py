"""What each puzzle's sampler is asked for, and the one way to sample that suits any problem."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeAlias

from cpknight.core.clock import check_time, seconds_left
from cpknight.core.errors import NotApplicable, TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result

Listing: TypeAlias = Callable[[Any, Options], Iterator[Any]]


@dataclass(frozen=True)
class Draws:
    """A request for `number` random solutions of a problem that is known to have `example`."""

    number: int
    exact: bool
    chance: random.Random
    options: Options
    example: Any

    def fresh_solution(self, solve: Callable[[Any, Options], Result], problem: Any) -> Any:
        """What the solver finds from a random seed."""
        result = solve(problem, replace(self.options, seed=self.chance.randrange(2**30)))
        if result.solution is None:
            raise TimeLimitExceeded(result.reason)
        return result.solution


def by_listing(solutions: Listing, problem: Any, draws: Draws, most: int, seconds: float) -> list[Any] | None:
    """Exactly uniform; or None if there are more than `most` solutions, or listing them takes too long."""
    listed = listed_within(seconds, solutions, problem, most)
    return None if listed is None or len(listed) > most else draws.chance.choices(listed, k=draws.number)


def listed_within(seconds: float, solutions: Listing, problem: Any, most: int) -> list[Any] | None:
    """Every solution, or one more than `most` of them; None if that takes longer."""
    options = Options(time_limit=min(seconds, seconds_left()), workers=1).running()
    try:
        return list(islice(options.clock.timing(solutions(problem, options)), most + 1))
    except TimeLimitExceeded:
        check_time()
        return None


def not_exactly(description: str) -> NotApplicable:
    return NotApplicable(
        f"the solutions of the {description} are too hard to count, so they cannot be sampled exactly; "
        "without exact=True they are well mixed"
    )
