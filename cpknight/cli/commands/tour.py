"""`tour`: visit every square of a board once."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from cpknight.boards import KNIGHT
from cpknight.cli.commands.common import (
    BOARD_HELP,
    Case,
    Command,
    add_board_flags,
    boards,
    one_piece,
)
from cpknight.core.errors import InputError
from cpknight.core.limits import check_limit
from cpknight.tours.problem import KnightTour
from cpknight.tours.simple import LongestCycle, LongestPath

MAX_STARTS = 10_000


def _add_flags(command: ArgumentParser, several: bool) -> None:
    command.add_argument("inputs", nargs="+" if several else 1, metavar="BOARD", help=BOARD_HELP)
    command.add_argument("--closed", action="store_true", help="come back to the start")
    starts = command.add_mutually_exclusive_group()
    starts.add_argument("--start", metavar="SQ", help="the first square")
    starts.add_argument("--all-starts", action="store_true", help="try each square as the start")
    command.add_argument("--end", metavar="SQ", help="the last square")
    command.add_argument(
        "--longest", action="store_true", help="as many moves as possible, if not all squares"
    )
    add_board_flags(command, "default: knight")


def _cases(arguments: Namespace) -> Iterator[Case]:
    rules = {"closed": arguments.closed, "end": arguments.end, "piece": one_piece(arguments, KNIGHT)}
    kind: Any = KnightTour
    if arguments.longest:
        kind = LongestCycle if rules.pop("closed") else LongestPath
        if arguments.closed and rules.pop("end") is not None:
            raise InputError(f"a longest cycle ends where it starts, so it cannot have --end {arguments.end}")
        if arguments.all_starts:
            raise InputError("--all-starts looks for whole tours, so it cannot go with --longest")
    for label, board in boards(arguments.inputs, arguments):
        problem = kind(board, start=arguments.start, **rules)
        if not arguments.all_starts:
            yield Case(label, problem)
            continue
        check_limit(len(board), MAX_STARTS, "squares to start from", f"the {board.description}")
        for cell in board:
            if cell != problem.end or len(board) == 1:
                yield Case(f"{label} from {board.name(cell)}", KnightTour(board, start=cell, **rules))


COMMAND = Command("visit every square of a board once", _add_flags, _cases)
