"""Meetings, as the shared layers see them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cpknight.core.formulations import Formulation
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.coloured_graph import coloured_graph
from cpknight.meeting.engines import why_none
from cpknight.meeting.gathering import Gathering
from cpknight.meeting.policy import POLICIES
from cpknight.meeting.solution import Rendezvous
from cpknight.meeting.view import MeetingView
from cpknight.solving.puzzle import ProblemGraph, Puzzle

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel

FORMULATIONS = {"choice": Formulation("cpknight.meeting.choice")}


class Meetings(Puzzle[MeetingProblem, Gathering, Rendezvous]):
    noun = "meeting point"
    policies = POLICIES
    formulations = FORMULATIONS
    view = MeetingView

    def compile(self, problem: MeetingProblem, model: FrozenModel[Rendezvous] | None) -> Gathering:
        return Gathering(problem, () if model is None else (model,))

    def explain(self, problem: MeetingProblem, options: Options) -> Refuted:
        return why_none(problem)

    def coloured_graph(self, problem: MeetingProblem) -> ProblemGraph:
        return coloured_graph(problem)


MEETINGS = Meetings()
