"""The other textbook model of a tour: a step number for each node, all different."""

from collections import defaultdict

from cpknight.core.clock import paced
from cpknight.tours.model import CircuitModel


class PositionModel(CircuitModel):
    _strategy = "cpsat-position"

    def _form_one_circuit(self) -> None:
        problem, leaving, entering = self.problem, defaultdict(list), defaultdict(list)
        for (u, v), taken in paced(self._arcs.items()):
            leaving[u].append(taken)
            entering[v].append(taken)

        with self._part("the tour leaves each node once, and enters it once"):
            for node in paced(range(problem.size + (not problem.closed))):
                self.cp.add_exactly_one(leaving[node])
                self.cp.add_exactly_one(entering[node])

        first = 0 if problem.first is None else self._number(problem.first)
        self._number_the_steps(first if problem.closed else self._depot)
        with self._part("no two nodes share a position"):
            self.cp.add_all_different(self._positions.values())
