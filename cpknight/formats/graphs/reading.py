"""What came of reading one graph, and how to tell the user."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import networkx as nx

from cpknight.core.words import plural
from cpknight.graphs.distances import Distances
from cpknight.graphs.points import Points

AnyGraph: TypeAlias = "nx.Graph | Distances"


@dataclass(frozen=True)
class Reading:
    graph: AnyGraph
    format: str
    is_inferred: bool

    @property
    def summary(self) -> str:
        """
        >>> Reading(nx.path_graph(3, nx.DiGraph), "arclist", is_inferred=True).summary
        '2 one-way edges on 3 nodes'
        """
        graph = self.graph
        if isinstance(graph, Points):
            on_the_globe = " by latitude and longitude" if graph.is_on_the_globe else ""
            return plural(len(graph), "point") + on_the_globe
        has_weights = isinstance(graph, Distances) or any("weight" in data for *_, data in graph.edges.data())
        edges = plural(edge_count(graph), "one-way edge" if graph.is_directed() else "edge")
        return f"{edges}{' with weights' if has_weights else ''} on {plural(len(graph), 'node')}"

    def to_networkx(self) -> nx.Graph:
        return self.graph.to_networkx() if isinstance(self.graph, Distances) else self.graph


def edge_count(graph: AnyGraph) -> int:
    return graph.edge_count if isinstance(graph, Distances) else int(graph.number_of_edges())


def what_was_read(name: str, found: list[Reading]) -> str:
    """Of the file called `name`, for a user who did not name its format."""
    what = found[0].summary if len(found) == 1 else plural(len(found), "graph")
    return f"{name}: read {what} (--format {found[0].format})"
