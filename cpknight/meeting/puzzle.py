"""Meetings: their strategies, their saved form and their pictures."""

from cpknight.core.options import Options
from cpknight.core.puzzle import Method, Puzzle
from cpknight.core.result import Result
from cpknight.cpsat.strategies import WHOLE_MODEL
from cpknight.meeting import auto
from cpknight.meeting.baselines import bfs, joint_bfs
from cpknight.meeting.pattern import pattern
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous
from cpknight.meeting.view import MeetingView


def _no_weights(problem: Meeting) -> str | None:
    return None if problem.weight is None else "counts moves, and cannot use weights"


def _few_joint_positions(problem: Meeting) -> str | None:
    if problem.objective != "total":
        return "finds the least total only"
    most, pieces = joint_bfs.MAX_POSITIONS, len(problem.starts)
    if problem.size ** min(pieces, 64) > most:
        return f"stops at {most:,} joint positions, and here are {problem.size:,}^{pieces}"
    return _no_weights(problem)


def _explain(problem: Meeting, options: Options) -> Result | None:
    result = auto.auto(problem, options)
    return None if result.certificate is None else result


PUZZLE = Puzzle(
    methods={
        "auto": Method(auto.auto, auto.best_meetings, auto.count_meetings, count_fixed=auto.count_fixed),
        "cpsat": WHOLE_MODEL,
        "bfs": Method(bfs.find_meeting, bfs.list_meetings, limit=_no_weights),
        "joint-bfs": Method(joint_bfs.find_meeting, joint_bfs.list_meetings, limit=_few_joint_positions),
    },
    saved_problems=(Meeting,),
    saved_solution=(Rendezvous, {"point": None, "routes": list}),
    pattern=pattern,
    view=MeetingView,
    explain=_explain,
)
