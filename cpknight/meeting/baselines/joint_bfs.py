"""The meeting point by one breadth-first search over the positions of all the pieces together.

A step moves one piece, so the first positions with all on one square have the least total.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.work import Work
from cpknight.meeting.baselines.bfs import NO_COMMON_POINT
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous

MAX_POSITIONS = 2_000_000

Position: TypeAlias = tuple[int, ...]


def find_meeting(problem: Meeting, options: Options) -> Result:
    # A joint position is no single square, so there is nothing to record.
    work = Work(problem, replace(options, record=False))
    return work.first_of(_best_meetings(problem, work), Status.INFEASIBLE, NO_COMMON_POINT)


def list_meetings(problem: Meeting, options: Options) -> Iterator[Rendezvous]:
    return _best_meetings(problem, Work(problem, options))


def _best_meetings(problem: Meeting, work: Work) -> Iterator[Rendezvous]:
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
