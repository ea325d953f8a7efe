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
    warnings: tuple[str, ...] = ()  # Each names the file.

    @property
    def summary(self) -> str:
        """
        >>> Reading(nx.path_graph(3, nx.DiGraph), "arclist", is_inferred=True).summary
        '2 one-way edges on 3 nodes'
        """
        graph = self.graph
        if isinstance(graph, Points):
            on_the_globe = " by latitude and longitude" if graph.metric in ("haversine", "GEO") else ""
            return plural(len(graph), "point") + on_the_globe
        has_weights = isinstance(graph, Distances) or any("weight" in data for *_, data in graph.edges.data())
        edges = plural(edge_count(graph), "one-way edge" if graph.is_directed() else "edge")
        return f"{edges}{' with weights' if has_weights else ''} on {plural(len(graph), 'node')}"

    def to_networkx(self) -> nx.Graph:
        return self.graph.to_networkx() if isinstance(self.graph, Distances) else self.graph


def edge_count(graph: AnyGraph) -> int:
    return graph.edge_count if isinstance(graph, Distances) else int(graph.number_of_edges())


def remarks(name: str, found: list[Reading]) -> list[str]:
    """The lines that let a user see every guess that was made about the file called `name`."""
    first = found[0]
    what = first.summary if len(found) == 1 else plural(len(found), "graph")
    inferred = [f"{name}: read {what} (--format {first.format})"] if first.is_inferred else []
    return inferred + [warning for reading in found for warning in reading.warnings]
