"""The commands and their flags."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from cpknight.cli.commands import COMMANDS
from cpknight.cli.commands.common import Command, converter
from cpknight.cli.terminal import say
from cpknight.core.errors import InputError, quote

_SQUARE = "SQ is a square such as e4, or zero-based coordinates such as 4,4. A file may be -."
_STATUSES = (
    "Exit status: 0 answered, 1 a check failed, 2 bad input, 3 proved impossible, 4 undecided, "
    "130 interrupted."
)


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
    """`command` is the first word, `puzzle` the kind of problem, and `inputs` its board or file."""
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
        parser.error(f"give a command: {', '.join(COMMANDS)}, puzzle, compare or verify")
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
    for name, puzzle in COMMANDS.items():
        _solving_flags(_puzzle_command(commands, name, puzzle, several=False))

    summary = "make a puzzle with one answer: a numbered tour, or queens to complete"
    maker = commands.add_parser("puzzle", help=summary, description=summary)
    puzzles = maker.add_subparsers(metavar="PROBLEM", required=True)
    for name in ("tour", "queens"):
        _making_flags(_puzzle_command(puzzles, name, COMMANDS[name], several=False), name)

    summary = "run strategies against each other, and print a table"
    compare = commands.add_parser("compare", help=summary, description=summary)
    puzzles = compare.add_subparsers(metavar="PROBLEM", required=True)
    for name, puzzle in COMMANDS.items():
        _comparing_flags(_puzzle_command(puzzles, name, puzzle, several=True))

    summary = "check the solution or the certificate in a saved result, without a solver"
    verify = commands.add_parser("verify", help=summary, description=summary)
    verify.add_argument("inputs", nargs=1, metavar="FILE.json", help="from --json or --output; - is stdin")
    return parser


def _puzzle_command(commands: Any, name: str, puzzle: Command, *, several: bool) -> ArgumentParser:
    epilog = _STATUSES if name == "hamilton" else f"{_SQUARE} {_STATUSES}"
    command: ArgumentParser = commands.add_parser(
        name, help=puzzle.summary, description=puzzle.summary, epilog=epilog
    )
    command.set_defaults(puzzle=name)
    puzzle.add_flags(command, several)
    return command


def _solving_flags(command: ArgumentParser) -> None:
    add = (group := command.add_argument_group("solving")).add_argument
    add("--strategy", default="auto", metavar="S", help="such as cpsat or backtracking (default: auto)")
    add("--time-limit", type=_seconds, metavar="SECONDS", help="for each case or start (default: none)")
    add("--seed", type=_whole_number, default=0, metavar="N", help="for random choices (default: 0)")
    add("--workers", type=_whole_number, metavar="N", help="the solver's threads")
    every = group.add_mutually_exclusive_group()
    every.add_argument("--count", action="store_true", help="print the number of solutions")
    every.add_argument("--all", action="store_true", help="print every solution")
    every.add_argument("--sample", type=_whole_number, metavar="N", help="print N random solutions")
    add("--proof", action="store_true", help='give every "no" a certificate, for cpknight verify')
    add("--json", action="store_true", help="print each answer as one line of JSON")
    add(
        "--output",
        metavar="FILE",
        help="also save the answer, as .json, .txt, .svg, .html, .tour, .cnf or .drat",
    )


def _making_flags(command: ArgumentParser, name: str) -> None:
    add = command.add_argument_group("making").add_argument
    flags = ["--puzzles"] + ["--number"] * (name != "queens")  # There it is the number of queens.
    add(*flags, type=_whole_number, default=1, metavar="N", help="make so many different ones (default: 1)")
    add("--seed", type=_whole_number, default=0, metavar="N", help="each gives another puzzle (default: 0)")
    add("--time-limit", type=_seconds, metavar="SECONDS", help="default: none")
    add(
        "--output",
        metavar="FILE",
        help="also save the puzzle, as .txt, .svg, .html (sheets to print) or .json",
    )


def _comparing_flags(command: ArgumentParser) -> None:
    add = (group := command.add_argument_group("comparing")).add_argument
    add(
        "--strategies",
        nargs="+",
        action="extend",
        metavar="S",
        help="such as auto, cpsat:mtz or cpmpy:choco (default: the plain names that apply)",
    )
    add("--count", action="store_true", help="time the counting of all solutions")
    add("--seeds", type=_whole_number, default=1, metavar="N", help="use the seeds 0 to N-1 (default: 1)")
    add("--time-limit", type=_seconds, default=10, metavar="SECONDS", help="for each run (default: 10)")
    add("--workers", type=_whole_number, default=1, metavar="N", help="threads for each run (default: 1)")
    place = group.add_mutually_exclusive_group()
    place.add_argument("--jobs", type=_whole_number, metavar="N", help="runs at a time (default: 1)")
    place.add_argument("--scheduler", metavar="ADDRESS", help="make the runs on this Dask cluster")
    add("--runs", metavar="FILE", help="keep each run in this JSON Lines file, and make only those it lacks")
    add("--plot", metavar="FILE", help="draw the plots, as .png, .svg or .pdf")
    add("--output", metavar="FILE", help="also save the runs as .csv, or the table as .md")


_whole_number = converter(int, "a whole number")
_seconds = converter(float, "a number of seconds")
