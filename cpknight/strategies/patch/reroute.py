"""Join cycles that allow no exchange, by a longer swap: drop an edge, add one, drop one, ... and close."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Iterator

import numpy as np

from cpknight.boards.adjacency import Adjacency, Ints
from cpknight.problems import Options
from cpknight.strategies.patch.cycles import VACANT, Cover, Cycles, Edge, alternate

Swap = tuple[list[Edge], list[Edge]]
Tree = dict[int, tuple[int, int]]  # For each node about to add an edge: the two nodes before it.

MOST_NEIGHBOURS = 12
SWAPS_PER_SEARCH = 12
SEARCHES_PER_CYCLE = 4


class Rerouter:
    def __init__(self, graph: Adjacency, mates: Ints, options: Options) -> None:
        self._graph, self._cover, self._options = graph, Cover(mates), options
        self._starts, self._heads = graph.starts.data, graph.heads.data
        self._random = random.Random(options.seed)
        self.work = 0

    def round(self, cycles: Cycles, reach: int) -> None:
        """Make one swap at each cycle but the largest: one that joins cycles, or else one that does no harm.

        The survey goes stale as swaps are made. Only the largest cycle takes part in several, and if they
        happen to split it, its long pieces are easy to join again.
        """
        *smaller, largest = np.argsort(cycles.sizes, kind="stable").tolist()
        labels, changed = cycles.labels.data, set[int]()
        for cycle in smaller:
            self._options.check_time()
            if cycle in changed:
                continue
            harmless = None
            for dropped, added in self._swaps_at(cycles, cycle, reach):
                touched = {labels[u] for u, _ in dropped} - {largest}
                if touched.isdisjoint(changed) and self._is_surveyed(cycles, dropped):
                    change = cycles.change_in_count(dropped, added)
                    if change < 0 or (change == 0 and harmless is None):
                        harmless = dropped, added, touched
                    if change < 0:
                        break
            if harmless is not None:
                self._cover.swap(*harmless[:2])
                changed |= harmless[2]

    @staticmethod
    def _is_surveyed(cycles: Cycles, edges: list[Edge]) -> bool:
        return all(v in cycles.cover.of(u) for u, v in edges)

    def _swaps_at(self, cycles: Cycles, cycle: int, reach: int) -> Iterator[Swap]:
        crossings = cycles.arcs_between(self._graph, cycle)
        for _ in range(SEARCHES_PER_CYCLE if len(crossings) else 0):
            arc = crossings[self._random.randrange(len(crossings))]
            node, across = int(self._graph.tails[arc]), int(self._graph.heads[arc])
            if across in self._cover.of(node):
                continue
            walks = self._closed_walks(node, across, reach)
            for _, walk in zip(range(SWAPS_PER_SEARCH), walks, strict=False):
                added, dropped = alternate(walk)
                if self._cover.allows(dropped, added):
                    yield dropped, added

    def _closed_walks(self, node: int, across: int, reach: int) -> Iterator[list[int]]:
        """Alternating closed walks that begin by adding the edge from `node` to `across`.

        A tree grows from each end of that edge, and a walk is found wherever an edge would join the two.
        """
        cover, ends = self._cover, (across, node)
        trees: list[Tree] = [dict.fromkeys(cover.of(end), (end, VACANT)) for end in ends]
        queue = deque((side, adder) for side, tree in enumerate(trees) for adder in tree)
        for _ in range(reach):
            if not queue:
                return
            side, adder = queue.popleft()
            self.work += 1
            tree, opposite, mates = trees[side], trees[1 - side], cover.of(adder)
            for other in self._some_neighbours(adder):
                if other in mates or other in ends:
                    continue
                if other in opposite:
                    tips = (other, adder) if side else (adder, other)
                    yield [node, *_branch(trees[0], tips[0])[::-1], *_branch(trees[1], tips[1])]
                for onward in cover.of(other):
                    if onward not in tree:
                        tree[onward] = other, adder
                        queue.append((side, onward))

    def _some_neighbours(self, node: int) -> list[int]:
        neighbours = self._heads[self._starts[node] : self._starts[node + 1]]
        return self._random.sample(neighbours, min(len(neighbours), MOST_NEIGHBOURS))


def _branch(tree: Tree, node: int) -> list[int]:
    """The walk from `node` back to the tree's root."""
    branch: list[int] = []
    while node != VACANT:
        before, earlier = tree[node]
        branch += node, before
        node = earlier
    return branch
