"""Join cycles that allow no 2-exchange, by a longer exchange along an alternating cycle."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.patching.cycles import VACANT, Tree, TwoFactor, alternate, walk_back
from cpknight.hamilton.patching.tracker import Tracker

MOST_NEIGHBOURS = 12
# An exchange that leaves as many cycles is still progress if the shortest grows this many times over.
GOOD_GROWTH = 2
NODES_PER_EXCHANGE = 8


class Rerouter:
    def __init__(self, graph: Adjacency, mates: Ints, seed: int) -> None:
        self.graph, self._factor = graph, TwoFactor(mates)
        self.cycles = Tracker(self._factor)
        self._random = random.Random(seed)
        self._inside = np.zeros(len(graph), dtype=bool)

    def crossings(self) -> Ints:
        """The arcs that lead from the shortest cycle to another."""
        sizes = self.cycles.sizes
        members = self.cycles.members(min(sizes, key=sizes.__getitem__))
        arcs = self.graph.arcs_from(members)
        self._inside[members] = True
        crossings: Ints = arcs[~self._inside[self.graph.heads[arcs]]]
        self._inside[members] = False
        return crossings

    def reroute(self, reach: int) -> None:
        """Search `reach` nodes around the shortest cycle for an exchange that joins it to another.

        Failing that, make one that does no harm, so that the next search finds things changed.
        """
        if not len(crossings := self.crossings()):
            return
        arc = crossings[self._random.randrange(len(crossings))]
        node, across = int(self.graph.tails[arc]), int(self.graph.heads[arc])
        good_size = GOOD_GROWTH * self.cycles.sizes[self.cycles.locate(node)[0]]
        best, best_score = None, (0, 0)
        for walk in islice(self._closed_walks(node, across, reach), reach // NODES_PER_EXCHANGE):
            check_time()
            added, dropped = alternate(walk)
            if self._factor.allows(dropped, added):
                change, shortest = self.cycles.foresee(dropped, added)
                if (change, -shortest) < best_score:
                    best, best_score = (dropped, added), (change, -shortest)
                if best_score <= (0, -good_size):
                    break
        if best is not None:
            self.cycles.exchange(*best)

    def _closed_walks(self, node: int, across: int, reach: int) -> Iterator[list[int]]:
        """Alternating closed walks that begin by adding the edge from `node` to `across`.

        A tree grows from each end of that edge, and a walk is found wherever an edge would join the two.
        """
        factor, ends = self._factor, (across, node)
        trees: list[Tree] = [dict.fromkeys(factor.of(end), (end, VACANT)) for end in ends]
        queue = deque((side, adder) for side, tree in enumerate(trees) for adder in tree)
        for _ in paced(range(reach)):
            if not queue:
                return
            side, adder = queue.popleft()
            tree, opposite, mates = trees[side], trees[1 - side], factor.of(adder)
            for other in self._some_neighbours(adder):
                if other in mates or other in ends:
                    continue
                if other in opposite:
                    tips = (other, adder) if side else (adder, other)
                    yield [node, *walk_back(trees[0], tips[0])[::-1], *walk_back(trees[1], tips[1])]
                for onward in factor.of(other):
                    if onward not in tree:
                        tree[onward] = other, adder
                        queue.append((side, onward))

    def _some_neighbours(self, node: int) -> list[int]:
        starts = self.graph.starts.data
        neighbours = self.graph.heads.data[starts[node] : starts[node + 1]]
        if len(neighbours) > MOST_NEIGHBOURS:
            return self._random.sample(neighbours, MOST_NEIGHBOURS)
        first = int(self._random.random() * len(neighbours))
        return [*neighbours[first:], *neighbours[:first]]
