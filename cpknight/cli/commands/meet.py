"""`meet`: find the best square for several knights to meet."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

import cpknight as ck
from cpknight.boards import KNIGHT, Board
from cpknight.cli.commands.common import BOARD_HELP, Case, Command, add_board_flags, boards, input_name
from cpknight.cli.notation import parse_piece, parse_squares
from cpknight.core.errors import InputError, quote


def _add_flags(command: ArgumentParser, several: bool) -> None:
    files, boards = (", or files of cases", "; repeat it for several") if several else ("", "")
    command.add_argument("inputs", nargs="*", default=[], metavar="SQ", help=f"where the pieces start{files}")
    command.add_argument("--cases", metavar="FILE", help="a count, then three squares for each case")
    command.add_argument("--board", action="append", default=[], help=f"{BOARD_HELP} (default: 8){boards}")
    command.add_argument(
        "--objective",
        choices=["total", "longest"],
        default="total",
        help="minimise the sum of the distances (the default), or the largest",
    )
    add_board_flags(command, "default: knight; repeat it to give one for each square")


def _cases(arguments: Namespace) -> Iterator[Case]:
    if len(arguments.board) > 1 and arguments.command != "compare":
        raise InputError(f"--board is given {len(arguments.board)} times; only compare takes several")
    pieces = [parse_piece(text) for text in arguments.piece] or [KNIGHT]
    piece = pieces if len(pieces) > 1 else pieces[0]
    for place, board in boards(arguments.board or ["8"], arguments):
        for label, starts in _starts(arguments, board):
            problem = ck.Meeting(board, starts, piece=piece, objective=arguments.objective)
            yield Case(f"{label} on {place}" if arguments.board else label, problem)


def _starts(arguments: Namespace, board: Board) -> Iterator[tuple[str, Sequence[object]]]:
    """Where the pieces of each meeting start."""
    words, files = arguments.inputs, [] if arguments.cases is None else [arguments.cases]
    if arguments.command == "compare":
        files += [word for word in words if word not in board and (word == "-" or os.path.exists(word))]
        words = [word for word in words if word not in files]
    elif words and files:
        raise InputError(f"give squares such as {quote(words[0])}, or --cases, but not both")
    if not words and not files:
        raise InputError("give the squares where the pieces start, as in: meet a1 h8 c3; or --cases FILE")
    if squares := parse_squares(words):
        yield " ".join(squares), squares
    for file in files:
        from cpknight.meeting.files import read_meetings  # It loads the engines.

        for number, meeting in enumerate(read_meetings(file, board=board), 1):
            yield f"{input_name(file)}, case {number}", meeting.starts


COMMAND = Command("find the best square for several knights to meet", _add_flags, _cases)
