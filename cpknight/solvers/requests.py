"""What passes between our process and the one that runs CPMpy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Goal(NamedTuple):
    indices: Sequence[int]
    weights: Sequence[int]
    offset: int = 0
    maximise: bool = False


class Request(NamedTuple):
    model: bytes  # A CpModelProto, whose own objective is passed over.
    names: Sequence[str]
    goal: Goal | None
    target: str  # A solver's name, or a file's suffix.
    seconds: float = float("inf")
    workers: int | None = None
    # To list every solution: the variables that tell them apart.
    identity: Sequence[int] | None = None


class Point(NamedTuple):
    values: list[int]


class Ended(NamedTuple):
    is_complete: bool  # Whether there is proved to be no further or better solution.


class Text(NamedTuple):
    text: str


class Refusal(NamedTuple):
    what: str  # It completes "it cannot take".


class Failure(NamedTuple):
    reason: str


Reply = Point | Ended | Text | Refusal | Failure
