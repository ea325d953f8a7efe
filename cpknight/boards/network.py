"""A numbered graph together with the labels that the user knows its nodes by."""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from cpknight.boards.adjacency import Adjacency, Ints
from cpknight.errors import InputError, quote

if TYPE_CHECKING:
    import networkx as nx

    from cpknight.boards.board import Board

Node: TypeAlias = Hashable
# Wraps a long loop, so that the caller can watch the clock.
Pace: TypeAlias = Callable[[Iterable[Any]], Iterable[Any]]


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

    def to_networkx(self, pace: Pace = iter) -> nx.Graph:
        """The undirected graph."""
        import networkx as nx

        labels = self.labels(np.arange(len(self)))
        graph = nx.Graph()
        graph.add_nodes_from(pace(labels))
        graph.add_edges_from(
            (label, labels[other])
            for node, label in pace(enumerate(labels))
            for other in self.adjacency.neighbours(node)
            if other > node
        )
        return graph


class BoardNetwork(Network):
    """The cells of a board in reading order, each with its moves in the piece's order."""

    def __init__(self, board: Board, adjacency: Adjacency) -> None:
        self.board, self.adjacency = board, adjacency

    def indices(self, nodes: Sequence[Any]) -> Ints:
        return cell_indices(self.board, nodes)

    def labels(self, indices: Sequence[int] | Ints) -> list[Any]:
        return self.board.region.cells(np.asarray(indices, dtype=np.int64))


class GraphNetwork(Network):
    """The nodes of a simple networkx graph in its own order, each with its neighbours in that order."""

    def __init__(self, graph: nx.Graph) -> None:
        self.directed = graph.is_directed()
        self._labels = list(graph)
        self._numbers = {node: number for number, node in enumerate(self._labels)}
        rows = [list(map(self._numbers.__getitem__, others)) for _, others in graph.adjacency()]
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


def cell_indices(board: Board, squares: Sequence[Any]) -> Ints:
    """The indices of cells or square names. One that is not on the board raises `InputError`."""
    dimensions = len(board.shape)
    # Plain tuples of ints, as a million-cell tour has them, go through in bulk.
    with suppress(TypeError, OverflowError):
        if set(map(type, squares)) <= {tuple, list} and set(map(len, squares)) == {dimensions}:
            flat = np.frombuffer(array("q", chain.from_iterable(squares)), dtype=np.int64)
            indices = board.region.indices(flat.reshape(-1, dimensions).T)
            if indices.min() >= 0:
                return indices
    cells = np.array([board.cell(square) for square in squares], dtype=np.int64)
    return board.region.indices(cells.reshape(-1, dimensions).T)
