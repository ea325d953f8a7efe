"""Ask a SAT solver for a cover by cycles, add a subtour cut for each of them, and ask again.

The solver is incremental: it keeps what it has learned from one round to the next.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.hamilton.sat import Clause, Literal, SatSolver


class Cover(Protocol):
    """Disjoint cycles. `labels` numbers each node's cycle from 0, and is -1 for a node that is left out."""

    labels: Ints

    def merge(self) -> float:
        """Make as few cycles as exchanges can, with a new array of `labels`. Returns the work done."""


C = TypeVar("C", bound=Cover)


def cut_until_one_cycle(
    solver: SatSolver,
    cover_of: Callable[[Bools], C],
    cuts_against: Callable[[C, Ints], Iterable[Clause]],
    is_stale: Callable[[C], bool] = lambda cover: False,
    rework: Callable[[C], Steps[None]] | None = None,
) -> Steps[C | Refuted]:
    """`cuts_against` gives the cuts for a cover's labelled cycles. Raises `GaveUp` once `is_stale`.

    `rework` is a stronger way to merge a cover's cycles, for those that exchanges leave.
    """
    while not isinstance(values := (yield from solver.steps()), Refuted):
        cover = cover_of(values)
        unmerged = cover.labels
        yield cover.merge()
        if rework is not None:
            yield from rework(cover)
        if cover.labels.max() == 0:
            return cover
        solver.add(cuts_against(cover, unmerged))
        if cover.labels.max() < unmerged.max():
            solver.add(cuts_against(cover, cover.labels))
        if is_stale(cover):
            raise GaveUp
    return values


def exits(links: Ints, literals: Ints, labels: Ints, *, directed: bool = False) -> list[list[Literal]]:
    """For each cycle, the literals of the links that leave it. A link is a row of two nodes."""
    cycles = int(labels.max()) + 1
    leaving: list[list[Literal]] = [[] for _ in range(cycles + 1)]  # The last is for the nodes left out.
    sides = labels[links]
    crossing = sides[:, 0] != sides[:, 1]
    for (tail, head), literal in zip(sides[crossing].tolist(), literals[crossing].tolist(), strict=True):
        leaving[tail].append(literal)
        if not directed:
            leaving[head].append(literal)
    return leaving[:cycles]
