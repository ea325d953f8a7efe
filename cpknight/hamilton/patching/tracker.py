"""Where each node is on its cycle, kept true through exchanges without going round the long cycles."""

from __future__ import annotations

from bisect import bisect, insort
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.patching.cycles import Cycles, DisjointSets, Edge, TwoFactor

# Tracing a stretch costs about as much as labelling this many nodes.
NODES_PER_STRETCH = 20


class Stretch(NamedTuple):
    """A run of the order in `Cycles` that is still a run of one cycle, which it enters `offset` steps in."""

    cycle: int
    offset: int
    entry: int
    exit: int


class Tracker:
    """An exchange cuts the cycles into stretches and links those anew. Only the links are traced."""

    def __init__(self, factor: TwoFactor) -> None:
        self._factor = factor
        self._relabel()

    def _relabel(self) -> None:
        survey = Cycles(self._factor.mates)
        self._order, self._positions = survey.order, survey.positions.data
        self._cuts: list[int] = [*survey.firsts.tolist(), len(survey.order)]
        self.sizes: dict[int, int] = dict(enumerate(survey.sizes.tolist()))
        self._stretches_of = {
            cycle: [Stretch(cycle, 0, self._cuts[cycle], self._cuts[cycle + 1] - 1)] for cycle in self.sizes
        }
        self._stretch_at = {stretch.entry: stretch for (stretch,) in self._stretches_of.values()}
        self._names = count(survey.count)
        self._traced = 0

    def locate(self, node: int) -> tuple[int, int]:
        """The node's cycle, and how many steps along it the node is."""
        position = self._positions[node]
        stretch = self._stretch_at[self._cuts[bisect(self._cuts, position) - 1]]
        return stretch.cycle, stretch.offset + abs(position - stretch.entry)

    def members(self, cycle: int) -> Ints:
        runs = (sorted((stretch.entry, stretch.exit)) for stretch in self._stretches_of[cycle])
        return np.concatenate([self._order[first : last + 1] for first, last in runs])

    def foresee(self, dropped: Sequence[Edge], added: Sequence[Edge]) -> tuple[int, int]:
        """How many more cycles there would be after an exchange, and the size of the shortest it makes."""
        cuts: dict[int, list[tuple[int, int, int]]] = {}
        for u, v in dropped:
            (cycle, here), (_, there) = self.locate(u), self.locate(v)
            is_forwards = (there - here) % self.sizes[cycle] == 1
            cuts.setdefault(cycle, []).append((here, u, v) if is_forwards else (there, v, u))
        parts, lengths = DisjointSets(), {}
        for u, v in added:
            parts.join(u, v)
        for cycle, its_cuts in cuts.items():
            its_cuts.sort()
            for (earlier, _, first), (step, last, _) in zip(its_cuts[-1:] + its_cuts, its_cuts, strict=False):
                parts.join(first, last)
                lengths[last] = (step - earlier - 1) % self.sizes[cycle] + 1
        sizes = Counter[int]()
        for last, length in lengths.items():
            sizes[parts.find(last)] += length
        return len(sizes) - len(cuts), min(sizes.values())

    def exchange(self, dropped: Sequence[Edge], added: Sequence[Edge]) -> None:
        for cycle in {self.locate(u)[0] for u, _ in dropped}:
            del self.sizes[cycle]
            self._traced += len(self._stretches_of.pop(cycle))
        self._factor.exchange(dropped, added)
        if self._traced * NODES_PER_STRETCH > len(self._order) + 10_000:
            return self._relabel()
        for edge in dropped:
            before, after = sorted(self._positions[node] for node in edge)
            if after == before + 1 and self._cuts[bisect(self._cuts, after) - 1] != after:
                insort(self._cuts, after)
        traced: set[int] = set()
        for u, v in added:
            if self._positions[v] not in traced:
                traced.update(end for stretch in self._trace(u, v) for end in (stretch.entry, stretch.exit))
        return None

    def _trace(self, previous: int, origin: int) -> list[Stretch]:
        """Go round the cycle that leads from `previous` into a stretch at `origin`, and give it a name."""
        cycle, size, node, order = next(self._names), 0, origin, self._order.data
        stretches: list[Stretch] = []
        while node != origin or not stretches:
            entry = self._positions[node]
            following = bisect(self._cuts, entry)
            first, last = self._cuts[following - 1], self._cuts[following] - 1
            stretch = self._stretch_at[first] = Stretch(cycle, size, entry, first + last - entry)
            stretches.append(stretch)
            size += last - first + 1
            if first != last:
                previous = order[last - 1 if entry == first else first + 1]
            previous, node = order[stretch.exit], sum(self._factor.of(order[stretch.exit])) - previous
        self.sizes[cycle], self._stretches_of[cycle] = size, stretches
        return stretches
