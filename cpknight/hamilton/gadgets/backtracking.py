"""Backtracking in a fixed order, which goes down the search tree with thousands of branches abreast.

It learns nothing from a conflict, but gets through them many times faster than a SAT solver. That wins where
learned clauses are too long to be of use again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.outcomes import Refuted
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.hamilton.gadgets.equations import FALSE, TRUE, Choice, Equations
from cpknight.hamilton.gadgets.propagation import WORD, Propagator, Words, packed, unpacked

BLOCK = 4_096  # Lanes that are propagated at once: few enough to stay in the cache.
BATCH = 8 * BLOCK  # Lanes that go down the tree together: enough to fill a block after most have died.
MOST_BITS = 2**31  # In the batches on one path down the tree.
SAMPLE = 512
WORK_PER_LANE_AND_ROW = 1.5e-9

_SETTLE: Choice = (TRUE,)  # Never skipped. It propagates again, which checks all the choices before it.


class Batch(NamedTuple):
    """Partial assignments. Only the `kept` literals are stored, as propagation can work out the others."""

    kept: Ints
    possible: Words
    alive: Bools

    def of(self, choice: Choice) -> Bools:
        """For each of these kept literals, the living lanes in which it is possible."""
        return unpacked(self.possible[self.kept.searchsorted(choice)]) & self.alive


class Level(NamedTuple):
    """A choice to branch on, the literals that are kept after it, and the most lanes in a batch."""

    choice: Choice
    kept: Ints
    size: int


class Branches(NamedTuple):
    """Branches yet to be tried at one depth: each is a lane of the `parents`, and a row of the choice."""

    depth: int
    parents: Batch
    lanes: Ints
    rows: Ints

    def only(self, some: slice | Ints) -> Branches:
        return self._replace(lanes=self.lanes[some], rows=self.rows[some])


class Backtracking:
    """Branches on the gadgets, in the order that it is given, and then on the wires: parts of two rows."""

    def __init__(self, equations: Equations) -> None:
        self._literals = equations.literals
        self._propagator = Propagator(equations)
        gadgets = [choice for choice in equations.choices if len(choice) > 2]
        self._gadget_rows = np.unique(np.concatenate([_SETTLE, *gadgets]))
        wires = [choice for choice in dict.fromkeys(equations.choices) if len(choice) == 2]
        all_rows = np.unique(np.concatenate([_SETTLE, *equations.choices]))
        self._last_levels = _levels([_SETTLE, *wires, _SETTLE], all_rows)

    def forecast(self, order: Sequence[Choice], most: float, rng: np.random.Generator) -> Steps[float]:
        """The work of a whole search, or some figure above `most`. Knuth's estimate, with many probes."""
        levels = _levels(order, self._gadget_rows) + self._last_levels
        branches, weight, work = _next_branches(levels, 0, self._root()), 1.0, 0.0
        while branches is not None and (count := len(branches.lanes)) and work <= most:
            level = levels[branches.depth]
            work += weight * count * self._work(BLOCK, level.kept) / BLOCK
            weight *= max(1, count / SAMPLE)
            batch = yield from self._children(level, branches.only(np.sort(rng.permutation(count)[:SAMPLE])))
            branches = _next_branches(levels, branches.depth + 1, batch)
        return work

    def search(
        self, order: Sequence[Choice], accept: Callable[[Bools], Steps[bool]]
    ) -> Steps[Bools | Refuted]:
        """A solution that passes `accept`, as which of the rows' literals hold."""
        levels = _levels(order, self._gadget_rows) + self._last_levels
        stack = [_next_branches(levels, 0, self._root())]
        while stack:
            if (branches := stack.pop()) is None or not len(branches.lanes):
                continue
            level = levels[branches.depth]
            if len(branches.lanes) > level.size:
                stack.append(branches.only(slice(level.size, None)))
            batch = yield from self._children(level, branches.only(slice(level.size)))
            if branches.depth + 1 < len(levels):
                stack.append(_next_branches(levels, branches.depth + 1, batch))
            elif (solution := (yield from self._first_accepted(batch, accept))) is not None:
                return solution
        return Refuted()

    def _root(self) -> Batch:
        everything = ~np.zeros((len(self._gadget_rows), 1), dtype=np.uint64)
        return Batch(self._gadget_rows, everything, np.arange(WORD) == 0)

    def _work(self, lanes: int, kept: Ints) -> float:
        return self._propagator.work(lanes // WORD) + lanes * len(kept) * WORK_PER_LANE_AND_ROW

    def _children(self, level: Level, branches: Branches) -> Steps[Batch]:
        """A new lane for each branch."""
        parents, count = branches.parents, len(branches.lanes)
        lanes, rows = (np.pad(array, (0, -count % WORD), "edge") for array in (branches.lanes, branches.rows))
        blocks, alive = [], []
        for first in range(0, count, BLOCK):
            block = slice(first, first + BLOCK)
            possible = ~np.zeros((self._literals, len(lanes[block]) // WORD), dtype=np.uint64)
            possible[FALSE] = 0
            possible[parents.kept] = _gathered(parents.possible, lanes[block])
            for row, literal in enumerate(level.choice):
                possible[literal] &= packed(rows[block] == row)
            alive.append(self._propagator.propagate(possible))
            blocks.append(possible[level.kept])
            yield self._work(len(lanes[block]), parents.kept)
        is_real = np.arange(len(lanes)) < count
        return Batch(level.kept, np.hstack(blocks), unpacked(np.hstack(alive)) & is_real)

    def _first_accepted(self, batch: Batch, accept: Callable[[Bools], Steps[bool]]) -> Steps[Bools | None]:
        holds = np.zeros(self._literals, dtype=bool)
        for lane in np.flatnonzero(batch.alive).tolist():
            holds[batch.kept] = unpacked(batch.possible[:, [lane // WORD]])[:, lane % WORD]
            if (yield from accept(holds)):
                return holds
        return None


def _levels(choices: Sequence[Choice], kept: Ints) -> list[Level]:
    size = int(np.clip(MOST_BITS // (len(kept) * len(choices) + 1), WORD, BATCH))
    return [Level(choice, kept, size) for choice in choices]


def _next_branches(levels: list[Level], first: int, batch: Batch) -> Branches | None:
    """From this depth on, skips the choices that every lane has made. None if no lane or level is left."""
    for depth in paced(range(first, len(levels) if batch.alive.any() else 0)):
        options = batch.of(choice := levels[depth].choice)
        if choice is _SETTLE or (options.sum(axis=0) != batch.alive).any():
            return Branches(depth, batch, *np.nonzero(options.T))
    return None


def _gathered(words: Words, lanes: Ints) -> Words:
    """These lanes, which are in order, side by side."""
    first, last = lanes[0] // WORD, lanes[-1] // WORD
    return packed(unpacked(words[:, first : last + 1]).take(lanes - first * WORD, axis=1))
