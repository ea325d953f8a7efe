"""`queens`: place queens so that none attacks another."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

import cpknight as ck
from cpknight.boards import QUEEN
from cpknight.cli.commands.common import (
    BOARD_HELP,
    SQUARES,
    Case,
    Command,
    add_board_flags,
    boards,
    converter,
    one_piece,
)
from cpknight.cli.notation import parse_squares

_number_or_max = converter(lambda text: "max" if text.lower() == "max" else int(text), "a number or max")


def _add_flags(command: ArgumentParser, several: bool) -> None:
    command.add_argument("inputs", nargs="+" if several else 1, metavar="BOARD", help=BOARD_HELP)
    command.add_argument(
        "--number",
        type=_number_or_max,
        metavar="K|max",
        help="how many (default: the shortest side; tiles have none)",
    )
    command.add_argument("--placed", **SQUARES, help="queens that are there already")
    command.add_argument("--blocked", **SQUARES, help="squares that hold no queen, but let attacks pass")
    add_board_flags(command, "default: queen")


def _cases(arguments: Namespace) -> Iterator[Case]:
    placed, blocked = parse_squares(arguments.placed), parse_squares(arguments.blocked)
    piece = one_piece(arguments, QUEEN)
    for label, board in boards(arguments.inputs, arguments):
        yield Case(
            label, ck.Queens(board, number=arguments.number, placed=placed, blocked=blocked, piece=piece)
        )


COMMAND = Command("place queens so that none attacks another", _add_flags, _cases)
