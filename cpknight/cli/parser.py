"""The commands and their flags."""

import argparse
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from cpknight.cli.terminal import say
from cpknight.errors import InputError, quote

_BOARD = "8, 8x8, 4x4x4, torus:6x6 (or cylinder:, mobius:, klein:), hexagon:6, or a file that draws one"
_SQUARE = "SQ is a square such as e4, or zero-based coordinates such as 4,4. A file may be -."
_STATUSES = (
    "Exit status: 0 answered, 1 a check failed, 2 bad input, 3 proved impossible, 4 undecided, "
    "130 interrupted."
)
_SQUARES: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "SQ"}


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, allow_abbrev=False)
        # Lets coordinates such as -1,2 pass for values, as plain negative numbers do.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")

    def print_help(self, file: Any = None) -> None:
        say(self.format_help().rstrip())


def parse(argv: Sequence[str] | None) -> Namespace:
    """`command` is the first word, `puzzle` the kind of problem, and `inputs` what it is posed on."""
    parser = _parser()
    arguments, rest = parser.parse_known_args(argv)
    if arguments.version:
        from importlib.metadata import version

        say(f"cpknight {version('cpknight')}")
        parser.exit()
    flags = [word for word in rest if re.match(r"--?[^\d.]", word)]
    if flags or (rest and not (arguments.command == "compare" or arguments.puzzle == "meet")):
        kind = "an unknown flag (flags cannot be abbreviated)" if flags else "one argument too many"
        words = dict.fromkeys(filter(None, ["cpknight", arguments.command, arguments.puzzle]))
        raise InputError(f"{quote((flags or rest)[0])} is {kind}; see {' '.join(words)} --help")
    if arguments.command is None:
        parser.error(f"give a command: {', '.join(_PUZZLES)}, compare or verify")
    arguments.inputs = [*arguments.inputs, *rest]  # argparse leaves over those that follow a flag.
    return arguments


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="cpknight",
        description="Knight's tours, Hamiltonian cycles, queens and meeting points as constraint models.",
        epilog=f"Try: cpknight tour 8x8 --closed. {_STATUSES}",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.set_defaults(puzzle=None, all_starts=False, cases=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, puzzle in _PUZZLES.items():
        _solving_flags(_puzzle_command(commands, name, puzzle, several=False))

    summary = "run strategies against each other, and print a table"
    compare = commands.add_parser("compare", help=summary, description=summary)
    puzzles = compare.add_subparsers(metavar="PROBLEM", required=True)
    for name, puzzle in _PUZZLES.items():
        _comparing_flags(_puzzle_command(puzzles, name, puzzle, several=True))

    summary = "check the solution or the certificate in a saved result, without a solver"
    verify = commands.add_parser("verify", help=summary, description=summary)
    verify.add_argument("inputs", nargs=1, metavar="FILE.json", help="from --json or --output; - is stdin")
    return parser


class _Puzzle(NamedTuple):
    summary: str
    add_flags: Callable[[ArgumentParser, bool], None]


def _puzzle_command(commands: Any, name: str, puzzle: _Puzzle, *, several: bool) -> ArgumentParser:
    epilog = _STATUSES if name == "hamilton" else f"{_SQUARE} {_STATUSES}"
    command: ArgumentParser = commands.add_parser(
        name, help=puzzle.summary, description=puzzle.summary, epilog=epilog
    )
    command.set_defaults(puzzle=name)
    puzzle.add_flags(command, several)
    return command


def _tour_flags(command: ArgumentParser, several: bool) -> None:
    command.add_argument("inputs", nargs="+" if several else 1, metavar="BOARD", help=_BOARD)
    command.add_argument("--closed", action="store_true", help="come back to the start")
    starts = command.add_mutually_exclusive_group()
    starts.add_argument("--start", metavar="SQ", help="the first square")
    starts.add_argument("--all-starts", action="store_true", help="try each square as the start")
    command.add_argument("--end", metavar="SQ", help="the last square")
    _board_flags(command, "default: knight")


def _hamilton_flags(command: ArgumentParser, several: bool) -> None:
    formats = "matrix, tsplib, dimacs, edgelist, arclist, graph6, sparse6, graphml or gml"
    command.add_argument("inputs", nargs="+" if several else 1, metavar="FILE", help="graphs; - is stdin")
    command.add_argument("--path", action="store_true", help="a path, which need not come back")
    command.add_argument("--start", metavar="N", help="the first node, as the file names it")
    command.add_argument("--end", metavar="N", help="the last node of a path")
    command.add_argument("--cheapest", action="store_true", help="the least total weight, as for TSP files")
    command.add_argument("--format", metavar="F", help=f"{formats} (default: by content and suffix)")


def _queens_flags(command: ArgumentParser, several: bool) -> None:
    command.add_argument("inputs", nargs="+" if several else 1, metavar="BOARD", help=_BOARD)
    command.add_argument(
        "--number", type=_number_or_max, metavar="K|max", help="how many (default: the shortest side)"
    )
    command.add_argument("--placed", **_SQUARES, help="queens that are there already")
    command.add_argument("--blocked", **_SQUARES, help="squares that hold no queen, but let attacks pass")
    _board_flags(command, "default: queen")


def _meet_flags(command: ArgumentParser, several: bool) -> None:
    files, boards = (", or files of cases", "; repeat it for several") if several else ("", "")
    command.add_argument("inputs", nargs="*", default=[], metavar="SQ", help=f"where the pieces start{files}")
    command.add_argument("--cases", metavar="FILE", help="a count, then three squares for each case")
    command.add_argument("--board", action="append", default=[], help=f"{_BOARD} (default: 8){boards}")
    command.add_argument(
        "--objective",
        choices=["total", "longest"],
        default="total",
        help="minimise the sum of the distances (the default), or the largest",
    )
    _board_flags(command, "default: knight; repeat it to give one for each square")


def _board_flags(command: ArgumentParser, note: str) -> None:
    command.add_argument(
        "--piece",
        action="append",
        default=[],
        metavar="P",
        help="knight, king, queen, rook, bishop, camel, zebra, giraffe, amazon, a leaper such as 1,3, "
        f"or a sum such as rook+knight ({note})",
    )
    command.add_argument("--without", **_SQUARES, help="squares to cut out of the board")


def _solving_flags(command: ArgumentParser) -> None:
    add = (group := command.add_argument_group("solving")).add_argument
    add("--strategy", default="auto", metavar="S", help="such as cpsat or backtracking (default: auto)")
    add("--time-limit", type=_seconds, metavar="SECONDS", help="for each case or start (default: none)")
    add("--seed", type=_whole_number, default=0, metavar="N", help="for random choices (default: 0)")
    add("--workers", type=_whole_number, metavar="N", help="the solver's threads")
    every = group.add_mutually_exclusive_group()
    every.add_argument("--count", action="store_true", help="print the number of solutions")
    every.add_argument("--all", action="store_true", help="print every solution")
    add("--json", action="store_true", help="print each answer as one line of JSON")
    add("--output", metavar="FILE", help="also save the answer, as .json, .txt, .svg, .html or .tour")


def _comparing_flags(command: ArgumentParser) -> None:
    add = (group := command.add_argument_group("comparing")).add_argument
    add("--strategies", nargs="+", action="extend", metavar="S", help="default: all that apply")
    add("--seeds", type=_whole_number, default=1, metavar="N", help="use the seeds 0 to N-1 (default: 1)")
    add("--time-limit", type=_seconds, default=10, metavar="SECONDS", help="for each run (default: 10)")
    add("--workers", type=_whole_number, default=1, metavar="N", help="threads for each run (default: 1)")
    place = group.add_mutually_exclusive_group()
    place.add_argument("--jobs", type=_whole_number, metavar="N", help="runs at a time (default: 1)")
    place.add_argument("--scheduler", metavar="ADDRESS", help="make the runs on this Dask cluster")
    add("--runs", metavar="FILE", help="keep each run in this JSON Lines file, and make only those it lacks")
    add("--plot", metavar="FILE", help="draw the two plots, as .png, .svg or .pdf")
    add("--output", metavar="FILE", help="also save the runs as .csv, or the table as .md")


def _converter(convert: Callable[[str], Any], wanted: str) -> Callable[[str], Any]:
    def converted(text: str) -> Any:
        try:
            return convert(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{quote(text)} is not {wanted}") from None

    return converted


_whole_number = _converter(int, "a whole number")
_seconds = _converter(float, "a number of seconds")
_number_or_max = _converter(lambda text: "max" if text.lower() == "max" else int(text), "a number or max")

_PUZZLES = {
    "tour": _Puzzle("visit every square of a board once", _tour_flags),
    "hamilton": _Puzzle("visit every node of a graph once", _hamilton_flags),
    "queens": _Puzzle("place queens so that none attacks another", _queens_flags),
    "meet": _Puzzle("find the best square for several knights to meet", _meet_flags),
}
