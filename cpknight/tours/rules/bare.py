"""A Hamiltonian cycle of a numbered graph, as a problem that the methods for tours can take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.network import Network
from cpknight.tours.base import TourProblem


class _Numbers(Network):
    def __init__(self, adjacency: Adjacency) -> None:
        self.adjacency = adjacency

    def indices(self, nodes: Sequence[Any]) -> Ints:
        return np.asarray(nodes, dtype=np.int64)

    def labels(self, indices: Sequence[int] | Ints) -> list[Any]:
        return list(np.asarray(indices, dtype=np.int64).tolist())


class BareCycle(TourProblem):
    closed = True
    directed = False
    description = "Hamiltonian cycle of a numbered graph"

    def __init__(self, graph: Adjacency) -> None:
        self._set(all_moves=_Numbers(graph))

    @property
    def place(self) -> range:
        return range(len(self.all_moves))

    def _key(self) -> int:
        return id(self)
