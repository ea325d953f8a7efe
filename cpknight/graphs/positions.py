"""Where a graph says that its nodes are, for its picture and for its saved form."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import networkx as nx


def node_positions(graph: nx.Graph) -> NDArray[np.float64] | None:
    """A row of x and y for each node, if all have a "pos"."""
    return as_positions([position for _, position in graph.nodes(data="pos")])


def as_positions(pairs: list[Any]) -> NDArray[np.float64] | None:
    with suppress(TypeError, ValueError, OverflowError):
        points = np.array(pairs, dtype=float)
        if points.shape == (len(pairs), 2) and (abs(points) < 1e300).all():
            return points
    return None
