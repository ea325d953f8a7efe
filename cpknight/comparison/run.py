"""One strategy on one problem with one seed: what was asked, and what came of it."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

TASKS = ("solve", "count")
# What a whole model has in its `stats`. The first three say how large it is, and not how hard.
MODEL_STATS = ("variables", "constraints", "build_seconds", "branches", "conflicts")
STATUSES = ("optimal", "feasible", "infeasible", "unknown", "error", "skipped")


def software_key(versions: Any) -> str:
    return json.dumps(versions, sort_keys=True)


@dataclass(frozen=True, kw_only=True)
class Run:
    """A row of a comparison. The fields are the keys of a line in the runs file, so their names are fixed."""

    problem: str
    strategy: str
    seed: int
    time_limit: float | None
    workers: int | None
    problem_fingerprint: str
    strategy_fingerprint: str
    size: int
    goal: str | None  # "min" or "max", where the problem has an objective.
    order: int  # Its place in the table. Runs may end in any order.
    task: str = "solve"  # Or "count".

    status: str = "error"
    seconds: float | None = None  # None if the strategy was never called.
    peak_mb: float | None = None
    objective: float | None = None
    bound: float | None = None
    count: int | None = None
    progress: Sequence[
        Sequence[float | None]
    ] = ()  # The seconds, objective and bound, each time that they changed.
    reason: str | None = None
    certificate: str | None = None  # Its kind.
    customised: bool = False
    answered_by: str | None = None
    stats: Mapping[str, Any] = field(default_factory=dict)
    stopped_by_the_limit: bool = False
    environment: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "progress", tuple(map(tuple, self.progress)))

    @property
    def key(self) -> Hashable:
        """Equal for runs that can stand for each other, if the same software made them."""
        return self.problem, self.strategy, self.seed, self.problem_fingerprint, self.settings

    @property
    def settings(self) -> Hashable:
        return self.strategy_fingerprint, self.time_limit, self.workers, self.task

    @property
    def software(self) -> str:
        """Equal for runs that the same versions of everything made."""
        return software_key((self.environment or {}).get("versions"))

    @property
    def took_place(self) -> bool:
        return self.seconds is not None

    @property
    def has_solution(self) -> bool:
        return self.status in ("optimal", "feasible")

    @property
    def is_conclusive(self) -> bool:
        """Whether nothing is left to find out: with an objective, that takes a proof."""
        return self.status in ("optimal", "infeasible") or (self.status == "feasible" and self.goal is None)

    @property
    def timed_out(self) -> bool:
        """Whether time ran out first. An answer that came after the limit counts as none."""
        if self.time_limit is None or self.seconds is None or self.status in ("error", "skipped"):
            return False
        # A solver may stop early for the limit's sake, when its next step would not fit.
        return self.seconds >= self.time_limit or (not self.is_conclusive and self.stopped_by_the_limit)

    @property
    def solved(self) -> bool:
        return self.is_conclusive and not self.timed_out
