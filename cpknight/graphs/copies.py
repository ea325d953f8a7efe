"""A problem's own copy of the user's networkx graph."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from decimal import Decimal
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from cpknight.boards import Board, Node
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_EDGES, MAX_NODES, check_limit

if TYPE_CHECKING:
    import networkx as nx
from cpknight.core.numbers import exact_sum

# Sums of weights must stay finite as floats.
MAX_WEIGHT = 1e300


def own_graph(graph: Any, weight: str | None = None, *, allow_negative: bool = True) -> nx.Graph:
    """A frozen copy without loops, in which the lightest of parallel edges stands for them all."""
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        advice = "; board.graph() gives a board's" if isinstance(graph, Board) else ""
        raise InputError(f"{quote(graph)} is not a networkx graph{advice}")
    if len(graph) == 0:
        raise InputError("the graph has no nodes")
    if weight is not None and not isinstance(weight, str):
        raise InputError(f'weight must name an edge attribute, such as "weight", not {quote(weight)}')
    check_limit(len(graph), MAX_NODES, "nodes", "the graph")
    check_limit(graph.number_of_edges(), MAX_EDGES, "edges", "the graph")
    copy = nx.DiGraph() if graph.is_directed() else nx.Graph()
    copy.graph.update(graph.graph)
    copy.add_nodes_from(graph.nodes(data=True))
    edges = [(u, v, data) for u, v, data in graph.edges(data=True) if v not in {u}]
    if weight is not None:
        edges = [
            (u, v, {**data, weight: _weight(u, v, data, weight, allow_negative)}) for u, v, data in edges
        ]
        if graph.is_multigraph():
            edges.sort(key=lambda edge: edge[2][weight], reverse=True)  # The last one added wins.
    copy.add_edges_from(edges)
    return nx.freeze(copy)


def _weight(u: Node, v: Node, data: dict[str, Any], name: str, allow_negative: bool) -> float:
    value: Any = data.get(name)
    value = value.item() if isinstance(value, np.number) and value.itemsize <= 8 else value
    is_number: bool = (
        value.is_finite() if isinstance(value, Decimal) else isinstance(value, Real) and value == value
    )
    if value is None:
        fault = f"has no {quote(name)} attribute"
    elif not is_number or abs(value) > MAX_WEIGHT:
        fault = f"has the weight {quote(value)}, which is not a finite number up to {MAX_WEIGHT:g}"
    elif value < 0 and not allow_negative:
        fault = f"has the weight {value}, but a distance cannot be negative"
    else:
        return int(value) if isinstance(value, Integral) else float(value)
    raise InputError(f"the edge from {quote(u)} to {quote(v)} {fault}")


def total_weight(graph: nx.Graph, weight: str, moves: Iterable[tuple[Node, Node]]) -> float:
    return exact_sum(graph[u][v][weight] for u, v in moves)


def comparable(value: Any, weight: str | None) -> Hashable:
    """A problem's argument in a form that compares by content, which graphs do not."""
    if not hasattr(value, "is_directed"):
        return value  # type: ignore[no-any-return]
    pair = tuple if value.is_directed() else frozenset
    edges = frozenset((pair((u, v)), data.get(weight)) for u, v, data in value.edges(data=True))
    return value.is_directed(), tuple(value), edges
