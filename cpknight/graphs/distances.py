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
from cpknight.graphs.metrics import EVERYDAY_METRICS, METRICS, Floats
from cpknight.graphs.network import Network, Node

if TYPE_CHECKING:
    import networkx as nx

# Sums of weights must stay finite as floats.
MAX_WEIGHT = 1e300
# Up to here, a float holds every whole distance between two points exactly.
MAX_COORDINATE = 1e15
MAX_EXACT_WHOLE = 2**53

_ENTRIES_AT_ONCE = 100_000
_FIRST_NEIGHBOURS = 12


class Distances(Network):
    """The nodes, and the distance from each to each, which is infinite where there is no move.

    It answers `len`, `in`, iteration, `is_directed()`, `has_edge()` and `.graph` as a networkx graph does,
    so code that needs no more than those takes either.
    """

    is_whole: bool
    is_saved_as_graph = True  # As its edges, that is, and not as its points and metric.
    _removed: Ints | None = None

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
        if self._removed is None:
            return distances
        return np.where(np.isin(tails * len(self) + heads, self._removed), np.inf, distances)

    @abstractmethod
    def _between(self, tails: Ints, heads: Ints) -> Floats: ...

    def without(self, edges: Ints) -> Self:
        """A view for searches, in which these pairs of numbered nodes are no moves."""
        view, arcs = copy.copy(self), edges if self.directed else np.vstack([edges, edges[:, ::-1]])
        view._removed = arcs[:, 0].astype(np.int64) * len(self) + arcs[:, 1]
        return view

    def nearest(self, tails: Ints, heads: Ints, count: int) -> Ints:
        """The `count` shortest moves from each of `tails` to any of `heads`, as rows of two nodes."""
        count, found = min(count, len(heads)), []
        for block in _blocks(tails, len(heads)):
            # Each row begins at another column, or else ties would all go to the same few heads.
            turned = heads[(block[:, None] + np.arange(len(heads))) % len(heads)]
            closest = np.argpartition(self.between(block[:, None], turned), count - 1)[:, :count]
            found.append(_pairs(block, np.take_along_axis(turned, closest, axis=1)))
        moves = np.concatenate(found)
        return np.asarray(moves[np.isfinite(self.between(*moves.T))])

    def within(self, leaving: Floats, entering: Floats) -> Iterator[Ints]:
        """In batches, each edge (u, v) no longer than `leaving[u] + entering[v]`, once.

        The two allowances must be the same unless the graph is directed.
        """
        nodes = np.arange(len(self))
        for block in _blocks(nodes, len(self)):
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


class Points(Distances):
    """A row of coordinates for each node. Nothing is stored for a pair of them.

    >>> Points([(0, 0), (3, 4)], labels="AB").to_networkx().edges["A", "B"]
    {'weight': 5.0}
    """

    def __init__(
        self, coordinates: ArrayLike, metric: str = "euclidean", labels: Iterable[Node] | None = None
    ) -> None:
        if not isinstance(metric, str) or metric not in METRICS:
            raise InputError(f"{quote(metric)} is not a metric; choose from {', '.join(EVERYDAY_METRICS)}")
        self.metric, self.is_whole = metric, METRICS[metric].is_whole
        self.is_saved_as_graph = False
        self.coordinates = np.array(coordinates, dtype=np.float64)
        self.coordinates.flags.writeable = False
        super().__init__(len(self.coordinates), labels)
        self._check_coordinates()

    def _between(self, tails: Ints, heads: Ints) -> Floats:
        distances = METRICS[self.metric].between(self.coordinates[tails], self.coordinates[heads])
        return np.where(tails == heads, np.inf, distances)

    def nearest(self, tails: Ints, heads: Ints, count: int) -> Ints:
        moves = _pairs(tails, heads[self._closest(self._tree(heads), tails, count + 1)])
        return np.asarray(moves[moves[:, 0] != moves[:, 1]])

    def within(self, leaving: Floats, entering: Floats) -> Iterator[Ints]:
        # Of an edge's ends, the one with the larger allowance finds it, within twice that allowance.
        pending, count = np.arange(len(self)), _FIRST_NEIGHBOURS
        tree, ranks = self._tree(pending), np.argsort(np.argsort(leaving))
        while len(pending):
            unfinished = []
            for block in _blocks(pending, count):
                heads = self._closest(tree, block, count)
                distances = self.between(block[:, None], heads)
                farthest = np.where(np.isfinite(distances), distances, 0).max(axis=1)
                # Rounding can put two whole distances in another order than the tree's, by 1 at most.
                is_done = (farthest - self.is_whole > 2 * leaving[block]) | (count >= len(self))
                is_short = (distances <= leaving[block, None] + leaving[heads]) & is_done[:, None]
                edges = _pairs(block, heads)[(is_short & (ranks[heads] < ranks[block, None])).ravel()]
                yield np.sort(edges, axis=1)
                unfinished.append(block[~is_done])
            pending, count = np.concatenate(unfinished), 4 * count

    @property
    def positions(self) -> Floats | None:
        """Where to draw the points, as x and y: their first two coordinates, or east and north."""
        if self.metric in ("haversine", "GEO"):
            north, east = self.coordinates.T
            return np.column_stack([east * np.cos(np.radians(north.mean())), north])
        return self.coordinates[:, :2] if self.coordinates.shape[1] > 1 else None

    def _tree(self, nodes: Ints) -> Any:
        from scipy.spatial import KDTree

        return KDTree(METRICS[self.metric].embed(self.coordinates[nodes]))

    def _closest(self, tree: Any, nodes: Ints, count: int) -> Ints:
        """For each of `nodes`, a row of the places in the tree of the points closest to it."""
        metric, count = METRICS[self.metric], min(count, tree.n)
        rows = [
            tree.query(metric.embed(self.coordinates[block]), count, p=metric.norm)[1].reshape(-1, count)
            for block in _blocks(nodes, count)
        ]
        return np.concatenate(rows)

    @property
    def move_count(self) -> int:
        return len(self) * (len(self) - 1)

    def _content(self) -> Hashable:
        return self.metric, (self.coordinates + 0.0).tobytes()  # Adding 0 turns -0.0 into 0.0.

    def _check_coordinates(self) -> None:
        if self.coordinates.ndim != 2 or not self.coordinates.size:
            raise InputError("each point must be a row of coordinates, such as (x, y)")
        found, wanted = self.coordinates.shape[1], METRICS[self.metric].dimensions
        if wanted not in (None, found):
            raise InputError(f"the {self.metric} metric needs {wanted} coordinates for a point, not {found}")
        self._check_range(self.coordinates, MAX_COORDINATE, "coordinate")
        if self.metric == "haversine":
            self._check_range(self.coordinates[:, :1], 90, "latitude")
            self._check_range(self.coordinates[:, 1:], 360, "longitude")

    def _check_range(self, values: Floats, limit: float, word: str) -> None:
        for row, column in np.argwhere(~(np.abs(values) <= limit))[:1]:
            raise InputError(
                f"the point {quote(self.nodes[row])} has the {word} {values[row, column]:g}, "
                f"which is not a number from {-limit:g} to {limit:g}"
            )


class Matrix(Distances):
    """A row for the moves from each node. 0 is a free move, infinity is none, and the diagonal is ignored.

    Unless told, it is directed if it is not symmetric, and its weights are ints if all of them are whole.

    >>> list(Matrix([[0, 2], [np.inf, 0]]).edges())
    [(0, 1, 2)]
    """

    def __init__(
        self,
        entries: ArrayLike,
        labels: Iterable[Node] | None = None,
        *,
        directed: bool = False,
        as_floats: bool = False,
    ) -> None:
        self.entries = np.array(entries, dtype=np.float64)
        super().__init__(len(self.entries), labels)
        if self.entries.shape != (len(self), len(self)):
            shape = "x".join(map(str, self.entries.shape))
            raise InputError(f"a matrix of distances must be square, but this one is {shape}")
        np.fill_diagonal(self.entries, np.inf)
        self.entries.flags.writeable = False
        self._check_entries()
        finite = self.entries[np.isfinite(self.entries)]
        self.directed = directed or not np.array_equal(self.entries, self.entries.T)
        self.is_whole = not as_floats and bool(
            np.all((finite == np.rint(finite)) & (np.abs(finite) <= MAX_EXACT_WHOLE))
        )

    def _between(self, tails: Ints, heads: Ints) -> Floats:
        return np.asarray(self.entries[tails, heads])

    @cached_property
    def move_count(self) -> int:
        return int(np.count_nonzero(np.isfinite(self.entries)))

    def _content(self) -> Hashable:
        return self.directed, (self.entries + 0.0).tobytes()

    def _check_entries(self) -> None:
        is_valid = (np.abs(self.entries) <= MAX_WEIGHT) | (self.entries == np.inf)
        for row, column in np.argwhere(~is_valid)[:1]:
            raise InputError(
                f"the distance from {quote(self.nodes[row])} to {quote(self.nodes[column])} is "
                f"{self.entries[row, column]}; give a number up to {MAX_WEIGHT:g}, or infinity for no move"
            )


def _blocks(nodes: Ints, width: int) -> Iterator[Ints]:
    """A few of `nodes` at a time, so that a row of `width` entries for each takes little memory."""
    step = max(1, _ENTRIES_AT_ONCE // width)
    for first in range(0, len(nodes), step):
        check_time()
        yield nodes[first : first + step]


def _pairs(tails: Ints, heads: Ints) -> Ints:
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
