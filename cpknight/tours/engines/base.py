"""What the engines for tours have in common."""

from __future__ import annotations

from typing import ClassVar

from cpknight.graphs.adjacency import Ints
from cpknight.solving.engine import Engine, Fit, OneStep
from cpknight.tours.circuit import Circuit
from cpknight.tours.rules import MOVE_RULES, Rule


class TourEngine(Engine[Circuit, Ints]):
    """It takes account of the kinds of rule that it `keeps`. Any other kind makes it a relaxation."""

    keeps: ClassVar[tuple[type[Rule], ...]] = MOVE_RULES

    def suits(self, circuit: Circuit) -> bool:
        """Whether it can run, and is worth running."""
        return is_hamiltonian(circuit)

    def fit(self, circuit: Circuit) -> Fit:
        if not self.suits(circuit):
            return Fit.NONE
        return Fit.EXACT if circuit.has_only(*self.keeps) else Fit.RELAXED


class TourStep(TourEngine, OneStep[Circuit, Ints]):
    """The same for an engine that runs in one step."""


def is_hamiltonian(circuit: Circuit) -> bool:
    """Whether it visits every node, and has enough of them to be a cycle in a simple graph."""
    return circuit.visits_all and circuit.size >= 3
