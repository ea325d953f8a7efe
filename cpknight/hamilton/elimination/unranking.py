"""Number a graph's Hamiltonian cycles, and find the cycle with any given number, from the counting tables."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

from cpknight.core.ranks import Counts, locate
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.joiner import Joiner
from cpknight.hamilton.elimination.parts import Impossible, Part
from cpknight.hamilton.elimination.search import LARGEST_JOIN, Elimination, plan_or_refuse
from cpknight.hamilton.elimination.tables import TooWide, exact_ways, joined_rows
from cpknight.hamilton.patching.cycles import Edge

FORECAST_ERROR = 30  # A plan's cost may overstate its work by this factor.


class RankedCycles:
    """The cycles have the ranks from 0 to `total` - 1. `ways` gives the number of any parallel edges.

    Raises `TooWide` if the tables would not fit, or would take more than `most_work` pairs of rows.
    """

    def __init__(
        self, graph: Adjacency, ways: Mapping[Edge, int] | None = None, most_work: float = math.inf
    ) -> None:
        self._size, self.total = len(graph), 0
        try:
            elimination = Elimination(graph, Joiner(unranking=True, most_work=most_work), ways)
            plan = plan_or_refuse(elimination.plan())
            if plan.cost > FORECAST_ERROR * most_work:
                raise TooWide("the tables would take too long to fill")
            self._whole = elimination.follow(plan)
        except Impossible:
            return
        assert self._whole.table.ways is not None
        self.total = int(self._whole.table.ways[0])

    def edges(self, ranks: Counts) -> Ints:
        """For each rank, its cycle's edges: two nodes, and which of the parallel edges between them."""
        edges = np.empty((len(ranks), self._size, 3), dtype=np.int32)
        found = np.zeros(len(ranks), dtype=int)
        stack = [(self._whole, np.zeros(len(ranks), dtype=np.intp), ranks)]
        while stack:
            part, rows, ranks = stack.pop()
            if part.halves is not None:
                stack.extend(_split(part, rows, ranks))
            elif part.frontier:
                users = np.flatnonzero(part.table.degrees[rows, 0])
                edges[users, found[users], :2] = part.frontier
                edges[users, found[users], 2] = ranks[users]
                found[users] += 1
        return edges

    def cycles(self, ranks: Counts) -> Ints:
        """For each rank, a row of its cycle's nodes in order."""
        ends = self.edges(ranks)[:, :, :2].reshape(len(ranks), -1)
        samples = np.arange(len(ranks))
        # Sorting brings the two ends at a node together. An edge's other end is beside it in `ends`.
        mates = ends[samples[:, None], np.argsort(ends, axis=1) ^ 1].reshape(len(ranks), -1, 2)
        cycles = np.zeros((len(ranks), self._size), dtype=np.int32)
        cycles[:, 1] = mates[:, 0].min(axis=1)
        both_mates = mates.sum(axis=2)
        for step in range(2, self._size):
            cycles[:, step] = both_mates[samples, cycles[:, step - 1]] - cycles[:, step - 2]
        return cycles


def _split(part: Part, rows: Ints, ranks: Counts) -> Iterator[tuple[Part, Ints, Counts]]:
    """From ranks within a part's rows, a row and a rank in each half.

    The pairs of rows behind a table are far too many to keep, so the join is made again.
    """
    assert part.halves is not None
    assert part.keys is not None
    assert part.overlap is not None
    left, right = (half.table for half in part.halves)
    factors = exact_ways(left, right)
    assert factors is not None
    wanted, ranks = part.keys[rows], ranks.astype(np.result_type(*factors))
    half_rows = np.empty((2, len(rows)), dtype=np.intp)
    half_ranks = np.empty((2, len(rows)), dtype=ranks.dtype)
    waiting = np.arange(len(rows))
    for keys, lefts, rights, _ in joined_rows(left, right, part.overlap, LARGEST_JOIN):
        order = np.argsort(keys, kind="stable")
        keys, lefts, rights = keys[order], lefts[order], rights[order]
        ways = factors[0][lefts] * factors[1][rights]
        before = np.concatenate([[0], np.cumsum(ways)])
        first, last = (before[np.searchsorted(keys, wanted, side)] for side in ("left", "right"))
        is_here = ranks < last - first
        pairs, within = locate(ways, (first + ranks)[is_here])
        right_ways = factors[1][rights[pairs]]
        half_rows[:, waiting[is_here]] = lefts[pairs], rights[pairs]
        half_ranks[:, waiting[is_here]] = within // right_ways, within % right_ways
        waiting, wanted, ranks = waiting[~is_here], wanted[~is_here], (ranks - (last - first))[~is_here]
        if not len(waiting):
            break
    return zip(part.halves, half_rows, half_ranks, strict=True)
