"""Find the gadgets that a graph is wired from, and make each one a part.

A gadget's ports carry wires as well as its own edges, so they tend to have the higher degree. Cutting the
edges between nodes of high degree then leaves the gadgets.
"""

from __future__ import annotations

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Adjacency, Ints, grouped
from cpknight.hamilton.elimination.parts import Part
from cpknight.hamilton.elimination.search import Elimination
from cpknight.hamilton.elimination.tables import MAX_WIDTH

LEAST_SHARE_INSIDE = 0.5
MOST_DEGREES_TRIED = 8
LARGEST_GADGET = 200


def find_gadgets(graph: Adjacency) -> list[Ints]:
    """Each gadget's nodes. Raises `GaveUp` unless gadgets hide a good share of the graph."""
    degrees = np.unique(graph.degrees)[:MOST_DEGREES_TRIED].tolist()
    inside, gadgets = max((_regions(graph, degree) for degree in degrees), key=lambda found: found[0])
    if inside < LEAST_SHARE_INSIDE * len(graph):
        raise GaveUp
    return gadgets


def as_parts(graph: Adjacency, gadgets: list[Ints]) -> list[Part]:
    """A part for each gadget, and for each edge outside them."""
    elimination = Elimination(graph)
    for nodes in gadgets:
        elimination.merge_within(set(nodes.tolist()))
    if elimination.parts.whole is not None:  # There is nothing left to search, and elimination will say so.
        raise GaveUp
    return list(elimination.parts)


def _regions(graph: Adjacency, degree: int) -> tuple[int, list[Ints]]:
    """The narrow regions that nodes of at most this degree hold together, and how many nodes they hide."""
    check_time()
    is_low = graph.degrees <= degree
    count, regions = graph.keeping(is_low[graph.tails] | is_low[graph.heads]).components()
    ports = np.unique(graph.tails[regions[graph.tails] != regions[graph.heads]])
    sizes, widths = np.bincount(regions), np.bincount(regions[ports], minlength=count)
    narrow = np.flatnonzero(
        (widths > 0) & (widths <= MAX_WIDTH) & (widths < sizes) & (sizes <= LARGEST_GADGET)
    )
    nodes = grouped(regions)
    return int((sizes - widths)[narrow].sum()), [nodes[region] for region in narrow]
