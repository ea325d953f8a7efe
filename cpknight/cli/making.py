"""`puzzle`: make a puzzle with one answer, and print it without that answer."""

from argparse import Namespace

from cpknight.cli.commands import read_cases
from cpknight.cli.destinations import check_destination
from cpknight.cli.terminal import ExitStatus, complain, say
from cpknight.comparison.progress import Progress
from cpknight.core.errors import InputError, TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.words import plural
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

SUFFIXES = (".txt", ".svg", ".html", ".json")
MOST_REPEATS = 40  # In a row, after which a small board is taken to have no more puzzles.


def run(arguments: Namespace) -> ExitStatus:
    if arguments.all_starts:
        raise InputError("a puzzle has one start; leave out --all-starts, or choose it with --start")
    path = arguments.output
    suffix = None if path is None else check_destination(path, SUFFIXES, arguments)
    if arguments.puzzles < 1:
        raise InputError(f"the number of puzzles must be at least 1, not {arguments.puzzles}")
    if arguments.puzzles > 1 and suffix in (".svg", ".json"):
        raise InputError(f"a {suffix} file holds one puzzle; save {arguments.puzzles} as .html or .txt")
    ((_, problem),) = read_cases(arguments)
    if suffix in (".svg", ".html"):
        check_drawable(problem)
    try:
        with Progress(f"making a puzzle of the {printable(problem.description)}"):
            by_text = _different_puzzles(problem, arguments)
        text, puzzles = "\n\n".join(by_text), list(by_text.values())
        say(text)
        if suffix == ".txt":
            write_atomically(path, f"{text}\n")
        elif suffix is not None:
            save(puzzles if suffix == ".html" else puzzles[0], path)
    except (NoSolution, TimeLimitExceeded) as error:
        complain(str(error))
        return ExitStatus.IMPOSSIBLE if isinstance(error, NoSolution) else ExitStatus.UNDECIDED
    return ExitStatus.ANSWERED


def _different_puzzles(problem: PuzzleProblem, arguments: Namespace) -> dict[str, PuzzleProblem]:
    """Each under its text."""
    puzzles: dict[str, PuzzleProblem] = {}
    options, seed, repeats = Options(time_limit=arguments.time_limit).running(), arguments.seed, 0
    while len(puzzles) < arguments.puzzles:
        if (seconds := options.remaining()) is not None and seconds <= 0:
            raise TimeLimitExceeded(f"the time limit ran out after {plural(len(puzzles), 'puzzle')}")
        puzzle = make_puzzle(problem, seed=seed, time_limit=seconds if puzzles else arguments.time_limit)
        repeats = repeats + 1 if (text := _text(puzzle)) in puzzles else 0
        if repeats > MOST_REPEATS:
            raise InputError(
                f"only {plural(len(puzzles), 'different puzzle')} turned up for the {problem.description}, "
                f"not {arguments.puzzles:,}; ask for fewer, or take a larger board"
            )
        puzzles[text], seed = puzzle, seed + 1
    return puzzles


def _text(puzzle: PuzzleProblem) -> str:
    if isinstance(puzzle, Queens):
        return f"{printable(puzzle.description)}\n{solution_text(puzzle, Placement(puzzle.placed))}"
    assert isinstance(puzzle, TourProblem)
    return puzzle_text(puzzle)
