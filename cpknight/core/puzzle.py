"""What a built-in puzzle declares about itself, so that the shared layers need name none."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from cpknight.core.options import Options
from cpknight.core.result import Result

if TYPE_CHECKING:
    from cpknight.core.problem import PuzzleProblem
    from cpknight.drawing.view import View


@dataclass(frozen=True)
class Method:
    """One strategy on one puzzle. Each function takes a problem and the options."""

    solve: Callable[[Any, Options], Result]
    solutions: Callable[[Any, Options], Iterator[Any]] | None = None
    count: Callable[[Any, Options], int] | None = None
    # What the strategy cannot do that the problem needs, if anything.
    limit: Callable[[Any], str | None] = lambda problem: None


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """Each folder `cpknight/NAME/` that has a `puzzle.py` declares one of these there, as `PUZZLE`."""

    methods: Mapping[str, Method]
    # The kinds of problem, with the arguments that are always saved. Others are saved only when used, so
    # that a new keyword changes no older file or fingerprint.
    saved_problems: Mapping[type[PuzzleProblem], tuple[str, ...]]
    # The solution's class, and the JSON type of each of its fields; None allows any.
    saved_solution: tuple[type, Mapping[str, type | None]]
    view: Callable[[Any], View[Any]]
    # For a problem known to have no solution: a result with a short certificate, if one is quickly found,
    explain: Callable[[Any, Options], Result | None]
    # and a result with a certificate of any length.
    refute: Callable[[Any, Options], Result] | None = None


def no_objective(problem: PuzzleProblem) -> str | None:
    """The limit of a strategy that takes any solution."""
    return "cannot tell which solution is best" if problem.has_objective else None


@cache
def all_puzzles() -> list[Puzzle]:
    folders = sorted(path.name for path in files("cpknight").iterdir() if (path / "puzzle.py").is_file())
    return [import_module(f"cpknight.{folder}.puzzle").PUZZLE for folder in folders if folder != "core"]
