"""A numbered graph together with the labels that the user knows its nodes by."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.graphs.adjacency import Adjacency, Ints

if TYPE_CHECKING:
    import networkx as nx


Node: TypeAlias = Hashable


class Network(ABC):
    """Searches work on `adjacency`'s numbers; answers go back through `labels`."""

    adjacency: Adjacency
    directed: bool = False

    def __len__(self) -> int:
        return len(self.adjacency)

    @abstractmethod
    def indices(self, nodes: Sequence[Any]) -> Ints:
        """The numbers of `nodes`. An unknown node raises `InputError`."""

    @abstractmethod
    def labels(self, indices: Sequence[int] | Ints) -> list[Any]: ...

    def index(self, node: Any) -> int:
        return int(self.indices([node])[0])

    def moves_from(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The tails and the heads of the arcs that leave these numbered nodes."""
        moves = self.adjacency
        return np.repeat(nodes, moves.degrees[nodes]), moves.heads[moves.arcs_from(nodes)].astype(np.int64)

    def to_networkx(self) -> nx.Graph:
        """A `DiGraph` if the moves are directed, and else a `Graph`."""
        import networkx as nx

        labels = self.labels(np.arange(len(self)))
        graph = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(paced(labels))
        graph.add_edges_from(
            (label, labels[other])
            for node, label in paced(enumerate(labels))
            for other in self.adjacency.neighbours(node)
            if other > node or self.directed
        )
        return graph


class GraphNetwork(Network):
    """The nodes of a simple networkx graph in its own order, each with its neighbours in that order."""

    def __init__(self, graph: nx.Graph) -> None:
        self.directed = graph.is_directed()
        self._labels = list(graph)
        self._numbers = {node: number for number, node in paced(enumerate(self._labels))}
        rows = [list(map(self._numbers.__getitem__, others)) for _, others in paced(graph.adjacency())]
        self.adjacency = Adjacency.from_lists(rows)

    def indices(self, nodes: Sequence[Any]) -> Ints:
        numbers = []
        for node in nodes:
            try:
                numbers.append(self._numbers[node])
            except (KeyError, TypeError):
                raise InputError(f"{quote(node)} is not a node of this graph") from None
        return np.array(numbers, dtype=np.int64)

    def labels(self, indices: Sequence[int] | Ints) -> list[Any]:
        return [self._labels[index] for index in np.asarray(indices, dtype=np.int64).tolist()]
