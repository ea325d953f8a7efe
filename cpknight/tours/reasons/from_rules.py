"""Reasons why clues or a symmetry allow no tour, which can be seen without a search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from cpknight.core.certificates import impossible
from cpknight.core.clock import check_time
from cpknight.core.result import Result
from cpknight.tours.certificates.rules import clue_clash, pinned_steps, symmetry_clash
from cpknight.tours.reasons.claims import plain_nodes

if TYPE_CHECKING:
    from cpknight.tours.base import TourProblem

MOST_SEARCHED = 5_000_000  # Nodes in all, as each pair of clues takes a breadth-first search.


def refute_by_the_rules(problem: TourProblem) -> Result | None:
    if problem.symmetry and (reason := symmetry_clash(problem)):
        return impossible(reason, "symmetry")
    for clues in _suspects(problem) if problem.clues else ():
        check_time()
        if reason := clue_clash(problem, clues):
            nodes = plain_nodes(problem, [node for node, _ in clues])
            return impossible(reason, "clues", nodes=nodes, steps=[step for _, step in clues])
    return None


def _suspects(problem: TourProblem) -> Iterator[list[tuple[int, int]]]:
    """A clue or two at a time. If any two clash by colour or by distance, so do two that are consecutive."""
    clues, colours = (
        sorted(pinned_steps(problem), key=lambda clue: clue[1]),
        problem.network.adjacency.colours,
    )
    pairs = [*pairwise(clues), *([(clues[0], clues[-1])] if problem.closed and len(clues) > 2 else [])]
    for (u, earlier), (v, later) in pairs:
        is_off_colour = colours is not None and (colours[u] == colours[v]) != (earlier % 2 == later % 2)
        if is_off_colour or len(clues) * problem.size <= MOST_SEARCHED:
            yield [(u, earlier), (v, later)]
    yield clues[:1]
