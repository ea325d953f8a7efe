"""Counting solutions up to every automorphism of a problem, which is `up_to_symmetry="all"`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cpknight.core.classes import by_burnside
from cpknight.core.errors import InputError, NotApplicable, quote
from cpknight.core.validation import flag
from cpknight.graphs.automorphisms import ColouredGraph, Orbits

if TYPE_CHECKING:
    from cpknight.core.options import Options
    from cpknight.core.problem import PuzzleProblem
    from cpknight.core.puzzle import Method
    from cpknight.graphs.adjacency import Ints

UpToSymmetry = bool | Literal["all"]


class Pattern(NamedTuple):
    """A problem as a coloured graph, which shows all that an automorphism must keep."""

    graph: ColouredGraph
    # A solution as a subgraph: a row of two node numbers for each move, and a loop for a node by itself.
    arcs_of: Callable[[Any], Ints]
    directed: bool = False


def symmetry_choice(value: Any) -> UpToSymmetry:
    if not isinstance(value, str):
        return flag(value, "up_to_symmetry")
    if value != "all":
        raise InputError(f'up_to_symmetry must be True, False or "all", not {quote(value)}')
    return "all"


def count_all_classes(
    problem: PuzzleProblem, method: Method, solutions: Iterable[Any], options: Options
) -> int:
    """By Burnside's lemma if the method can and the group is small. Only otherwise are `solutions` listed."""
    if method.count_fixed is not None:
        with suppress(NotApplicable):
            return by_burnside(
                method.count_fixed(problem, options), lambda: _pattern(problem).graph.automorphisms()
            )
    return count_orbits(problem, solutions)


def count_orbits(problem: PuzzleProblem, solutions: Iterable[Any]) -> int:
    """How many of these distinct solutions no automorphism maps to an earlier one."""
    # The group is costly, and is not needed to tell one solution from none.
    solutions = iter(solutions)
    if len(first_two := list(islice(solutions, 2))) < 2:
        return len(first_two)
    pattern = _pattern(problem)
    orbits = Orbits(pattern.graph.generators(), directed=pattern.directed)
    return sum(orbits.is_new(pattern.arcs_of(solution)) for solution in chain(first_two, solutions))


def _pattern(problem: PuzzleProblem) -> Pattern:
    if (pattern_of := problem.puzzle.pattern) is None:
        raise InputError(f"the {problem.description} has no count up to all its symmetries")
    return pattern_of(problem)
