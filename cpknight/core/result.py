"""What every strategy returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NoReturn

from cpknight.core.display import shown
from cpknight.core.errors import InputError, quote


class Status(StrEnum):
    """How a search ended: `optimal`, `feasible`, `infeasible`, which means proved so, or `unknown`."""

    OPTIMAL = "optimal"  # Has an objective, and is proved best.
    FEASIBLE = "feasible"  # A checked solution.
    INFEASIBLE = "infeasible"  # Proved impossible.
    UNKNOWN = "unknown"

    @property
    def has_solution(self) -> bool:
        return self in (Status.OPTIMAL, Status.FEASIBLE)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """An answer, or the reason why there is none.

    >>> Result(status="unknown", reason="the walk got stuck").status
    <Status.UNKNOWN: 'unknown'>
    """

    status: Status
    problem: Any = None
    solution: Any = None
    objective: float | None = None
    bound: float | None = None
    reason: str | None = None
    certificate: Mapping[str, Any] | None = None
    conflict: tuple[str, ...] | None = None
    partial: Any = None
    values: Mapping[str, Any] = field(default_factory=dict)
    customised: bool = False
    strategy: str | None = None
    seconds: float = 0.0
    stats: Mapping[str, Any] = field(default_factory=dict)
    timed_out: bool = False

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "status", Status(self.status))
        except ValueError:
            raise InputError(
                f"{quote(self.status)} is not a status; use one of {', '.join(Status)}"
            ) from None
        conflict = tuple(self.conflict or ()) if self.status is Status.INFEASIBLE else None
        object.__setattr__(self, "conflict", conflict)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a Result is neither true nor false, as 'unknown' is not 'infeasible'; "
            "test result.status, or whether result.solution is None"
        )

    def _repr_svg_(self) -> str | None:
        return shown(self, "notebook_svg")

    def _repr_html_(self) -> str | None:
        return shown(self, "notebook_html")

    def __repr__(self) -> str:
        objective = "" if self.objective is None else f", objective {self.objective}"
        return f"<Result: {self.status}{objective}>"

    def __str__(self) -> str:
        return str(shown(self, "result_text"))
