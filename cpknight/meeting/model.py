"""The meeting point as a choice among shortest-path sums.

networkx gives each piece's distance to every node. The model picks one node that all can reach.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ortools.sat.python.cp_model import IntVar

from cpknight.boards.places import own_node
from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.validation import whole_number
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.encoding import MeetingEncoding
from cpknight.modelling.builder import Builder


class MeetingModel(Builder[MeetingProblem, MeetingEncoding]):
    """Where pieces meet soonest, open to rules of one's own.

    >>> from cpknight import Meeting
    >>> model = MeetingModel(Meeting(8, ["a1", "b3", "c2"]))
    >>> _ = model.cp.add(model.meets_at("a1") == 0)
    >>> model.solve().objective
    3
    """

    _encoding_type = MeetingEncoding

    def _state(self) -> None:
        problem, points, distances = self.problem, self._encoding.points, self._encoding.distances

        with self._part("the pieces meet here"):
            for node in paced(problem.place):
                if all(node in to for to in distances):
                    points[node] = self.cp.new_bool_var(f"meets at {problem.name(node)}")

        self._encoding.formulate(self.formulation)

        # That node has the least total distance, or the least longest one.
        costs = [
            self._encoding.length(problem.cost([to[node] for to in distances])) for node in paced(points)
        ]
        self._optimise(
            f"the {problem.objective} distance",
            [point.index for point in points.values()],
            costs,
            terms_used=1,
        )

    def meets_at(self, node: Any) -> IntVar:
        """True if the pieces meet at `node`."""
        encoding = self._encoding
        return encoding.points.get(own_node(self.problem.place, node), encoding.false)

    def distance(self, i: int, node: Any) -> float | None:
        """How far the piece on `starts[i]` is from `node`, or None if it cannot get there."""
        distances = self._encoding.distances
        if not 0 <= whole_number(i, "a piece's number") < len(distances):
            raise InputError(f"there is no piece {i}; they run from 0 to {len(distances) - 1}")
        units = distances[i].get(own_node(self.problem.place, node))
        length = None if units is None else self._encoding.length(units)
        return float(length) if isinstance(length, Fraction) else length
