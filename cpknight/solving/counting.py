"""Count a task's solutions, or their classes under symmetry: without listing them, where its policy can."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Any, Literal, TypeAlias

import numpy as np

from cpknight.boards.symmetry import Symmetry
from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InputError, NotApplicable, quote
from cpknight.core.options import Options
from cpknight.core.problem import has_own_check
from cpknight.core.result import Result
from cpknight.core.validation import flag
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.automorphisms import Orbits
from cpknight.solving.policy import CountFixed, Policy
from cpknight.solving.puzzle import ProblemGraph
from cpknight.solving.task import Task

UpToSymmetry: TypeAlias = bool | Literal["all"]


def count_solutions(
    task: Task,
    policy: Policy,
    up_to_symmetry: UpToSymmetry,
    listing: Callable[[], Iterator[Result]],
    options: Options,
) -> int:
    """`listing` is called only if the policy cannot count this task."""
    group = _group(task, up_to_symmetry)
    # A user's check must see every solution, and a user's rules may be less symmetric than the problem.
    needs_each = has_own_check(task.subject) or task.has_own_identity or (group and task.is_customised)
    if policy.counter is not None and not needs_each:
        check_time()
        try:
            count_fixed = policy.counter(task.form, options)
            return int(count_fixed(None)) if group is None else _by_burnside(count_fixed, group)
        except NotApplicable:
            if not policy.listers:
                raise
    solutions = (result.solution for result in listing())
    return sum(1 for _ in solutions) if group is None else _by_listing(task, solutions, group)


class _Group(ABC):
    """The symmetries of a task's problem. Finding them is costly, so it waits until there are solutions."""

    def __init__(self, task: Task) -> None:
        if task.problem is None:
            raise InputError(
                "a model without a board or a graph has no frame, so it has no count up to symmetry"
            )
        self._task, self._problem = task, task.problem

    @abstractmethod
    def images(self) -> Ints:
        """A row for each symmetry, with each node's image. Raises `NotApplicable` if there are too many."""

    @abstractmethod
    def is_new(self, solution: Any) -> bool:
        """Whether no symmetry takes an earlier solution to this one. Each may be asked about once."""


class _FrameSymmetries(_Group):
    """The rotations and reflections of a board's frame."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        if (board := self._problem.board_or_none) is None or not board.has_frame:
            self._problem.symmetries()  # What has no frame is refused at once.
        self._expected: set[Hashable] = set()

    @cached_property
    def _symmetries(self) -> list[Symmetry]:
        return self._problem.symmetries()

    def images(self) -> Ints:
        numbers = {cell: number for number, cell in enumerate(paced(self._problem.place))}
        return np.array([[numbers[image(cell)] for cell in paced(numbers)] for image in self._symmetries])

    def is_new(self, solution: Any) -> bool:
        if is_new := (own := self._task.identity(solution)) not in self._expected:
            self._expected.update(self._task.identity(solution, image) for image in self._symmetries)
        self._expected.remove(own)
        return is_new


class _Automorphisms(_Group):
    """Every renaming of the nodes that keeps the problem."""

    @cached_property
    def _graph(self) -> ProblemGraph:
        return self._problem.puzzle.coloured_graph(self._problem)

    @cached_property
    def _orbits(self) -> Orbits:
        return Orbits(
            self._graph.graph.generators(), directed=self._graph.directed or self._task.has_direction
        )

    def images(self) -> Ints:
        return self._graph.graph.automorphisms()

    def is_new(self, solution: Any) -> bool:
        return self._orbits.is_new(self._graph.arcs_of(solution))


def _group(task: Task, up_to_symmetry: object) -> _Group | None:
    if not isinstance(up_to_symmetry, str):
        return _FrameSymmetries(task) if flag(up_to_symmetry, "up_to_symmetry") else None
    if up_to_symmetry != "all":
        raise InputError(f'up_to_symmetry must be True, False or "all", not {quote(up_to_symmetry)}')
    return _Automorphisms(task)


def _by_burnside(count_fixed: CountFixed, group: _Group) -> int:
    """The number of classes is the mean, over the symmetries, of the solutions that each leaves unchanged."""
    total = count_fixed(None)
    if not total:
        return 0
    images = group.images()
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


def _by_listing(task: Task, solutions: Iterator[Any], group: _Group) -> int:
    if task.has_own_identity:
        solutions = _that_differ(task, solutions)
    # The group is not needed to tell one solution from none.
    if len(first_two := list(islice(solutions, 2))) < 2:
        return len(first_two)
    return sum(map(group.is_new, chain(first_two, solutions)))


def _that_differ(task: Task, solutions: Iterator[Any]) -> Iterator[Any]:
    listed: set[Hashable] = set()
    for solution in solutions:
        if (identity := task.identity(solution)) in listed:
            raise InputError(
                "some solutions differ only in tracked variables, which cannot be rotated or reflected, "
                "so this model has no count up to symmetry"
            )
        listed.add(identity)
        yield solution
