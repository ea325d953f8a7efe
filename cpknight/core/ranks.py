"""Exact sampling by unranking: number the solutions, draw a number, and work out whose it is.

Counts are arrays of 64-bit integers while they fit, and of Python's integers after that.
"""

from __future__ import annotations

import random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import paced

Counts: TypeAlias = NDArray[Any]


def random_ranks_below(total: int, number: int, rng: random.Random) -> Counts:
    ranks = [rng.randrange(total) for _ in paced(range(number))]
    return np.array(ranks, dtype=np.int64 if total < 2**63 else object)


def firsts(counts: Counts) -> Counts:
    """The first rank of each item, when the items take that many ranks each, one after another."""
    return np.asarray(np.cumsum(counts) - counts)


def locate(counts: Counts, ranks: Counts) -> tuple[NDArray[np.intp], Counts]:
    """The item that holds each rank, and the rank within that item."""
    ends = np.cumsum(counts)
    ranks = ranks.astype(ends.dtype)
    items = np.searchsorted(ends, ranks, side="right")
    return items, ranks - (ends[items] - counts[items])
