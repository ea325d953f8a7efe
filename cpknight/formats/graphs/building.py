"""From what a reader has found to a networkx graph."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import networkx as nx

from cpknight.core import limits
from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import MOST_NAMED
from cpknight.formats.graphs.values import Label, Number, labels, number
from cpknight.formats.source import Source

Edge = tuple[Label, Label, Number | None]
Attributes = dict[str, Any]


def check_size(
    source: Source, nodes: int = 0, edges: int = 0, line: int | None = None, subject: str = "the graph"
) -> None:
    with source.blame(line):
        limits.check_limit(nodes, limits.MAX_NODES, "nodes", subject)
        limits.check_limit(edges, limits.MAX_EDGES, "edges", subject)


def build_graph(
    source: Source, nodes: Iterable[Label], edges: Iterable[Edge], *, directed: bool = False
) -> nx.Graph:
    """An edge that is listed twice has the lighter of its weights, unless the heavier is chosen."""
    graph, best = nx.DiGraph() if directed else nx.Graph(), max if source.choices.heaviest else min
    graph.add_nodes_from(nodes)
    rows = dict(graph.adjacency())
    for u, v, weight in paced(edges):
        if weight is None:
            graph.add_edge(u, v)
        elif (attributes := rows[u].get(v)) is None:
            graph.add_edge(u, v, weight=weight)
        else:
            attributes["weight"] = best(weight, attributes.get("weight", weight))
    return graph


def with_attributes(
    source: Source,
    nodes: Mapping[str, Attributes],
    edges: list[tuple[str, str, Attributes]],
    *,
    directed: bool,
) -> nx.Graph:
    """A graph with labels and weights like ours. It is a multigraph if it has parallel edges."""
    node_of = labels(nodes)
    if len(set(node_of.values())) < len(nodes):
        node_of = {name: name for name in nodes}
    pairs = {(u, v) if directed or u < v else (v, u) for u, v, _ in paced(edges)}
    kinds = (nx.Graph, nx.DiGraph) if len(pairs) == len(edges) else (nx.MultiGraph, nx.MultiDiGraph)
    graph = kinds[directed]()
    graph.add_nodes_from((node_of[name], attributes) for name, attributes in nodes.items())
    key = weight_key(source, {key for *_, attributes in paced(edges) for key in attributes})
    for u, v, attributes in paced(edges):
        if key in attributes:
            attributes["weight"] = weight_of(source, attributes[key], u, v)
        elif key is not None:
            attributes.pop("weight", None)
    graph.add_edges_from((node_of[u], node_of[v], attributes) for u, v, attributes in paced(edges))
    return graph


def weight_key(source: Source, keys: Collection[str], usual: tuple[str, ...] = ("weight",)) -> str | None:
    """The attribute that the user has chosen, or else the first of the `usual` that is there."""
    chosen = source.choices.weight
    for wanted in usual if chosen is None else [str(chosen)]:
        if (
            found := [wanted]
            if wanted in keys
            else sorted(key for key in keys if key.casefold() == wanted.casefold())
        ):
            return found[0]
    if chosen is not None:
        known = (
            f"they have {', '.join(map(quote, sorted(keys)[: 2 * MOST_NAMED]))}" if keys else "they have none"
        )
        raise source.error(f"no edge has the attribute {quote(chosen)}; {known}")
    return None


def weight_of(source: Source, given: Any, u: str, v: str) -> Number:
    return number(source, str(given).strip(), None, f"a weight, on the edge from {quote(u)} to {quote(v)}")


def complaint(error: Exception) -> str:
    """What networkx had to say against a file, on one short line."""
    if isinstance(error, KeyError):
        return f"{quote(str(error).strip(chr(39)))} is missing or unknown"
    return " ".join(str(error).split())[:120]
