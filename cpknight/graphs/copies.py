"""A problem's own copy of the user's networkx graph."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from os import PathLike
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.core.garbage import collector_paused
from cpknight.core.limits import MAX_EDGES, MAX_NODES, check_limit
from cpknight.core.numbers import exact_sum
from cpknight.core.words import MOST_NAMED
from cpknight.graphs.distances import MAX_WEIGHT, Distances
from cpknight.graphs.network import Node

if TYPE_CHECKING:
    import networkx as nx


def own_graph(
    graph: Any, weight: str | None = None, *, allow_negative: bool = True, heaviest: bool = False
) -> nx.Graph:
    """A frozen copy without loops. The lightest of parallel edges, or the `heaviest`, stands for them all."""
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise InputError(f"{quote(graph)} is not a networkx graph{_advice(graph)}")
    if len(graph) == 0:
        raise InputError("the graph has no nodes")
    own_weight(weight)
    check_limit(len(graph), MAX_NODES, "nodes", "the graph")
    check_limit(sum(degree for _, degree in paced(graph.degree)) // 2, MAX_EDGES, "edges", "the graph")
    copy = nx.DiGraph() if graph.is_directed() else nx.Graph()
    copy.graph.update(graph.graph)
    with collector_paused():
        copy.add_nodes_from(paced(graph.nodes(data=True)))
        if graph.is_multigraph():
            _copy_best_edges(graph, copy, weight, allow_negative, heaviest)
        else:
            _copy_edges(graph, copy, weight, allow_negative)
    return nx.freeze(copy)


def _copy_edges(graph: nx.Graph, copy: nx.Graph, weight: str | None, allow_negative: bool) -> None:
    """In one pass, straight into networkx's dicts, as copying a large graph can cost more than solving."""
    forward, backward = _rows(copy)
    least = -MAX_WEIGHT if allow_negative else 0
    for u, row in paced(graph.adjacency()):
        own_row, itself = forward[u], {u}
        for v, data in row.items():
            if v in own_row or v in itself:  # An undirected edge is met from both its ends.
                continue
            value = 0 if weight is None else data.get(weight)
            if weight is not None and not (type(value) in (int, float) and least <= value <= MAX_WEIGHT):
                data = {**data, weight: _weight(u, v, data, weight, allow_negative)}
            own_row[v] = backward[v][u] = _ReadOnly(data)


def _rows(graph: nx.Graph) -> tuple[dict[Node, Any], dict[Node, Any]]:
    """For each node, networkx's own dict of its successors, and that of its predecessors."""
    forward = dict(graph.adjacency())
    return forward, dict(graph.reverse(copy=False).adjacency()) if graph.is_directed() else forward


def _copy_best_edges(
    graph: nx.MultiGraph, copy: nx.Graph, weight: str | None, allow_negative: bool, heaviest: bool
) -> None:
    edges = [(u, v, data) for u, v, data in paced(graph.edges(data=True)) if v not in {u}]
    if weight is not None:
        edges = [
            (u, v, {**data, weight: _weight(u, v, data, weight, allow_negative)}) for u, v, data in edges
        ]
        edges.sort(key=lambda edge: edge[2][weight], reverse=not heaviest)  # The last one added wins.
    copy.add_edges_from(paced(edges))
    frozen(copy)


def own_weight(weight: Any) -> str | None:
    if weight is not None and not isinstance(weight, str):
        raise InputError(f'weight must name an edge attribute, such as "weight", not {quote(weight)}')
    return weight


def _advice(not_a_graph: Any) -> str:
    if callable(getattr(not_a_graph, "graph", None)):
        return "; board.graph() gives a board's"
    if isinstance(not_a_graph, str | PathLike):
        return "; HamiltonianCycle.from_file and read_graph read a file"
    if isinstance(not_a_graph, Iterable):
        return "; for an array or a table, use HamiltonianCycle.from_points, from_matrix or from_file"
    return ""


def frozen(graph: nx.Graph) -> nx.Graph:
    """The same simple graph, now read-only. networkx's own freezing leaves the edges' attributes open."""
    import networkx as nx

    forward, backward = _rows(graph)
    for u, row in paced(forward.items()):
        for v, attributes in row.items():
            if not isinstance(attributes, _ReadOnly):
                row[v] = backward[v][u] = _ReadOnly(attributes)
    return nx.freeze(graph)


class _ReadOnly(dict[Any, Any]):
    """An edge's attributes. It is a dict, as networkx expects, and its `copy()` is a plain one."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("a problem's graph cannot be changed; change graph.copy(), and make a new problem")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _ReadOnly, (dict(self),)


def _weight(u: Node, v: Node, data: dict[str, Any], name: str, allow_negative: bool) -> float:
    value: Any = data.get(name)
    value = value.item() if isinstance(value, np.number) and value.itemsize <= 8 else value
    is_number: bool = (
        value.is_finite() if isinstance(value, Decimal) else isinstance(value, Real) and value == value
    )
    if value is None:
        others = ", ".join(map(quote, list(data)[:MOST_NAMED]))
        fault = f"has no {quote(name)} attribute" + f"; weight= or --weight chooses among {others}" * bool(
            data
        )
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
    return _ByContent(value, weight) if hasattr(value, "is_directed") else value


@dataclass(frozen=True, eq=False)
class _ByContent:
    """Distances equal the networkx graph of the same edges, which is how they may come back from a file."""

    graph: nx.Graph | Distances
    weight: str | None

    def _outline(self) -> Hashable:
        return self.graph.is_directed(), tuple(self.graph)

    def _edges(self) -> dict[Hashable, Any]:
        graph, pair = self.graph, tuple if self.graph.is_directed() else frozenset
        edges = graph.edges() if isinstance(graph, Distances) else graph.edges(data=self.weight or "")
        return {pair((u, v)): None if self.weight is None else weight for u, v, weight in edges}

    def __hash__(self) -> int:
        return hash(self._outline())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _ByContent) or self._outline() != other._outline():
            return False
        if isinstance(self.graph, Distances) and type(self.graph) is type(other.graph):
            return self.graph == other.graph
        return self._edges() == other._edges()
