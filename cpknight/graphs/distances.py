"""Weighted graphs in which nearly every pair of nodes is a move, held in arrays: points, or a matrix."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cpknight.core.clock import paced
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


class Distances(Network):
    """The nodes, and the distance from each to each, which is infinite where there is no move.

    It answers `len`, `in`, iteration, `is_directed()`, `has_edge()` and `.graph` as a networkx graph does,
    so code that needs no more than those takes either.
    """

    is_whole: bool

    def __init__(self, size: int, labels: Iterable[Node] | None) -> None:
        if size == 0:
            raise InputError("there are no nodes")
        check_limit(size, MAX_NODES, "nodes", "the graph")
        self.nodes = tuple(range(size) if labels is None else labels)
        self.graph: dict[str, Any] = {}  # What a file says besides: "name", "cheapest", "required".
        self._numbers = _numbered(self.nodes, size)

    @abstractmethod
    def between(self, tails: ArrayLike, heads: ArrayLike) -> Floats:
        """The distances between numbered nodes, in arrays that broadcast. No node has a move to itself."""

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
        for node in nodes:
            if node not in self:
                raise InputError(f"{quote(node)} is not a node of this graph")
        return np.array([self._numbers[node] for node in nodes], dtype=np.int64)

    def labels(self, indices: Sequence[int] | Ints) -> list[Any]:
        return [self.nodes[index] for index in np.asarray(indices, dtype=np.int64).tolist()]

    @property
    def edge_count(self) -> int:
        return self.move_count // (1 if self.directed else 2)

    @cached_property
    def adjacency(self) -> Adjacency:  # type: ignore[override]
        """Every move. This takes memory for each pair, so the methods for cheapest tours do without it."""
        self._check_size()
        rows = [self._heads_from(node) for node in paced(range(len(self)))]
        return Adjacency(np.cumsum([0, *map(len, rows)], dtype=np.int32), np.concatenate(rows))

    def to_networkx(self) -> nx.Graph:
        """The same graph, with the distances as each edge's "weight"."""
        import networkx as nx

        self._check_size()
        graph = nx.DiGraph(**self.graph) if self.directed else nx.Graph(**self.graph)
        graph.add_nodes_from(self.nodes)
        graph.add_weighted_edges_from(paced(self.edges()))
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
        self.coordinates = np.array(coordinates, dtype=np.float64)
        self.coordinates.flags.writeable = False
        super().__init__(len(self.coordinates), labels)
        self._check_coordinates()

    def between(self, tails: ArrayLike, heads: ArrayLike) -> Floats:
        tails, heads = np.asarray(tails), np.asarray(heads)
        distances = METRICS[self.metric].between(self.coordinates[tails], self.coordinates[heads])
        return np.where(tails == heads, np.inf, distances)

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

    def between(self, tails: ArrayLike, heads: ArrayLike) -> Floats:
        return np.asarray(self.entries[np.asarray(tails), np.asarray(heads)])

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


def _numbered(labels: tuple[Node, ...], size: int) -> dict[Node, int]:
    if len(labels) != size:
        raise InputError(f"{plural(len(labels), 'name')} cannot label {plural(size, 'node')}")
    numbers = {label: number for number, label in enumerate(labels)}
    if None in numbers:
        raise InputError("None cannot be the name of a node")
    if len(numbers) < size:
        raise InputError(f"two nodes have the name {quote(Counter(labels).most_common(1)[0][0])}")
    return numbers
