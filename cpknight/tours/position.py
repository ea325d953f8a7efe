"""The other textbook model of a tour: a step number for each node, all different."""

from collections import defaultdict

from cpknight.core.clock import paced
from cpknight.tours.model import DEPOT, CircuitModel


class PositionModel(CircuitModel):
    _strategy = "cpsat-position"

    def _form_one_circuit(self) -> None:
        problem, nodes = self.problem, list(self._graph)
        leaving, entering = defaultdict(list), defaultdict(list)
        for (u, v), taken in paced(self._arcs.items()):
            leaving[u].append(taken)
            entering[v].append(taken)

        # The tour leaves each node once, and enters it once.
        for node in paced(nodes if problem.closed else [*nodes, DEPOT]):
            self.cp.add_exactly_one(leaving[node])
            self.cp.add_exactly_one(entering[node])

        # Each move leads to the next step number, and no two nodes share one.
        first = nodes[0] if problem.start is None else problem.start
        self._number_the_steps(first if problem.closed else DEPOT)
        self.cp.add_all_different(self._positions.values())
