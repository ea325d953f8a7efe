"""Shortest routes on a weighted graph, in exact arithmetic, so that ties and near-ties come out right."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from cpknight.boards import Node
from cpknight.core.clock import check_time, paced
from cpknight.core.numbers import as_ratio

if TYPE_CHECKING:
    import networkx as nx


class Roads:
    """A graph whose weights are counted in whole units."""

    def __init__(self, graph: nx.Graph, weight: str) -> None:
        self._graph, self._weight = graph, weight
        weights = [value for _, _, value in paced(graph.edges(data=weight))]
        ratios = {value: as_ratio(value) for value in paced(set(weights))}
        self._has_floats = any(isinstance(value, float) for value in weights)
        self._scale = math.lcm(*{denominator for _, denominator in ratios.values()})
        self._units = {value: top * (self._scale // bottom) for value, (top, bottom) in ratios.items()}

    def units_from(self, start: Node) -> dict[Node, int]:
        import networkx as nx

        return dict(nx.single_source_dijkstra_path_length(self._graph, start, weight=self._timed_units_of))

    def route(self, start: Node, point: Node) -> list[Node]:
        import networkx as nx

        return list(nx.shortest_path(self._graph, start, point, weight=self._units_of))

    def length(self, units: int) -> int | Fraction:
        return Fraction(units, self._scale) if self._has_floats else units

    def _units_of(self, u: Node, v: Node, data: dict[str, Any]) -> int:
        return self._units[data[self._weight]]

    def _timed_units_of(self, u: Node, v: Node, data: dict[str, Any]) -> int:
        check_time()
        return self._units_of(u, v, data)
