"""The free cells as bits, grouped into cliques: sets of cells, such as a row, that hold one piece at most."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.queens.attacks import Attacks

Words: TypeAlias = NDArray[np.uint64]

WORD = 64
NO_CELL = -1


class Choices(NamedTuple):
    """What can be done with one clique: put a piece on one of its cells or, last of all, on none."""

    cells: Ints
    bits: Words  # Of the cells, in the first word that is left.
    spares: Words  # A column for each choice: the bits that it leaves set, from the clique's word on.
    pieces: Ints  # How many each choice places.


class Cliques:
    """A set of cells is a column of words. A clique lies within one word, and a spare bit follows it.

    With `orbits`, which lists for each cell those that a symmetry takes it to, a piece on the first cell of
    an orbit stands for one on each of its cells.
    """

    def __init__(self, attacks: Attacks, free: Bools, needed: int, orbits: Ints | None = None) -> None:
        self._attacks = attacks
        self._orbits = np.arange(attacks.size)[:, None] if orbits is None else orbits
        self._cliques = _clique_cover(attacks, free, needed)
        self._bits = np.full(attacks.size, NO_CELL)
        spare_bits, bit = [], 0
        for clique in self._cliques:
            if bit % WORD + len(clique) >= WORD:
                bit += -bit % WORD
            self._bits[clique] = bit + np.arange(len(clique))
            spare_bits.append(bit + len(clique))
            bit += len(clique) + 1
        self._words = bit // WORD + 1
        self._spare_bits = self._with_bits(np.array(spare_bits, dtype=int))
        self._choices: dict[int, Choices] = {}
        cells = np.flatnonzero(free)
        self._cell_at = np.full(self._words * WORD, NO_CELL)
        self._cell_at[self._bits[cells]] = cells
        self.everything = self._set_of(cells)
        self.single = self._set_of(cells[(self._orbits[cells] == cells[:, None]).all(axis=1)])

    def __len__(self) -> int:
        return len(self._cliques)

    def room(self, sets: Words) -> Ints:
        """How many cliques each set meets, and so the most pieces that it could hold."""
        # Adding a clique's bits to a set carries into the spare bit just if the set has one of them.
        carries = sets + self.everything[-len(sets) :]
        carries &= self._spare_bits[-len(sets) :]
        return np.asarray(np.bitwise_count(carries).sum(axis=0, dtype=np.int16))

    def cells_in(self, words: Words) -> Ints:
        """The cells of one set, which may lack its first words."""
        bits = np.unpackbits(words.astype("<u8").view(np.uint8), bitorder="little")
        return np.asarray(self._cell_at[-len(bits) :][bits == 1])

    def choices(self, number: int) -> Choices:
        if number not in self._choices:
            self._choices[number] = self._list_choices(self._cliques[number])
        return self._choices[number]

    def _list_choices(self, clique: Ints) -> Choices:
        word = int(self._bits[clique[0]]) // WORD
        cells = clique[self._bits[self._orbits[clique]].min(axis=1) == self._bits[clique]]
        orbits = [set(orbit) for orbit in self._orbits[cells].tolist()]
        taken = [np.concatenate([self._attacks.reach(cell) for cell in orbit]) for orbit in orbits]
        return Choices(
            np.append(cells, NO_CELL),
            np.uint64(1) << (self._bits[cells] % WORD).astype(np.uint64),
            ~np.hstack([self._set_of(cells) for cells in [*taken, clique]])[word:],
            np.array([*map(len, orbits), 0], dtype=np.int16),
        )

    def _set_of(self, cells: Ints) -> Words:
        bits = self._bits[cells]
        return self._with_bits(bits[bits != NO_CELL])

    def _with_bits(self, bits: Ints) -> Words:
        flags = np.zeros(self._words * WORD, dtype=bool)
        flags[bits] = True
        return np.packbits(flags, bitorder="little").view("<u8").astype(np.uint64)[:, None]


def _clique_cover(attacks: Attacks, free: Bools, needed: int) -> list[Ints]:
    """Few cliques that share out the free cells, in the order in which to fill them."""
    lines = attacks.cells_on
    useful = np.unique(attacks.lines_through.heads[attacks.lines_through.arcs_from(np.flatnonzero(free))])
    lengths = lines.degrees[useful]
    spans = lines.heads[lines.starts[useful + 1] - 1] - lines.heads[lines.starts[useful]]
    strides = spans / np.maximum(lengths - 1, 1)
    by_rows, longest_first = (
        useful[np.argsort(strides, kind="stable")],
        useful[np.lexsort((strides, -lengths))],
    )
    cliques = min((_cover_by(order.tolist(), attacks, free) for order in (by_rows, longest_first)), key=len)
    turns = _narrow_order(attacks) if lines.degrees.max(initial=0) <= 2 else np.arange(attacks.size)
    cliques.sort(key=lambda clique: turns[clique].min())
    if len(cliques) == needed:  # Each needs a piece, so those with the fewest choices fail soonest.
        cliques.sort(key=len)
    return cliques


def _cover_by(lines: Iterable[int], attacks: Attacks, free: Bools) -> list[Ints]:
    left, cliques = free.copy(), []
    for line in paced(map(attacks.line, lines)):
        cells = line[left[line]]
        left[cells] = False
        cliques += [cells[first : first + WORD - 1] for first in range(0, len(cells), WORD - 1)]
    return [*cliques, *np.flatnonzero(left)[:, None]]


def _narrow_order(attacks: Attacks) -> Ints:
    """Each cell's turn in an order that keeps attackers close together, and so the frontier narrow."""
    pairs = attacks.cells_on.heads[attacks.cells_on.starts[:-1, None] + np.arange(2)]
    orders = [np.arange(attacks.size)]
    if len(pairs):
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        graph = Adjacency.from_edges(attacks.size, pairs)
        orders.append(np.argsort(reverse_cuthill_mckee(graph.matrix(), symmetric_mode=True)))
    return min(orders, key=lambda turns: np.abs(np.diff(turns[pairs])).max(initial=0))
