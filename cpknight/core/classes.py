"""Counting solutions up to symmetry: by Burnside's lemma where a method allows, and else by listing them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from cpknight.boards.symmetry import Symmetry
from cpknight.core.clock import check_time, paced
from cpknight.core.errors import NotApplicable
from cpknight.core.options import Options
from cpknight.core.problem import PuzzleProblem
from cpknight.graphs.adjacency import Ints

if TYPE_CHECKING:
    from cpknight.core.puzzle import Method


def count_up_to_symmetry(
    problem: PuzzleProblem, method: Method, solutions: Iterator[Any], options: Options
) -> int:
    """`solutions` is a lazy listing, which is used only if the method cannot count."""
    if method.count_fixed is not None and problem.board is not None and problem.board.has_frame:
        with suppress(NotApplicable):
            return by_burnside(method.count_fixed(problem, options), lambda: _frame_group(problem))
    return count_classes(problem, solutions, problem.identity)


def by_burnside(count_fixed: Callable[[Ints | None], int], group: Callable[[], Ints]) -> int:
    """The number of classes is the mean, over the symmetries, of the solutions that each leaves unchanged.

    `group` gives a row for each symmetry, with each node's image. It is costly, so it waits for a solution.
    `count_fixed` takes such a row, or None for the identity.
    """
    total = count_fixed(None)
    if not total:
        return 0
    images = group()
    total += sum(size * count_fixed(image) for image, size in _conjugacy_classes(images))
    classes, remainder = divmod(total, len(images))
    assert not remainder, "the symmetries do not form a group"
    return classes


def _conjugacy_classes(images: Ints) -> Iterator[tuple[Ints, int]]:
    """A member and the size of each class but the identity's. Conjugates fix equally many solutions."""
    inverses = np.argsort(images, axis=1)
    seen = {np.arange(images.shape[1], dtype=images.dtype).tobytes()}
    for image in images:
        if image.tobytes() not in seen:
            check_time()
            conjugates = {row.tobytes() for row in np.take_along_axis(images, image[inverses], axis=1)}
            seen |= conjugates
            yield image, len(conjugates)


def _frame_group(problem: PuzzleProblem) -> Ints:
    assert problem.board is not None
    numbers = {cell: number for number, cell in enumerate(paced(problem.board))}
    return np.array([[numbers[image(cell)] for cell in paced(numbers)] for image in problem.symmetries()])


def count_classes(
    problem: PuzzleProblem, solutions: Iterable[Any], identity: Callable[[Any, Symmetry | None], Hashable]
) -> int:
    """How many of these distinct solutions are not rotations or reflections of an earlier one."""
    # What has no frame is refused at once. A frame's symmetries are costly, so they wait for a solution.
    symmetries = None if problem.board is not None and problem.board.has_frame else problem.symmetries()
    expected: set[Hashable] = set()
    classes = 0
    for solution in solutions:
        if (own := identity(solution, None)) not in expected:
            classes += 1
            symmetries = symmetries or problem.symmetries()
            expected.update(identity(solution, symmetry) for symmetry in symmetries)
        expected.remove(own)
    return classes
