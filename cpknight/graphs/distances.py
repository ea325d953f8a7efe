"""Weighted graphs in which nearly every pair of nodes is a move, held in arrays: points, or a matrix."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_EDGES, MAX_NODES, check_limit
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.metrics import Floats
from cpknight.graphs.network import Network, Node

if TYPE_CHECKING:
    import networkx as nx

# Sums of weights must stay finite as floats.
MAX_WEIGHT = 1e300
MAX_EXACT_WHOLE = 2**53

_ENTRIES_AT_ONCE = 100_000


class Distances(Network):
    """The nodes, and the distance from each to each, which is infinite where there is no move.

    It answers `len`, `in`, iteration, `is_directed()`, `has_edge()` and `.graph` as a networkx graph does,
    so code that needs no more than those takes either.
    """

    is_whole: bool
    is_on_the_globe = False  # Whether they are kilometres, between latitudes and longitudes.
    removed: Ints | None = None  # Each arc as its tail times the size, plus its head.

    def __init__(self, size: int, labels: Iterable[Node] | None) -> None:
        if size == 0:
            raise InputError("there are no nodes")
        check_limit(size, MAX_NODES, "nodes", "the graph")
        self.nodes = tuple(range(size) if labels is None else labels)
        self.graph: dict[str, Any] = {}  # What a file says besides: "name", "cheapest", "required".
        self._numbers = _numbered(self.nodes, size)

    def between(self, tails: ArrayLike, heads: ArrayLike) -> Floats:
        """The distances between numbered nodes, in arrays that broadcast. No node has a move to itself."""
        tails, heads = np.asarray(tails, dtype=np.int64), np.asarray(heads, dtype=np.int64)
        distances = self._between(tails, heads)
        if self.removed is None:
            return distances
        return np.where(np.isin(tails * len(self) + heads, self.removed), np.inf, distances)

    @abstractmethod
    def _between(self, tails: Ints, heads: Ints) -> Floats: ...

    def without(self, edges: Ints) -> Self:
        """A view for searches, in which these pairs of numbered nodes are no moves."""
        view, arcs = copy.copy(self), edges if self.directed else np.vstack([edges, edges[:, ::-1]])
        view.removed = arcs[:, 0].astype(np.int64) * len(self) + arcs[:, 1]
        return view

    def nearest(self, tails: Ints, heads: Ints, count: int) -> Ints:
        """The `count` shortest moves from each of `tails` to any of `heads`, as rows of two nodes."""
        count, found = min(count, len(heads)), []
        for block in blocks(tails, len(heads)):
            # Each row begins at another column, or else ties would all go to the same few heads.
            turned = heads[(block[:, None] + np.arange(len(heads))) % len(heads)]
            closest = np.argpartition(self.between(block[:, None], turned), count - 1)[:, :count]
            found.append(pairs(block, np.take_along_axis(turned, closest, axis=1)))
        moves = np.concatenate(found)
        return np.asarray(moves[np.isfinite(self.between(*moves.T))])

    def within(self, leaving: Floats, entering: Floats) -> Iterator[Ints]:
        """In batches, each edge (u, v) no longer than `leaving[u] + entering[v]`, once.

        The two allowances must be the same unless the graph is directed.
        """
        nodes = np.arange(len(self))
        for block in blocks(nodes, len(self)):
            distances = self.between(block[:, None], nodes)
            is_short = np.isfinite(distances) & (distances <= leaving[block, None] + entering)
            edges = np.argwhere(is_short if self.directed else is_short & (block[:, None] < nodes))
            yield edges + np.array([block[0], 0])

    @abstractmethod
    def _content(self) -> Hashable: ...

    @property
    @abstractmethod
    def move_count(self) -> int:
        """An undirected edge is a move each way."""

    def weights(self, tails: ArrayLike, heads: ArrayLike) -> list[float]:
        """The distances of moves that exist, as Python's numbers: ints if all distances are whole."""
        distances = self.between(tails, heads)
        return list((distances.astype(np.int64) if self.is_whole else distances).tolist())

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __contains__(self, node: Any) -> bool:
        try:
            return node in self._numbers
        except TypeError:
            return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distances):
            return NotImplemented
        return (self.nodes, self._content()) == (other.nodes, other._content())

    def __hash__(self) -> int:
        return hash((self.nodes, self._content()))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "adjacency"}

    def is_directed(self) -> bool:
        return self.directed

    def has_edge(self, u: Node, v: Node) -> bool:
        return u in self and v in self and bool(np.isfinite(self.between(self.index(u), self.index(v))))

    def indices(self, nodes: Sequence[Any]) -> Ints:
        try:
            return np.array(list(map(self._numbers.__getitem__, nodes)), dtype=np.int64)
        except (KeyError, TypeError):
            stranger = next(node for node in nodes if node not in self)
            raise InputError(f"{quote(stranger)} is not a node of this graph") from None

    def labels(self, indices: Sequence[int] | Ints) -> list[Any]:
        return [self.nodes[index] for index in np.asarray(indices, dtype=np.int64).tolist()]

    @property
    def positions(self) -> Floats | None:
        return None

    @property
    def edge_count(self) -> int:
        return self.move_count // (1 if self.directed else 2)

    @cached_property
    def adjacency(self) -> Adjacency:  # type: ignore[override]
        """Every move. This takes memory for each pair, so the methods for cheapest tours do without it."""
        self._check_size()
        rows = [self._heads_from(node) for node in paced(range(len(self)))]
        return Adjacency(np.cumsum([0, *map(len, rows)], dtype=np.int32), np.concatenate(rows))

    def to_networkx(self, weight: str = "weight") -> nx.Graph:
        """The same graph, with the distances as each edge's attribute `weight`."""
        import networkx as nx

        self._check_size()
        graph = nx.DiGraph(**self.graph) if self.directed else nx.Graph(**self.graph)
        graph.add_nodes_from(self.nodes)
        graph.add_weighted_edges_from(paced(self.edges()), weight)
        return graph

    def edges(self) -> Iterator[tuple[Node, Node, float]]:
        """Each edge once, with its weight."""
        for tail, label in enumerate(self.nodes):
            heads = self._heads_from(tail)
            heads = heads if self.directed else heads[heads > tail]
            for head, weight in zip(self.labels(heads), self.weights(tail, heads), strict=True):
                yield label, head, weight

    def _heads_from(self, tail: int) -> Ints:
        return np.flatnonzero(np.isfinite(self.between(tail, np.arange(len(self))))).astype(np.int32)

    def _check_size(self) -> None:
        check_limit(self.edge_count, MAX_EDGES, "edges", f"the complete graph on {len(self):,} nodes")


def blocks(nodes: Ints, width: int) -> Iterator[Ints]:
    """A few of `nodes` at a time, so that a row of `width` entries for each takes little memory."""
    step = max(1, _ENTRIES_AT_ONCE // width)
    for first in range(0, len(nodes), step):
        check_time()
        yield nodes[first : first + step]


def pairs(tails: Ints, heads: Ints) -> Ints:
    """From a row of heads for each tail."""
    return np.column_stack([tails.repeat(heads.shape[1]), heads.ravel()])


def _numbered(labels: tuple[Node, ...], size: int) -> dict[Node, int]:
    if len(labels) != size:
        raise InputError(f"{plural(len(labels), 'name')} cannot label {plural(size, 'node')}")
    numbers = {label: number for number, label in enumerate(labels)}
    if None in numbers:
        raise InputError("None cannot be the name of a node")
    if len(numbers) < size:
        raise InputError(f"two nodes have the name {quote(Counter(labels).most_common(1)[0][0])}")
    return numbers
