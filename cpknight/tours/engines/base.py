"""What the engines for tours have in common."""

from __future__ import annotations

from typing import ClassVar

from cpknight.graphs.adjacency import Ints
from cpknight.solving.engine import Engine, Fit, OneShotEngine
from cpknight.tours.circuit import Circuit
from cpknight.tours.rules import MOVE_RULES, Rule


class TourEngine(Engine[Circuit, Ints]):
    """It takes account of the kinds of rule that it `handles`. Any other kind makes it a relaxation."""

    handles: ClassVar[tuple[type[Rule], ...]] = MOVE_RULES

    def suits(self, circuit: Circuit) -> bool:
        """Whether it can run, and is worth running."""
        return is_hamiltonian(circuit)

    def fit(self, circuit: Circuit) -> Fit:
        if not self.suits(circuit):
            return Fit.NONE
        return Fit.EXACT if circuit.has_only(*self.handles) else Fit.RELAXED


class OneShotTourEngine(TourEngine, OneShotEngine[Circuit, Ints]):
    """The same for an engine that runs to its end without giving others a turn."""


def is_hamiltonian(circuit: Circuit) -> bool:
    """Whether it visits every node, and has enough of them to be a cycle in a simple graph."""
    return circuit.visits_all and circuit.size >= 3
