"""Points, with a metric for the distances between them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpknight.core.errors import InputError, quote
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.distances import Distances, blocks, pairs
from cpknight.graphs.metrics import EVERYDAY_METRICS, METRICS, Floats
from cpknight.graphs.network import Node

# Up to here, a float holds every whole distance between two points exactly.
MAX_COORDINATE = 1e15
_FIRST_NEIGHBOURS = 12
_AT_ONCE = 2_000_000  # Coordinates, between two looks at the clock.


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
        self.is_on_the_globe = metric in ("haversine", "GEO")
        self.coordinates = np.array(coordinates, dtype=np.float64)
        self.coordinates.flags.writeable = False
        super().__init__(len(self.coordinates), labels)
        self._check_coordinates()

    def _between(self, tails: Ints, heads: Ints) -> Floats:
        if (
            tails.shape == heads.shape
            and tails.ndim == 1
            and tails.size * self.coordinates.shape[1] > _AT_ONCE
        ):
            rows = blocks(np.arange(len(tails)), self.coordinates.shape[1])
            return np.concatenate([self._between(tails[block], heads[block]) for block in rows])
        distances = METRICS[self.metric].between(self.coordinates[tails], self.coordinates[heads])
        return np.where(tails == heads, np.inf, distances)

    def nearest(self, tails: Ints, heads: Ints, count: int) -> Ints:
        moves = pairs(tails, heads[self._closest(self._tree(heads), tails, count + 1)])
        return np.asarray(moves[moves[:, 0] != moves[:, 1]])

    def within(self, leaving: Floats, entering: Floats) -> Iterator[Ints]:
        # Of an edge's ends, the one with the larger allowance finds it, within twice that allowance.
        pending, count = np.arange(len(self)), _FIRST_NEIGHBOURS
        tree, ranks = self._tree(pending), np.argsort(np.argsort(leaving))
        while len(pending):
            unfinished = []
            for block in blocks(pending, count * (1 + self.coordinates.shape[1] // 4)):
                heads = self._closest(tree, block, count)
                distances = self.between(block[:, None], heads)
                farthest = np.where(np.isfinite(distances), distances, 0).max(axis=1)
                # Rounding can put two whole distances in another order than the tree's, by 1 at most.
                is_done = (farthest - self.is_whole > 2 * leaving[block]) | (count >= len(self))
                is_short = (distances <= leaving[block, None] + leaving[heads]) & is_done[:, None]
                edges = pairs(block, heads)[(is_short & (ranks[heads] < ranks[block, None])).ravel()]
                yield np.sort(edges, axis=1)
                unfinished.append(block[~is_done])
            pending, count = np.concatenate(unfinished), 4 * count

    @property
    def positions(self) -> Floats | None:
        """Where to draw the points, as x and y: their first two coordinates, or east and north."""
        if self.is_on_the_globe:
            north, east = self.coordinates[:, 0], self.longitudes
            return np.column_stack([east * np.cos(np.radians(north.mean())), north])
        return self.coordinates[:, :2] if self.coordinates.shape[1] > 1 else None

    @property
    def longitudes(self) -> Floats:
        """In degrees, running on past 180 if the date line is not the widest gap between the points."""
        east = (self.coordinates[:, 1] + 180) % 360 - 180
        ordered = np.sort(east)
        first = ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()]
        return np.where(east < first, east + 360, east)

    def _tree(self, nodes: Ints) -> Any:
        from scipy.spatial import KDTree

        return KDTree(METRICS[self.metric].embed(self.coordinates[nodes]))

    def _closest(self, tree: Any, nodes: Ints, count: int) -> Ints:
        """For each of `nodes`, a row of the places in the tree of the points closest to it."""
        metric, count = METRICS[self.metric], min(count, tree.n)
        # With each further dimension, the tree has to look at about twice as many points.
        dimensions = self.coordinates.shape[1]
        width = min(count * 2 ** max(dimensions - 3, 0), tree.n * (1 + dimensions // 100))
        rows = [
            tree.query(metric.embed(self.coordinates[block]), count, p=metric.norm)[1].reshape(-1, count)
            for block in blocks(nodes, width)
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
