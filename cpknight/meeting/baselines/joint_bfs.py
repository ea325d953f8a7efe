"""The meeting point by one breadth-first search over the positions of all the pieces together.

A step moves one piece, so the first positions with all on one square have the least total.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import TypeAlias

from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.baselines.bfs import NO_COMMON_POINT
from cpknight.meeting.gathering import Gathering
from cpknight.meeting.solution import Rendezvous
from cpknight.solving.baseline import Baseline, Work

MAX_POSITIONS = 2_000_000

Position: TypeAlias = tuple[int, ...]


class JointBreadthFirst(Baseline[Gathering, Rendezvous]):
    name = "joint-bfs"
    is_complete = True
    can_record = False  # A joint position is no single square.

    def answers(self, gathering: Gathering, work: Work[Rendezvous]) -> Iterator[Rendezvous]:
        return _best_meetings(gathering.problem, work)

    def failure(self, gathering: Gathering, work: Work[Rendezvous], node_word: str) -> str:
        return NO_COMMON_POINT


def _best_meetings(problem: MeetingProblem, work: Work[Rendezvous]) -> Iterator[Rendezvous]:
    moves = [network.adjacency.lists() for network in problem.networks]
    first = tuple(problem.networks[0].indices(problem.starts).tolist())
    came_from: dict[Position, Position | None] = {first: None}
    level = [first]
    while level and not (met := [position for position in level if len(set(position)) == 1]):
        previous, level = level, []
        for position in previous:
            work.step()
            for piece, square in enumerate(position):
                for target in moves[piece][square]:
                    if (moved := (*position[:piece], target, *position[piece + 1 :])) not in came_from:
                        came_from[moved] = position
                        level.append(moved)
    for position in met:
        yield problem.rendezvous(_routes(position, came_from))


def _routes(last: Position, came_from: dict[Position, Position | None]) -> list[list[int]]:
    history = [last]
    while (before := came_from[history[-1]]) is not None:
        history.append(before)
    return [[square for square, _ in groupby(squares)] for squares in zip(*history[::-1], strict=True)]
