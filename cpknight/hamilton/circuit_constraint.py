"""The circuit constraint, and the model of a bare numbered graph that has nothing else."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import paced
from cpknight.core.limits import MAX_MODEL_VARIABLES, check_limit
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.cpsat import solver
from cpknight.cpsat.parameters import Parameters
from cpknight.graphs.adjacency import Adjacency


def add_circuit(
    cp: cp_model.CpModel,
    arcs: Iterable[tuple[int, int, cp_model.LiteralT]],
    visits: Iterable[tuple[int, Any]],
) -> None:
    """The arcs whose literals are true form one circuit, through just the nodes whose literals are true."""
    # CP-SAT skips a node by taking its loop. A node with no loop and no arc would be ignored, not missed.
    loops = ((node, node, ~visited) for node, visited in visits)
    cp.add_circuit(list(paced(chain(arcs, loops))))


def find_cycle(graph: Adjacency, options: Options, tuning: Parameters | None = None) -> list[int] | Refuted:
    """A Hamiltonian cycle of an undirected graph.

    Raises `TimeLimitExceeded` if time, or a limit in `tuning`, runs out first.
    """
    if len(graph) < 3 or graph.degrees.min() < 2:
        return Refuted()
    check_limit(len(graph.heads), MAX_MODEL_VARIABLES, "variables", "the circuit model")
    cp = cp_model.CpModel()
    arcs = zip(graph.tails.tolist(), graph.heads.tolist(), strict=True)
    add_circuit(cp, ((tail, head, cp.new_bool_var("")) for tail, head in arcs), visits=())
    taken = solver.run(cp, options, tuning or {}).decided(options)
    if isinstance(taken, Refuted):
        return taken
    following, order = graph.heads[np.flatnonzero(taken)].tolist(), [0]
    for _ in range(len(graph) - 1):
        order.append(following[order[-1]])
    return order
