"""A tour's arcs as the formulations see them."""

from collections.abc import Iterator

from ortools.sat.python.cp_model import IntVar, LinearExpr

from cpknight.core.clock import paced
from cpknight.tours.encoding import TourEncoding


class Digraph:
    """The depot of an open tour is one of its nodes. Every tour visits the `origin`."""

    def __init__(self, tour: TourEncoding) -> None:
        self._tour, self.origin, self.names = tour, tour.origin, tour.names
        self.visits = [*tour.visits, *[tour.true] * (not tour.problem.closed)]
        self.nodes = range(len(self.visits))
        self.leaving: list[dict[int, IntVar]] = [{} for _ in self.nodes]
        self.entering: list[dict[int, IntVar]] = [{} for _ in self.nodes]
        for u, v in paced(sorted(tour.arcs.ends.tolist())):
            self.leaving[u][v] = self.entering[v][u] = tour.arc(u, v)

    def arcs(self) -> Iterator[tuple[int, int, IntVar]]:
        return paced((u, v, taken) for u in self.nodes for v, taken in self.leaving[u].items())

    def leave_and_enter_once(self) -> None:
        """The assignment constraints, which alone would allow several cycles."""
        with self._tour.stating(
            f"the tour leaves and enters each {self._tour.problem.node_word} that it visits once"
        ):
            for node in paced(self.nodes):
                for arcs in (self.leaving[node], self.entering[node]):
                    self._tour.cp.add(LinearExpr.sum(list(arcs.values())) == self.visits[node])
