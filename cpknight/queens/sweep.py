"""Count and sample placements by filling one clique after another, for many partial placements at once.

A state is the set of cells that are still free, and the number of pieces still to place. Partial placements
with the same state have the same completions, so they merge, and the state counts its `ways`. The search is
breadth first while its layers fit in memory, and takes a larger layer a part at a time, depth first.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.outcomes import GaveUp
from cpknight.core.race import Steps
from cpknight.core.ranks import Counts, firsts, locate, random_ranks_below
from cpknight.graphs.adjacency import Ints
from cpknight.queens.cliques import NO_CELL, Cliques, Words

# Sizes and work are in words.
MEMORY = 16_000_000
BATCH = 200_000  # Few enough to stay in the cache and to watch the clock.
WORK_PER_BATCH = 10_000
WORK_PER_SECOND = 50_000_000
TRIAL_SHARE = 0.1  # After this share of its work, a search that has fallen far behind gives up.
WORDS_PER_STATE = 4  # Beside its set of cells.
WORTHWHILE_MERGE = 0.5  # Sorting a large layer pays if it leaves no more than this share of the states.

_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class OutOfWork(GaveUp):
    """The sweep needs more work than it was allowed."""


class History(NamedTuple):
    """How a layer's states arose. Each arrival is a state of the layer before, and a cell added to it."""

    before: History | None
    parents: Ints
    cells: Ints
    ways: Counts
    first_ranks: Counts  # Of each state, among the ranks that the arrivals take in turn.
    size: int  # With all that went before.


@dataclass
class Layer:
    """States in which the first `filled` cliques are settled. Those before `expanded` are done with."""

    filled: int
    free: Words
    needed: Ints
    ways: Counts
    history: History | None = None
    expanded: int = 0
    span: tuple[float, float] = (0, 1)  # The stretch of the whole search that its states lead to, roughly.

    @property
    def size(self) -> int:
        return self.free.size + WORDS_PER_STATE * len(self.needed)


class Sweep:
    """The ways to put `needed` pieces on the cliques. Its methods may raise `OutOfWork`."""

    def __init__(self, cliques: Cliques, needed: int, most_work: float = math.inf) -> None:
        self._cliques, self._needed = cliques, needed
        self._work, self._most_work = 0, most_work
        self._seldom_merging: set[int] = set()

    def count(self) -> Steps[int]:
        total = reported = 0
        for _, _, totals in self._endings(MEMORY):
            total += int(totals.sum())
            yield (self._work - reported) / WORK_PER_SECOND
            reported = self._work
        return total

    def is_possible(self) -> bool:
        return any(totals.any() for _, _, totals in self._endings(BATCH))

    def sample(self, number: int, rng: random.Random) -> list[list[int]]:
        """The cells of so many independent, uniform placements; or nothing, if there are none."""
        samples: dict[int, list[int]] = {}
        seen = 0
        # Reservoir sampling: a batch of placements takes over each sample by its share of all those so far.
        for layer, states, totals in self._endings(MEMORY, keep_history=True):
            if new := int(totals.sum()):
                seen += new
                ranks = random_ranks_below(seen, number, rng)
                slots = np.flatnonzero(ranks < new)
                endings, ranks = locate(totals, ranks[slots])
                samples.update(zip(slots.tolist(), self._unrank(layer, states[endings], ranks), strict=True))
        return [samples[slot] for slot in sorted(samples)]

    def _unrank(self, layer: Layer, states: Ints, ranks: Counts) -> list[list[int]]:
        lasts, ranks = ranks // layer.ways[states], ranks % layer.ways[states]
        single = self._cliques.single[-len(layer.free) :, 0]
        last_cells = [
            self._cliques.cells_in(layer.free[:, state] & single)[last] if layer.needed[state] else NO_CELL
            for state, last in paced(zip(states.tolist(), lasts.tolist(), strict=True))
        ]
        columns, history = [np.array(last_cells, dtype=int)], layer.history
        while history is not None:
            arrivals, ranks = locate(history.ways, history.first_ranks[states] + ranks)
            columns.append(history.cells[arrivals])
            states, history = history.parents[arrivals], history.before
        return [row[row != NO_CELL].tolist() for row in paced(np.column_stack(columns))]

    def _endings(self, memory: int, keep_history: bool = False) -> Iterator[tuple[Layer, Ints, Counts]]:
        """For each layer: its states that need one piece at most, and the placements that each leads to."""
        everything = self._cliques.everything
        if not 0 <= self._needed <= self._cliques.room(everything)[0]:
            return
        layer = Layer(0, everything, np.array([self._needed], dtype=np.int16), np.ones(1, dtype=np.int64))
        stack: list[Layer] = []
        while True:
            if layer.ways.dtype != object and layer.ways.sum(dtype=float) * everything.size > 2**55:
                layer.ways = layer.ways.astype(object)
            states = np.flatnonzero(layer.needed <= 1)
            lasts = layer.free[:, states] & self._cliques.single[-len(layer.free) :]
            choices = np.where(layer.needed[states], np.bitwise_count(lasts).sum(axis=0, dtype=int), 1)
            yield layer, states, layer.ways[states] * choices
            if len(states) < len(layer.needed):
                stack.append(layer)
            if not stack:
                return
            held = sum(layer.size for layer in stack) + (stack[-1].history.size if stack[-1].history else 0)
            layer = self._next_layer(stack[-1], (memory - held) // 4, keep_history)
            if stack[-1].expanded >= len(stack[-1].needed):
                stack.pop()

    def _next_layer(self, layer: Layer, room: int, keep_history: bool) -> Layer:
        """What follows from the layer's next states: from as many of them as there is room for."""
        merging = layer.filled not in self._seldom_merging
        first = layer.expanded
        batches = [self._expand(layer)]
        while merging and layer.expanded < len(layer.needed):
            room -= batches[-1][0].size + WORDS_PER_STATE * len(batches[-1][1])
            if room <= 0:
                break
            batches.append(self._expand(layer))
        free, needed, parents, cells = (
            np.concatenate(arrays, axis=-1) for arrays in zip(*batches, strict=True)
        )
        starts = None
        if merging and len(needed):
            order, starts = _equal_runs(free, needed)
            if free.size > BATCH // 10 and len(starts) > WORTHWHILE_MERGE * len(order):
                self._seldom_merging.add(layer.filled)
            free, needed = free.take(order[starts], axis=1), needed[order[starts]]
            parents, cells = parents[order], cells[order]
        ways = layer.ways[parents]
        merged = Layer(
            layer.filled + 1, free, needed, ways if starts is None else np.add.reduceat(ways, starts)
        )
        begin, end = np.interp([first, layer.expanded], [0, len(layer.needed)], layer.span)
        merged.span = begin, end
        if keep_history:
            size = WORDS_PER_STATE * len(ways) + (layer.history.size if layer.history else 0)
            merged.history = History(layer.history, parents, cells, ways, firsts(merged.ways), size)
        return merged

    def _expand(self, layer: Layer) -> tuple[Words, Ints, Ints, Ints]:
        """Make each choice for the next clique in a batch of states, and keep what may still be completed."""
        check_time()
        choices = self._cliques.choices(layer.filled)
        first = layer.expanded
        layer.expanded += 1 + 4 * BATCH // (choices.spares.size + len(choices.cells))
        batch = slice(first, layer.expanded)
        free, needed = layer.free[-len(choices.spares) :, batch], layer.needed[batch]
        enough = needed >= np.maximum(choices.pieces, 2)[:, None]
        takers = [np.flatnonzero((free[0] & bit != 0) & enough[row]) for row, bit in enumerate(choices.bits)]
        takers.append(np.flatnonzero(enough[-1] & (needed < len(self._cliques) - layer.filled)))
        parents, made = np.concatenate(takers), [len(states) for states in takers]
        free = free.take(parents, axis=1)
        free &= choices.spares.repeat(made, axis=1)
        needed = needed.take(parents) - choices.pieces.repeat(made)
        self._work += free.size + WORK_PER_BATCH
        if self._work > self._most_work * min(1, max(TRIAL_SHARE, 3 * layer.span[1])):
            raise OutOfWork
        kept = np.flatnonzero(self._cliques.room(free) >= needed)
        return free.take(kept, axis=1), needed[kept], parents[kept] + first, choices.cells.repeat(made)[kept]


def _equal_runs(free: Words, needed: Ints) -> tuple[Ints, Ints]:
    """An order that brings equal states together, and where each run of them starts in it."""
    hashes = needed.astype(np.uint64)
    for words in free:
        hashes = (hashes ^ hashes >> np.uint64(29)) * _HASH_FACTOR + words
    order = np.argsort(hashes)
    free, needed = free.take(order, axis=1), needed[order]
    differs = (free[:, 1:] != free[:, :-1]).any(axis=0) | (needed[1:] != needed[:-1])
    return order, np.flatnonzero(np.append(True, differs))
