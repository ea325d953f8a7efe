"""Random exchanges: a Markov chain on placements, under which all are equally likely.

An excursion lifts a random piece. Then, again and again, it picks a cell that at most one piece attacks, and
moves that piece there. When it picks a cell that none attacks, the lifted piece goes there, and it is over.

This is a simple random walk on the placements and those that lack one piece. Such a walk visits each in
proportion to its number of neighbours, which for a whole placement is always the number of pieces to lift.
"""

from __future__ import annotations

import math
import random
from functools import lru_cache

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Ints
from cpknight.queens.attacks import Attacks

STEPS = 8  # Times n log n, for n pieces.
LEAST_STEPS, LEAST_EXCURSIONS = 600, 24
MOST_CACHED_CELLS = 10_000
LONGEST_EXCURSION = 30  # In steps for each piece. One that goes on longer is undone, and so is its reverse.


class Shuffler:
    """Turns any placement into a random one. It handles only the pieces that are free to move."""

    def __init__(self, attacks: Attacks, rng: random.Random) -> None:
        self._rng = rng
        self._reach = lru_cache(MOST_CACHED_CELLS)(attacks.reach)
        self._free = attacks.free_cells(attacks.placed)
        self._excursions = 0
        self._pieces: list[int] = []
        # For each cell: how many pieces reach it, and the sum of their places in the list, which names a
        # lone one. A cell that is barred for good, or has a piece, counts as being reached by two.
        self._attackers = self._sums = np.zeros(0, dtype=np.int32)

    def shuffled(self, pieces: Ints) -> Ints:
        self._set_up(pieces.tolist())
        # To stop after so many steps would favour the placements that long excursions end in. So a trial
        # run settles how many excursions those steps come to.
        if len(pieces) and not self._excursions:
            steps = max(LEAST_STEPS, STEPS * len(pieces) * math.log(len(pieces)))
            while steps > 0 or self._excursions < LEAST_EXCURSIONS:
                steps -= self._excursion()
                self._excursions += 1
        for _ in range(self._excursions):
            self._excursion()
        return np.array(self._pieces, dtype=int)

    def _set_up(self, pieces: list[int]) -> None:
        self._pieces = pieces
        self._attackers = np.where(self._free, 0, 2).astype(np.int32)
        self._sums = np.zeros(len(self._free), dtype=np.int32)
        for piece in range(len(pieces)):
            self._change(piece, +1)

    def _change(self, piece: int, sign: int) -> None:
        cell = self._pieces[piece]
        reach = self._reach(cell)
        self._attackers[reach] += sign  # NumPy adds once to a cell that is listed twice.
        self._attackers[cell] += sign
        self._sums[reach] += sign * piece

    def _excursion(self) -> int:
        """Returns the number of steps taken."""
        before = self._pieces.copy()
        lifted = self._rng.randrange(len(before))
        self._change(lifted, -1)
        for step in range(1, LONGEST_EXCURSION * len(before)):
            check_time()
            cells = (self._attackers <= 1).nonzero()[0]
            cell = int(cells[self._rng.randrange(len(cells))])
            piece = int(self._sums[cell]) if self._attackers[cell] else lifted
            if piece != lifted:
                self._change(piece, -1)
            self._pieces[piece] = cell
            self._change(piece, +1)
            if piece == lifted:
                return step
        self._set_up(before)
        return step
