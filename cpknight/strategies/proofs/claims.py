"""A proof as a user meets it: a sentence, and plain data to check."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cpknight.boards.adjacency import Ints
from cpknight.problems import Problem, Result, Status, TourProblem
from cpknight.problems.checks.certificates import to_plain

MOST_NAMED = 6


def impossible(reason: str, kind: str, **evidence: Any) -> Result:
    return Result(status=Status.INFEASIBLE, reason=reason, certificate={"kind": kind, **evidence})


def first_that_holds(problem: Problem, claims: Iterable[Result]) -> Result | None:
    return next((claim for claim in claims if problem.accepts(claim.certificate)), None)


def plain_nodes(problem: TourProblem, nodes: Ints | Sequence[int]) -> list[Any]:
    if problem.board is not None:
        return list(problem.board.region.coordinates(np.asarray(nodes)).T.tolist())
    return [to_plain(node) for node in problem.network.labels(nodes)]


def named(problem: TourProblem, nodes: Ints | Sequence[int]) -> str:
    """Such as "a1, b2 and c3", or just how many if they are many."""
    if len(nodes) > MOST_NAMED:
        return f"{len(nodes):,} {problem.node_word}s"
    return in_words([problem.name(node) for node in problem.network.labels(nodes)])


def in_words(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
