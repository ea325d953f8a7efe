"""From a tour problem, and whatever a user has added to its model, to one `Circuit`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.distances import Distances
from cpknight.graphs.sparse import SparseDistances
from cpknight.tours.base import TourProblem
from cpknight.tours.circuit import Circuit, OpaqueObjective, Weights

if TYPE_CHECKING:
    from cpknight.cpsat.frozen import FrozenModel


def compile_tour(problem: TourProblem, model: FrozenModel[Ints] | None = None) -> Circuit:
    """The keywords become rules directly, so a problem compiles without a model, and without CP-SAT."""
    circuit = problem.as_circuit
    if model is not None:
        from cpknight.tours.recognition import users_rules

        circuit = replace(circuit, rules=(*circuit.rules, *users_rules(model)))
        if not model.has_problems_objective:
            return circuit.with_objective(None if model.objective is None else OpaqueObjective())
    return circuit.with_objective(_weights(problem, circuit)) if problem.has_objective else circuit


def _weights(problem: TourProblem, circuit: Circuit) -> Weights:
    if problem.weight is None:
        return Weights(None, problem.maximises)
    if isinstance(circuit.allowed, Distances):
        return Weights(circuit.allowed)
    graph, labels, sign = circuit.graph, problem.all_moves.labels, -1 if problem.maximises else 1
    weights = problem.weights(paced(zip(labels(graph.tails), labels(graph.heads), strict=True)))
    return Weights(
        SparseDistances(graph, [sign * weight for weight in weights], directed=circuit.directed),
        problem.maximises,
    )
