"""A proof as a user meets it: a sentence, and plain data to check."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cpknight.core.certificates import impossible, to_plain
from cpknight.core.result import Result
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.graphs.adjacency import Ints
from cpknight.tours.base import TourProblem


def claim(problem: TourProblem, reason: str, kind: str, nodes: Ints | Sequence[int], **more: Any) -> Result:
    """The reasons speak of the moves that are allowed, so they must say if some are not."""
    if problem.forbidden:
        reason = f"with the forbidden move{'s' * (len(problem.forbidden) > 1)} taken away, {reason}"
    return impossible(reason, kind, nodes=plain_nodes(problem, nodes), **more)


def plain_nodes(problem: TourProblem, nodes: Ints | Sequence[int]) -> list[Any]:
    if problem.board is not None:
        return list(problem.board.region.coordinates(np.asarray(nodes)).T.tolist())
    return [to_plain(node) for node in problem.network.labels(nodes)]


def named(problem: TourProblem, nodes: Ints | Sequence[int]) -> str:
    """Such as "a1, b2 and c3", or just how many if they are many."""
    if len(nodes) > MOST_NAMED:
        return f"{len(nodes):,} {problem.node_word}s"
    return in_words([problem.name(node) for node in problem.network.labels(nodes)])
