"""Counting solutions up to symmetry."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from cpknight.boards.symmetry import Symmetry
from cpknight.core.problem import Problem


def count_classes(
    problem: Problem, solutions: Iterable[Any], identity: Callable[[Any, Symmetry | None], Hashable]
) -> int:
    """How many of these distinct solutions are not rotations or reflections of an earlier one."""
    # A plain graph is refused at once. A board's symmetries are costly, so they wait for a solution.
    symmetries = problem.symmetries() if problem.board is None else None
    expected: set[Hashable] = set()
    classes = 0
    for solution in solutions:
        if (own := identity(solution, None)) not in expected:
            classes += 1
            symmetries = symmetries or problem.symmetries()
            expected.update(identity(solution, symmetry) for symmetry in symmetries)
        expected.remove(own)
    return classes
