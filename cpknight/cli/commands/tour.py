"""`tour`: visit every square of a board once."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import cpknight as ck
from cpknight.boards import KNIGHT, Board
from cpknight.cli.commands.common import BOARD_HELP, Case, Command, add_board_flags, boards, one_piece
from cpknight.cli.commands.rules import add_rule_flags, refuse_beside_longest, square_moves
from cpknight.cli.notation import parse_squares
from cpknight.core.errors import InputError
from cpknight.core.limits import check_limit
from cpknight.tours.base import TourProblem
from cpknight.tours.clue_grid import read_clues
from cpknight.tours.turns import TURNS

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
    add = add_rule_flags(command, "SQ").add_argument
    add("--symmetry", choices=list(TURNS), help="a turn of the board that leaves the moves unchanged")
    add("--clues", metavar="FILE", help='a grid of step numbers, with "." for a blank and "#" for a hole')


def _cases(arguments: Namespace) -> Iterator[Case]:
    ends = {"end": arguments.end, "piece": one_piece(arguments, KNIGHT)}
    for label, board in boards(arguments.inputs, arguments):
        if arguments.longest:
            yield Case(label, _longest(board, arguments, ends))
            continue
        rules = {"closed": arguments.closed, "symmetry": arguments.symmetry, **ends, **_rules(arguments)}
        if arguments.clues is not None:
            board, rules["clues"] = read_clues(arguments.clues, board, arguments.hole)
        if not arguments.all_starts:
            yield Case(label, ck.KnightTour(board, start=arguments.start, **rules))
            continue
        check_limit(len(board), MAX_STARTS, "squares to start from", f"the {board.description}")
        end = None if arguments.end is None else board.cell(arguments.end)
        for cell in board:
            if cell != end or len(board) == 1:
                yield Case(f"{label} from {board.name(cell)}", ck.KnightTour(board, start=cell, **rules))


def _rules(arguments: Namespace) -> dict[str, Any]:
    return {
        "required": square_moves(arguments.require),
        "forbidden": square_moves(arguments.forbid),
        "order": parse_squares(arguments.order),
    }


def _longest(board: Board, arguments: Namespace, ends: dict[str, Any]) -> TourProblem:
    refuse_beside_longest(arguments, "symmetry", "clues")
    if arguments.all_starts:
        raise InputError("--all-starts looks for whole tours, so it cannot go with --longest")
    if not arguments.closed:
        return ck.LongestPath(board, start=arguments.start, **ends)
    if arguments.end is not None:
        raise InputError(f"a longest cycle ends where it starts, so it cannot have --end {arguments.end}")
    return ck.LongestCycle(board, start=arguments.start, piece=ends["piece"])


COMMAND = Command("visit every square of a board once", _add_flags, _cases)
