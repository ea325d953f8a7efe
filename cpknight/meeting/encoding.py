"""The variables of a `MeetingModel`, the distances behind them, and the way between values and a meeting."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import networkx as nx
from ortools.sat.python.cp_model import CpModel, IntVar

from cpknight.boards import Node
from cpknight.core.clock import paced
from cpknight.cpsat.encoding import Hints, ProblemEncoding
from cpknight.cpsat.expressions import Assignment
from cpknight.cpsat.parts import Parts
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.distances import Roads
from cpknight.meeting.solution import Rendezvous


class MeetingEncoding(ProblemEncoding[Rendezvous]):
    """`distances` has, for each piece, how far it is from each node that it can reach, in whole units."""

    problem_type = MeetingProblem
    serves = 'a Meeting problem, such as Meeting(8, ["a1", "h8"])'

    problem: MeetingProblem

    def __init__(self, cp: CpModel, parts: Parts, problem: MeetingProblem) -> None:
        super().__init__(cp, parts, problem)
        self.check_size(problem.size)
        self.points: dict[Node, IntVar] = {}
        self._graphs = problem.graphs()
        self._roads = None if problem.weight is None else Roads(self._graphs[0], problem.weight)
        self.distances = [
            self._distances_from(start, graph)
            for graph, start in zip(self._graphs, problem.starts, strict=True)
        ]

    def _distances_from(self, start: Node, graph: nx.Graph) -> dict[Node, int]:
        if self._roads is not None:
            return self._roads.units_from(start)
        layers = enumerate(nx.bfs_layers(graph, [start]))
        return {node: moves for moves, layer in layers for node in paced(layer)}

    def length(self, units: int) -> int | Fraction:
        return units if self._roads is None else self._roads.length(units)

    def identity(self) -> list[Any]:
        return list(self.points.values())

    def decode(self, values: Assignment) -> Rendezvous:
        point = next(node for node, chosen in self.points.items() if values[chosen.index])
        if self._roads is not None:
            return Rendezvous(point, [self._roads.route(start, point) for start in self.problem.starts])
        pieces = zip(self._graphs, self.problem.starts, strict=True)
        return Rendezvous(point, [nx.shortest_path(graph, start, point) for graph, start in pieces])

    def hints(self, answer: Rendezvous) -> Hints:
        return [(chosen, node == answer.point) for node, chosen in self.points.items()]
