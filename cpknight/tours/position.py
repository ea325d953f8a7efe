"""The other textbook model of a tour: a step number for each node, all different."""

from collections import defaultdict

from cpknight.core.clock import paced
from cpknight.tours.model import CircuitModel


class PositionModel(CircuitModel):
    def _form_one_circuit(self) -> None:
        problem, tour, leaving, entering = self.problem, self._encoding, defaultdict(list), defaultdict(list)
        for u, v in paced(tour.arcs.ends.tolist()):
            leaving[u].append(tour.arc(u, v))
            entering[v].append(tour.arc(u, v))

        with self._part("the tour leaves each node once, and enters it once"):
            for node in paced(range(problem.size + (not problem.closed))):
                self.cp.add_exactly_one(leaving[node])
                self.cp.add_exactly_one(entering[node])

        self._number_the_steps()
        with self._part("no two nodes share a position"):
            self.cp.add_all_different(self._encoding.positions.values())
