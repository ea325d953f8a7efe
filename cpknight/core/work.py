"""What a baseline counts, and what it records for replay."""

from collections.abc import Iterator
from typing import Any, SupportsIndex

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.problem import PuzzleProblem
from cpknight.core.result import Result, Status

MAX_RECORDED_EVENTS = 20_000


class Work:
    """The account of one search."""

    def __init__(self, problem: PuzzleProblem, options: Options) -> None:
        self.problem, self.options = problem, options
        self.steps = self.backtracks = self.restarts = 0
        self.extra: dict[str, int] = {}
        self.partial: Any | None = None
        # The numbers of the nodes that are occupied. Unless it is recorded, it is a plain list at full speed.
        self.trail: list[int] = _Recorder() if options.record else []

    def step(self) -> None:
        self.steps += 1
        if not self.steps % 512:
            check_time()

    def clear_trail(self) -> None:
        while self.trail:
            self.trail.pop()

    def first_of(self, solutions: Iterator[Any], otherwise: Status, reason: str) -> Result:
        """Run a search as far as its first solution. `reason` may name a counter, as in "{steps}"."""
        try:
            solution = next(solutions, None)
        except TimeLimitExceeded as error:
            return self._result(Status.UNKNOWN, reason=str(error), partial=self.partial)
        if solution is None:
            partial = self.partial if otherwise is Status.UNKNOWN else None
            return self._result(otherwise, reason=reason.format(**self._stats()), partial=partial)
        return self._result(
            Status.OPTIMAL if self.problem.has_objective else Status.FEASIBLE, solution=solution
        )

    def _result(self, status: Status, **fields: Any) -> Result:
        return Result(status=status, problem=self.problem, stats=self._stats(), **fields)

    def _stats(self) -> dict[str, Any]:
        stats: dict[str, Any] = {
            "steps": self.steps,
            "backtracks": self.backtracks,
            "restarts": self.restarts,
        }
        if isinstance(self.trail, _TrailWithRecord):
            stats |= {"search": self.trail.events, "search_capped": self.trail.capped}
        return stats | self.extra


class _TrailWithRecord(list[int]):
    """A list with a record of its changes: a node's number when it is put on, ~number when it comes off."""

    def __init__(self) -> None:
        self.events: list[int] = []
        self.capped = False


class _Recorder(_TrailWithRecord):
    def append(self, node: int) -> None:
        super().append(node)
        self._note(node)

    def pop(self, index: SupportsIndex = -1) -> int:
        node = super().pop(index)
        self._note(~node)
        return node

    def _note(self, event: int) -> None:
        if len(self.events) < MAX_RECORDED_EVENTS:
            self.events.append(event)
        else:
            self.capped = True
            self.__class__ = _TrailWithRecord  # type: ignore[assignment]  # The rest goes at full speed.
