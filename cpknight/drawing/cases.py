"""A small search that finds nothing, told case by case. It serves where there is no shorter argument."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure

MAX_NODES = 400


class Ways(NamedTuple):
    """How a case can go on: in no way, in one, or in several that cover every possibility."""

    why: str
    ways: list[tuple[str, Case]]  # Each with what it supposes.


class Case(ABC):
    """What has been supposed so far, and what has followed."""

    @abstractmethod
    def ways_on(self) -> Ways:
        """Raises `GaveUp` if it is a solution."""

    @abstractmethod
    def mark(self, figure: Figure, *, has_failed: bool) -> None: ...


def told_by_cases(figure: Figure, first: Case, most_steps: int) -> Sentences:
    """Nothing, unless every case fails within so many steps. Raises `GaveUp` if one is a solution."""
    steps = list(islice(_steps(first, ()), most_steps + 1))
    if len(steps) <= most_steps:
        for sentence, case, has_failed in steps:
            with figure.for_one_step():
                case.mark(figure, has_failed=has_failed)
                yield sentence
        if sum(has_failed for *_, has_failed in steps) > 1:
            yield "Every case has failed, and there are no others."


def _steps(case: Case, numbers: tuple[int, ...]) -> Iterator[tuple[str, Case, bool]]:
    why, ways = case.ways_on()
    while len(ways) == 1:
        [(_, case)] = ways
        yield why, case, False
        why, ways = case.ways_on()
    if not ways:
        yield f"{why} So case {_name(numbers)} fails." if numbers else why, case, True
        return
    yield why, case, False
    for number, (supposed, following) in enumerate(ways, 1):
        yield f"Case {_name((*numbers, number))}: {supposed}.", following, False
        yield from _steps(following, (*numbers, number))


def _name(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
