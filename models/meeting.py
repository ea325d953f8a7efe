"""The knights' meeting.

Several knights stand on a board, and want to gather on one square. They may share squares on the way.
Which square takes the fewest moves in all? Which takes the least time, if they all move at once?
"""

from collections.abc import Sequence

import cpknight as ck


def meeting(board: ck.Board | int, knights: Sequence[str], *, at_once: bool = False) -> ck.MeetingModel:
    # They meet on one square that all can reach, with the least total distance or the least longest one.
    return ck.MeetingModel(ck.Meeting(board, knights, objective="longest" if at_once else "total"))


if __name__ == "__main__":
    corners = ["a1", "a8", "h1", "h8"]
    print(meeting(8, corners).solve())
    print(meeting(8, corners, at_once=True).solve())
