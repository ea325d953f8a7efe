"""What a built-in puzzle declares about itself, so that the shared layers need name none."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from cpknight.core.options import Options
from cpknight.core.result import Result

if TYPE_CHECKING:
    from cpknight.core.draws import Draws
    from cpknight.core.orbits import Pattern
    from cpknight.core.problem import PuzzleProblem
    from cpknight.drawing.view import View
    from cpknight.graphs.adjacency import Ints
    from cpknight.refutation.formula import Formula


@dataclass(frozen=True)
class Method:
    """One strategy on one puzzle. Each function takes a problem and the options."""

    solve: Callable[[Any, Options], Result]
    solutions: Callable[[Any, Options], Iterator[Any]] | None = None
    count: Callable[[Any, Options], int] | None = None
    # What the strategy cannot do that the problem needs, if anything.
    limit: Callable[[Any], str | None] = lambda problem: None
    # For Burnside's lemma: gives a function from a symmetry to the number of solutions that it fixes.
    count_fixed: Callable[[Any, Options], Callable[[Ints | None], int]] | None = None
    # Random solutions, or None if they can only be had by listing them all.
    sample: Callable[[Any, Draws], list[Any] | None] | None = None


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """Each folder `cpknight/NAME/` that has a `puzzle.py` declares one of these there, as `PUZZLE`."""

    methods: Mapping[str, Method]
    saved_problems: tuple[type[PuzzleProblem], ...]
    # The solution's class, and the JSON type of each of its fields; None allows any.
    saved_solution: tuple[type, Mapping[str, type | None]]
    # The problem as a coloured graph, for counting up to all its automorphisms.
    pattern: Callable[[Any], Pattern] | None = None
    view: Callable[[Any], View[Any]]
    # For a problem known to have no solution: a result with a short certificate, if one is quickly found,
    explain: Callable[[Any, Options], Result | None]
    # and a result with a certificate of any length.
    refute: Callable[[Any, Options], Result] | None = None
    # For `make_puzzle`: the problem with clues that leave it one solution, and that solution.
    add_clues: Callable[[Any, Draws], tuple[Any, Any]] | None = None
    # The formula that a problem's refutation refutes.
    formula: Callable[[Any, Mapping[str, Any]], Formula] | None = None
    # Other programs' formats, by suffix. Each function takes a result or a problem, and a name for it.
    result_files: Mapping[str, Callable[[Result, str], str]] = field(default_factory=dict)
    problem_files: Mapping[str, Callable[[Any, str], str]] = field(default_factory=dict)


def no_objective(problem: PuzzleProblem) -> str | None:
    """The limit of a strategy that takes any solution."""
    return "cannot tell which solution is best" if problem.has_objective else None


@cache
def all_puzzles() -> list[Puzzle]:
    folders = sorted(path.name for path in files("cpknight").iterdir() if (path / "puzzle.py").is_file())
    return [import_module(f"cpknight.{folder}.puzzle").PUZZLE for folder in folders if folder != "core"]
