"""What the commands that pose a problem share."""

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from cpknight.boards import Board, Piece
from cpknight.cli.notation import parse_board, parse_piece, parse_squares
from cpknight.core.errors import InputError, quote
from cpknight.solving.built_in import PuzzleProblem

BOARD_HELP = (
    "8, 8x8, 4x4x4, torus:6x6 (or cylinder:, mobius:, klein:), hexagon:6 (or cube:, triangle:), "
    "a file that draws one, or a mesh in FILE.obj"
)
SQUARES: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "SQ"}


class Case(NamedTuple):
    label: str
    problem: PuzzleProblem


class Command(NamedTuple):
    summary: str
    add_flags: Callable[[ArgumentParser, bool], None]  # Told whether the command takes several inputs.
    cases: Callable[[Namespace], Iterator[Case]]


def add_board_flags(command: ArgumentParser, note: str) -> None:
    command.add_argument(
        "--piece",
        action="append",
        default=[],
        metavar="P",
        help="knight, king, queen, rook, bishop, camel, zebra, giraffe, amazon, a leaper such as 1,3, "
        f"or a sum such as rook+knight ({note})",
    )
    command.add_argument("--without", **SQUARES, help="squares to cut out of the board")
    command.add_argument(
        "--cell", default=".", metavar="CHARS", help="what draws a cell in a file (default: .)"
    )
    command.add_argument(
        "--hole", default="#", metavar="CHARS", help="what draws a hole in a file (default: #)"
    )


def converter(convert: Callable[[str], Any], wanted: str) -> Callable[[str], Any]:
    def converted(text: str) -> Any:
        try:
            return convert(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{quote(text)} is not {wanted}") from None

    return converted


def boards(texts: list[str], arguments: Namespace) -> Iterator[tuple[str, Board]]:
    holes = parse_squares(arguments.without)
    for text in texts:
        label, board = parse_board(text, arguments.cell, arguments.hole)
        yield input_name(label), board.without(holes) if holes else board


def one_piece(arguments: Namespace, default: Piece) -> Piece:
    if len(arguments.piece) > 1:
        raise InputError(
            f"there is one piece here; to combine moves, use --piece {'+'.join(arguments.piece)}"
        )
    return parse_piece(arguments.piece[0]) if arguments.piece else default


def input_name(file: str) -> str:
    return "standard input" if file == "-" else file
