"""The graph of a 2-factor's alternating walks, which by turns add an edge to it and drop one from it."""

from typing import Any

import numpy as np

from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.patching.cycles import VACANT


class Residual:
    """Each node has two states: number `v` is about to add an edge, and `size + v` is about to drop one.

    The arrays keep their shape as the factor changes: an arc that is out of use leads to a dead end.
    """

    def __init__(self, graph: Adjacency, mates: Ints) -> None:
        self._graph, self._mates = graph, mates
        size, arcs = len(graph), len(graph.heads)
        self.size, self._dead_end, self._root = size, 2 * size, 2 * size + 1
        drops = arcs + 2 * np.arange(1, size + 1)
        self._starts = np.concatenate([graph.starts, drops, drops[-1:], drops[-1:]], dtype=np.int32)
        self._heads = np.empty(arcs + 3 * size, dtype=np.int32)
        self._ones = np.broadcast_to(1.0, len(self._heads))
        self._drops = self._heads[arcs : arcs + 2 * size].reshape(size, 2)
        self._write(slice(size), slice(arcs))

    def refresh(self, nodes: Ints) -> None:
        """Follow a change in the mates of these nodes."""
        self._write(nodes, self._graph.arcs_from(nodes))

    def _write(self, nodes: Ints | slice, arcs: Ints | slice) -> None:
        mates, heads, degrees = self._mates[nodes], self._graph.heads[arcs], self._graph.degrees[nodes]
        in_cover = (heads == mates[:, 0].repeat(degrees)) | (heads == mates[:, 1].repeat(degrees))
        self._heads[arcs] = np.where(in_cover, self._dead_end, heads + self.size)
        self._drops[nodes] = np.where(mates == VACANT, self._dead_end, mates)

    def _matrix(self, sources: Ints) -> Any:
        from scipy.sparse import csr_array

        first = self._starts[-2]
        last = self._starts[-1] = first + len(sources)
        self._heads[first:last] = sources
        return csr_array((self._ones[:last], self._heads[:last], self._starts), shape=(self._root + 1,) * 2)

    def ranks(self, sources: Ints) -> tuple[Ints, Ints]:
        """How soon a search from `sources` reaches each node about to add, and about to drop; 0 for never."""
        from scipy.sparse.csgraph import breadth_first_order

        order = breadth_first_order(self._matrix(sources), self._root, return_predecessors=False)
        ranks = np.zeros(self._root + 1, dtype=np.int32)
        ranks[order] = np.arange(len(order), dtype=np.int32)
        return ranks[: self.size], ranks[self.size : self._dead_end]

    def reach(self, source: int) -> tuple[Bools, Bools]:
        adding, dropping = self.ranks(np.array([source]))
        return adding > 0, dropping > 0

    def levels(self) -> tuple[Ints, Ints]:
        """Numbers for both states of each node. No arc leads to a lower one, and cycles stay on one level."""
        states = Adjacency(self._starts[:-2], self._heads[: self._starts[-3]])
        # The arcs to the dead end must go: on parallel arcs, SciPy's search for strong parts never ends.
        count, parts = states.keeping(states.heads != self._dead_end).components(strong=True)
        levels = (count - parts).astype(np.int64)
        return levels[: self.size], levels[self.size : self._dead_end]
