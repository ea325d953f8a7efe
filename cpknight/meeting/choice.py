"""The one formulation of a meeting: a choice among the nodes that all the pieces can reach."""

import numpy as np

from cpknight.cpsat.searches import Choice
from cpknight.meeting.encoding import MeetingEncoding


def state(meeting: MeetingEncoding) -> list[Choice]:
    with meeting.stating(f"they meet at one of the {meeting.problem.node_word}s that all can reach"):
        meeting.cp.add_exactly_one(meeting.points.values())
    return [np.array([point.index for point in meeting.points.values()], dtype=np.int64)]
