"""Which engines answer a meeting, and in which order."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.baselines import bfs, joint_bfs
from cpknight.meeting.engines import Dijkstra, Everywhere, NearTheStarts
from cpknight.meeting.gathering import Gathering
from cpknight.solving.model_engines import WHOLE_MODEL, WholeModel
from cpknight.solving.policy import CountFixed, InTurn, Policy

SEARCHES = (Dijkstra(), NearTheStarts(), Everywhere())
AUTO = InTurn(*SEARCHES, WholeModel())


def _count_fixed(gathering: Gathering, options: Options) -> CountFixed:
    """A symmetry leaves a meeting unchanged if it leaves its point in place."""
    for engine in () if gathering.rules else SEARCHES:
        with suppress(GaveUp):
            points = np.array(engine.optima(gathering.problem).points, dtype=np.int64)
            break
    else:
        raise NotApplicable("meetings under rules of your own can only be listed")
    return lambda image: len(points) if image is None else int(np.count_nonzero(image[points] == points))


def _no_weights(problem: MeetingProblem) -> str | None:
    return None if problem.weight is None else "counts moves, and cannot use weights"


def _few_joint_positions(problem: MeetingProblem) -> str | None:
    if problem.objective != "total":
        return "finds the least total only"
    most, pieces = joint_bfs.MAX_POSITIONS, len(problem.starts)
    if problem.size ** min(pieces, 64) > most:
        return f"stops at {most:,} joint positions, and here are {problem.size:,}^{pieces}"
    return _no_weights(problem)


POLICIES = {
    "auto": Policy(
        AUTO,
        listers=(*SEARCHES, WholeModel()),
        counter=_count_fixed,
        takes_any_rule=True,
        takes_hints=True,
        finds_conflicts=True,
    ),
    "cpsat": WHOLE_MODEL,
    "bfs": bfs.BreadthFirst().policy(_no_weights),
    "joint-bfs": joint_bfs.JointBreadthFirst().policy(_few_joint_positions),
}
