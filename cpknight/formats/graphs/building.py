"""From what a reader has found to a networkx graph."""

from collections.abc import Iterable

import networkx as nx

from cpknight.core import limits
from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.formats.graphs.values import Label, Number, labels, number
from cpknight.formats.source import Source

Edge = tuple[Label, Label, Number | None]


def check_size(
    source: Source, nodes: int = 0, edges: int = 0, line: int | None = None, subject: str = "the graph"
) -> None:
    with source.blame(line):
        limits.check_limit(nodes, limits.MAX_NODES, "nodes", subject)
        limits.check_limit(edges, limits.MAX_EDGES, "edges", subject)


def build_graph(nodes: Iterable[Label], edges: Iterable[Edge], *, directed: bool = False) -> nx.Graph:
    """A graph in which an edge that is listed twice has the lighter of its weights."""
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    for u, v, weight in paced(edges):
        if weight is None:
            graph.add_edge(u, v)
        elif not graph.has_edge(u, v) or weight < graph[u][v].get("weight", weight + 1):
            graph.add_edge(u, v, weight=weight)
    return graph


def adopt(source: Source, parsed: nx.Graph, names: list[str]) -> nx.Graph:
    """A graph that networkx parsed, with its nodes called by `names`, and labels and weights like ours."""
    nodes = list(labels(names).values())
    graph = nx.relabel_nodes(
        parsed, dict(zip(parsed, nodes if len(set(nodes)) == len(nodes) else names, strict=True))
    )
    defaults = graph.graph.get("edge_default")
    for u, v, attributes in graph.edges(data=True):
        given = {**defaults, **attributes} if isinstance(defaults, dict) else attributes
        key = "weight" if "weight" in given else next((k for k in given if str(k).lower() == "weight"), None)
        if key is not None:
            role = f"a weight, on the edge from {quote(u)} to {quote(v)}"
            attributes["weight"] = number(source, str(given[key]).strip(), None, role)
    # Any other attribute of the graph could be taken for one of ours, such as "required".
    name = graph.graph.get("name")
    graph.graph.clear()
    if name:
        graph.name = str(name)
    return graph


def complaint(error: Exception) -> str:
    """What networkx had to say against a file, on one short line."""
    if isinstance(error, KeyError):
        return f"{quote(str(error).strip(chr(39)))} is missing or unknown"
    return " ".join(str(error).split())[:120]
