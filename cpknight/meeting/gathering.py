"""`Gathering`: what a meeting, or its model, compiles to."""

from __future__ import annotations

from dataclasses import dataclass

from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.solution import Rendezvous


@dataclass(frozen=True)
class Gathering:
    problem: MeetingProblem
    rules: tuple[object, ...] = ()  # Whatever a user has changed in the model, which only that can judge.

    def keeps(self, answer: Rendezvous) -> bool:
        return True
