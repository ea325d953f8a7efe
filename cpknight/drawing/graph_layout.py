"""A plain graph on the page, or points, or a matrix of distances."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cpknight.boards import KNIGHT, Piece
from cpknight.drawing import svg
from cpknight.drawing.layout import Layout, Strokes, with_second_lines
from cpknight.drawing.node_labels import NodeLabels
from cpknight.drawing.wording import number_text, printable
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.distances import Distances
from cpknight.graphs.network import GraphNetwork, Network
from cpknight.graphs.points import Points
from cpknight.graphs.positions import as_positions, node_positions

if TYPE_CHECKING:
    import networkx as nx

Floats = NDArray[np.float64]

MIN_SIDE, MAX_SIDE, ROOM_PER_NODE = 280, 960, 90
MIN_PITCH, PENCIL_PITCH, MAX_PITCH = 6, 36, 44
WEIGHT_SIZE, SIDE = 13, 12
# With more edges than these, first the weights and then the edges would hide the answer.
MAX_WEIGHTS, MAX_EDGES = 30, 20_000
MAX_EDGES_PER_NODE = 12
# So few names can dodge each other, even where the nodes are too close for discs.
MAX_CROWDED_NAMES = 80
# Springs take cubic time.
MAX_SPRUNG_NODES = 150
MAX_BOLD_NODES = 2_000


class GraphLayout(Layout):
    """Nodes go where the graph says, if it does. Otherwise `ring`, a tour, puts them round a circle."""

    is_map = True

    def __init__(self, graph: nx.Graph | Distances, weight: str | None, ring: Sequence[Any] = ()) -> None:
        self.graph, self.weight, self.directed = graph, weight, graph.is_directed()
        self.network: Network = graph if isinstance(graph, Distances) else GraphNetwork(graph)
        positions = _given_positions(graph)
        self._longitudes = graph.longitudes if isinstance(graph, Points) and graph.is_on_the_globe else None
        self.is_lattice = (
            not isinstance(graph, Distances) and node_positions(graph) is None and positions is not None
        )
        if positions is None:
            is_sprung = not ring and len(graph) <= MAX_SPRUNG_NODES and not self._is_complete
            positions = self._springs() if is_sprung else self._ring(ring)
        positions = positions - positions.min(axis=0)
        positions /= positions.max() or 1
        gap = _usual_gap(positions)
        self._shape = positions / max(gap, MIN_PITCH / MAX_SIDE)  # In which the usual gap is 1.
        positions *= min(MAX_SIDE, max(MIN_SIDE, ROOM_PER_NODE / gap))
        self.pitch = int(np.clip(gap * positions.max() or MAX_PITCH, MIN_PITCH, MAX_PITCH))
        self._positions = np.rint(positions).astype(np.int64)
        self._name(dict(enumerate(graph)) if self.is_legible or len(graph) <= MAX_CROWDED_NAMES else {})

    @property
    def _is_complete(self) -> bool:
        """Whether these are distances between all pairs, whose edges would tell nothing."""
        size = len(self.graph)
        return isinstance(self.graph, Distances) and self.graph.move_count == size * (size - 1)

    @property
    def line(self) -> float:
        """Points are sparse, unlike a board's cells, so there is room for a line that can be seen."""
        return max(super().line, 2.5 if len(self.graph) <= MAX_BOLD_NODES else 1.5)

    @property
    def detour(self) -> str:
        return "round the back of the globe"

    def _name(self, names: Mapping[int, object]) -> None:
        self.labels = NodeLabels({node: printable(name) for node, name in names.items()})
        margin = np.array([self.labels.margin(int(self._positions[:, 0].max())), 52 if names else 36])
        self.points = self._positions + margin
        self.width, self.height = (self.points.max(axis=0) + margin).tolist()

    def as_a_pencil_grid(self) -> None:
        """Without names, and with as much room for each node as a board's cell would have."""
        self.pitch = PENCIL_PITCH
        self._positions = np.rint(self._shape * PENCIL_PITCH).astype(np.int64)
        self._name({})

    def rename(self, labels: Mapping[Any, object]) -> bool:
        numbered = zip(self.indices(list(labels)).tolist(), labels.values(), strict=True)
        self._name({**self.labels.names, **dict(numbered)})
        return True

    def _ring(self, first: Sequence[Any]) -> Floats:
        order = dict.fromkeys([*self.indices(first).tolist(), *range(len(self.graph))])
        angles = np.argsort(list(order)) * math.tau / len(order)
        return np.column_stack([np.sin(angles), -np.cos(angles)])

    def _springs(self) -> Floats:
        import networkx as nx
        from scipy.sparse.csgraph import shortest_path

        distances = shortest_path(self.network.adjacency.matrix(), directed=False, unweighted=True)
        # Separate parts then lie side by side, not infinitely far apart.
        distances[np.isinf(distances)] = distances[np.isfinite(distances)].max() + 1
        lengths = {node: dict(enumerate(row)) for node, row in enumerate(distances)}
        return np.array(list(nx.kamada_kawai_layout(nx.empty_graph(len(lengths)), lengths).values()))

    def indices(self, nodes: Sequence[Any]) -> Ints:
        return self.network.indices(nodes)

    def strokes(self, tails: Ints, heads: Ints, piece: Piece) -> Strokes:
        straight = super().strokes(tails, heads, piece)
        if self._longitudes is None:
            return straight
        # The short way leaves by one side of the map, and comes back by the other.
        east = self._longitudes[heads] - self._longitudes[tails]
        wraps, (_, y, _, other_y) = abs(east) > 180, straight.ends.T
        sides = np.where(east > 0, SIDE, self.width - SIDE)
        exits = np.column_stack([sides, (y + other_y) // 2])[wraps]
        entries = np.column_stack([self.width - exits[:, 0], exits[:, 1]])
        return with_second_lines(straight, wraps, exits, entries)

    def on_paper(self, fills: Mapping[int, str]) -> str:
        discs = [svg.dots(self.points[[node]], colour, self.disc) for node, colour in fills.items()]
        return self.background() + "".join(discs)

    def outlines(self, regions: Sequence[Ints]) -> str:
        """A band round each region's nodes and the edges between them."""
        edges, bands = self._edges(), []
        for nodes, colour in zip(regions, cycle(svg.GROUPS)):
            inner = np.vstack([edges[np.isin(edges, nodes).all(axis=1)], np.column_stack([nodes, nodes])])
            path, tint = svg.segments(self.points[inner].reshape(-1, 4)), svg.blend([colour, svg.PAPER], 0.85)
            bands += [svg.stroke(path, colour, self.disc + 12), svg.stroke(path, tint, self.disc + 8)]
        return svg.element("g", "".join(bands), data_marks="regions")

    def background(self) -> str:
        tails, heads = self._edges().reshape(-1, 2).T
        ends = self.strokes(tails, heads, KNIGHT).ends
        edges = svg.stroke(svg.segments(ends), svg.FAINT, self.line / 2)
        if self.directed:
            edges += self.arrows(ends, svg.FAINT)
        return edges + svg.dots(self.points, svg.MUTED, max(2.8 * self.line, 0.25 * self.pitch))

    def foreground(self) -> str:
        words = self._weights() + self.labels.written(self.points, self.disc, self.width)
        return svg.element("g", words, **svg.halo(4))

    def _edges(self) -> Ints:
        most = MAX_WEIGHTS if self._is_complete else min(MAX_EDGES, MAX_EDGES_PER_NODE * len(self.graph))
        count = self.graph.edge_count if isinstance(self.graph, Distances) else 0
        if count > most:  # Known without listing them, which could take all the memory there is.
            return np.empty((0, 2), dtype=np.int64)
        moves = self.network.adjacency
        pairs = np.column_stack([moves.tails, moves.heads]) if self.directed else moves.edges()
        return pairs if len(pairs) <= most else pairs[:0]

    def _weights(self) -> str:
        if (
            self.weight is None
            or (self._longitudes is not None and not self.is_legible)
            or len(pairs := self._edges()) > MAX_WEIGHTS
        ):
            return ""
        if isinstance(self.graph, Distances):
            weights = self.graph.weights(*pairs.T)
        else:
            weights = [self.graph.edges[self.network.labels(pair)][self.weight] for pair in pairs]
        words = [
            number_text(float(f"{weight:.5g}") if isinstance(weight, float) and weight % 1 else weight)
            for weight in weights
        ]
        # Off centre, as the two directions of an edge, and the diameters of a ring, share their middles.
        ends = self.strokes(pairs[:, 0], pairs[:, 1], KNIGHT).ends[: len(pairs)]
        spots = (3 * ends[:, :2] + 2 * ends[:, 2:]) // 5
        return svg.centred(words, spots, WEIGHT_SIZE, svg.INK)

    def is_directed(self, piece: Piece) -> bool:
        return bool(self.directed)


def _given_positions(graph: nx.Graph | Distances) -> Floats | None:
    """The nodes' "pos" attributes, as x and y; or the nodes themselves, if they are (row, col) cells."""
    points = graph.positions if isinstance(graph, Distances) else node_positions(graph)
    if points is not None:
        return points * [1, -1]
    points = as_positions(list(graph))
    return None if points is None else points[:, ::-1]


def _usual_gap(positions: Floats) -> float:
    """How far a node is from the next, leaving aside the few that crowd each other."""
    from scipy.spatial import KDTree

    distinct = np.unique(positions, axis=0)
    if len(distinct) < 2:
        return 1.0
    return max(1e-9, float(np.quantile(KDTree(distinct).query(distinct, k=2)[0][:, 1], 0.2)))
