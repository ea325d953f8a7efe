"""The meeting point as a choice among shortest-path sums.

networkx gives each piece's distance to every node. The model picks one node that all can reach.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import networkx as nx
from ortools.sat.python.cp_model import IntVar

from cpknight.boards import Node
from cpknight.boards.places import own_node
from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.validation import whole_number
from cpknight.cpsat.builder import Builder
from cpknight.graphs.adjacency import Ints
from cpknight.meeting.distances import Roads
from cpknight.meeting.problem import Meeting
from cpknight.meeting.solution import Rendezvous


class MeetingModel(Builder[Meeting]):
    """Where pieces meet soonest, open to rules of one's own.

    >>> model = MeetingModel(Meeting(8, ["a1", "b3", "c2"]))
    >>> _ = model.cp.add(model.meets_at("a1") == 0)
    >>> model.solve().objective
    3
    """

    _problem_type = Meeting
    _serves = 'a Meeting problem, such as Meeting(8, ["a1", "h8"])'

    def _state(self) -> None:
        problem = self.problem
        self._check_size(problem.size)
        self._graphs = problem.graphs()
        self._roads = None if problem.weight is None else Roads(self._graphs[0], problem.weight)
        self._distances = [
            self._distances_from(start, graph)
            for graph, start in zip(self._graphs, problem.starts, strict=True)
        ]

        with self._part("the pieces meet here"):
            self._points = {
                node: self.cp.new_bool_var(f"meets at {problem.name(node)}")
                for node in paced(self._graphs[0])
                if all(node in distances for distances in self._distances)
            }

        with self._part(f"they meet at one of the {problem.node_word}s that all can reach"):
            self.cp.add_exactly_one(self._points.values())

        # That node has the least total distance, or the least longest one.
        costs = [problem.cost([to[node] for to in self._distances]) for node in paced(self._points)]
        lengths = costs if self._roads is None else list(map(self._roads.length, costs))
        self._optimise(
            f"the {problem.objective} distance", list(self._points.values()), lengths, terms_used=1
        )

    def _distances_from(self, start: Node, graph: nx.Graph) -> dict[Node, int]:
        if self._roads is not None:
            return self._roads.units_from(start)
        layers = enumerate(nx.bfs_layers(graph, [start]))
        return {node: moves for moves, layer in layers for node in paced(layer)}

    def meets_at(self, node: Any) -> IntVar:
        """True if the pieces meet at `node`."""
        return self._shown(self._points.get(own_node(self.problem.board_or_graph, node), self._false))

    def distance(self, i: int, node: Any) -> float | None:
        """How far the piece on `starts[i]` is from `node`, or None if it cannot get there."""
        if not 0 <= whole_number(i, "a piece's number") < len(self._distances):
            raise InputError(f"there is no piece {i}; they run from 0 to {len(self._distances) - 1}")
        units = self._distances[i].get(own_node(self.problem.board_or_graph, node))
        length = units if units is None or self._roads is None else self._roads.length(units)
        return float(length) if isinstance(length, Fraction) else length

    def _identity(self) -> list[Any]:
        return list(self._points.values())

    def _solution(self, values: Ints) -> Rendezvous:
        point = next(node for node, chosen in self._points.items() if values[chosen.index])
        if self._roads is not None:
            return Rendezvous(point, [self._roads.route(start, point) for start in self.problem.starts])
        pieces = zip(self._graphs, self.problem.starts, strict=True)
        return Rendezvous(point, [nx.shortest_path(graph, start, point) for graph, start in pieces])

    def _hints_from(self, solution: Rendezvous) -> list[tuple[Any, int]]:
        return [(chosen, node == solution.point) for node, chosen in self._points.items()]
