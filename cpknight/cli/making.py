"""`puzzle`: make a puzzle with one answer, and print it without that answer."""

from argparse import Namespace

from cpknight.cli.commands import read_cases
from cpknight.cli.destinations import check_destination
from cpknight.cli.terminal import ExitStatus, complain, say
from cpknight.comparison.progress import Progress
from cpknight.core.errors import InputError, TimeLimitExceeded
from cpknight.drawing import check_drawable
from cpknight.drawing.text import solution_text
from cpknight.drawing.wording import printable
from cpknight.formats.saving import write_atomically
from cpknight.queens.problem import Queens
from cpknight.queens.solution import Placement
from cpknight.saved.writing import save
from cpknight.solving.built_in import PuzzleProblem
from cpknight.solving.making import NoSolution, make_puzzle
from cpknight.tours.base import TourProblem
from cpknight.tours.clue_grid import puzzle_text

SUFFIXES = (".txt", ".svg", ".json")


def run(arguments: Namespace) -> ExitStatus:
    if arguments.all_starts:
        raise InputError("a puzzle has one start; leave out --all-starts, or choose it with --start")
    path = arguments.output
    suffix = None if path is None else check_destination(path, SUFFIXES, arguments)
    ((_, problem),) = read_cases(arguments)
    if suffix == ".svg":
        check_drawable(problem)
    try:
        with Progress(f"making a puzzle of the {printable(problem.description)}"):
            puzzle = make_puzzle(problem, seed=arguments.seed, time_limit=arguments.time_limit)
    except (NoSolution, TimeLimitExceeded) as error:
        complain(str(error))
        return ExitStatus.IMPOSSIBLE if isinstance(error, NoSolution) else ExitStatus.UNDECIDED
    text = _text(puzzle)
    say(text)
    if suffix == ".txt":
        write_atomically(path, f"{text}\n")
    elif suffix is not None:
        save(puzzle, path)
    return ExitStatus.ANSWERED


def _text(puzzle: PuzzleProblem) -> str:
    if isinstance(puzzle, Queens):
        return f"{printable(puzzle.description)}\n{solution_text(puzzle, Placement(puzzle.placed))}"
    assert isinstance(puzzle, TourProblem)
    return puzzle_text(puzzle)
