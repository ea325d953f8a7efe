"""What the hand-written searches share: they count their steps, and can record them for replay."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Generic, SupportsIndex

from cpknight.core.clock import check_time
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp, Outcome, Refuted
from cpknight.solving.built_in import PuzzleProblem
from cpknight.solving.engine import F, OneShotEngine
from cpknight.solving.policy import Policy
from cpknight.solving.search import Search

MAX_RECORDED_EVENTS = 20_000


class Work(Generic[A]):
    """The account of one search."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.steps = self.backtracks = self.restarts = 0
        self.extra: dict[str, int] = {}
        self.partial: A | None = None
        # The numbers of the nodes that are occupied. Unless it is recorded, it is a plain list at full speed.
        self.trail: list[int] = _Recorder() if options.record else []

    def step(self) -> None:
        self.steps += 1
        if not self.steps % 512:
            check_time()

    def clear_trail(self) -> None:
        while self.trail:
            self.trail.pop()

    def stats(self) -> dict[str, Any]:
        stats: dict[str, Any] = {
            "steps": self.steps,
            "backtracks": self.backtracks,
            "restarts": self.restarts,
        }
        if isinstance(self.trail, _TrailWithRecord):
            stats |= {"search": self.trail.events, "search_capped": self.trail.capped}
        return stats | self.extra


class Baseline(OneShotEngine[F, A]):
    """A textbook search. It gets no help from proofs or solvers, and its first answer is its best."""

    # Whether it meets every solution, so that it can list them, or prove that there is none.
    is_complete: bool
    can_record = True

    @abstractmethod
    def answers(self, form: F, work: Work[A]) -> Iterator[A]: ...

    @abstractmethod
    def failure(self, form: F, work: Work[A], node_word: str) -> str:
        """What to say when there was no answer."""

    def attempt(self, form: F, search: Search[A]) -> Outcome[A]:
        work = Work[A](replace(search.options, record=search.options.record and self.can_record))
        try:
            for answer in self.answers(form, work):
                return Found(answer, is_best=True)
        finally:  # Also when time runs out.
            search.stats |= work.stats()
            search.partial = work.partial
        reason = self.failure(form, work, search.node_word)
        if self.is_complete:
            return Refuted(reason)
        raise GaveUp(reason)

    def solutions(self, form: F, search: Search[A]) -> Iterator[Found[A]]:
        return map(Found, self.answers(form, Work[A](search.options)))

    def policy(self, refusal: Callable[[Any], str | None]) -> Policy:
        return Policy(self, listers=(self,) * self.is_complete, refusal=refusal)


def no_objective(problem: PuzzleProblem) -> str | None:
    """The refusal of a strategy that takes any solution."""
    return "cannot tell which solution is best" if problem.has_objective else None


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
