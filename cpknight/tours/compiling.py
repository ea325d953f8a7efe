"""From a tour problem, and whatever a user has added to its model, to one `Circuit`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from cpknight.graphs.adjacency import Ints
from cpknight.graphs.distances import Distances
from cpknight.graphs.sparse import SparseDistances
from cpknight.tours.base import TourProblem
from cpknight.tours.circuit import Circuit, Weights

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel


def compile_tour(problem: TourProblem, model: FrozenModel[Ints] | None = None) -> Circuit:
    """The keywords become rules directly, so a problem compiles without a model, and without CP-SAT."""
    circuit = problem.as_circuit
    if model is not None:
        from cpknight.tours.objectives import users_objective
        from cpknight.tours.recognition import users_rules

        circuit = replace(circuit, rules=(*circuit.rules, *users_rules(model)))
        if not model.has_problems_objective:
            return circuit.with_objective(
                None if model.objective is None else users_objective(model, circuit)
            )
    return circuit.with_objective(_weights(problem, circuit)) if problem.has_objective else circuit


def _weights(problem: TourProblem, circuit: Circuit) -> Weights:
    if problem.weight is None:
        return Weights(None, problem.maximises)
    if isinstance(circuit.allowed, Distances) and not problem.maximises:
        return Weights(circuit.allowed)
    graph, sign = circuit.graph, -1 if problem.maximises else 1
    weights = problem.weights_between(graph.tails, graph.heads)
    return Weights(
        SparseDistances(graph, [sign * weight for weight in weights], directed=circuit.directed),
        problem.maximises,
    )
