"""The circuit model on a bare numbered graph, for methods that give it only a piece of their problem."""

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import paced
from cpknight.core.limits import MAX_MODEL_VARIABLES, check_limit
from cpknight.core.options import Options
from cpknight.cpsat import engine
from cpknight.cpsat.parameters import Parameters
from cpknight.graphs.adjacency import Adjacency


def find_cycle(graph: Adjacency, options: Options, tuning: Parameters | None = None) -> list[int] | None:
    """A Hamiltonian cycle of an undirected graph, or None if there is proved to be none.

    Raises `TimeLimitExceeded` if time, or a limit in `tuning`, runs out first.
    """
    if len(graph) < 3 or graph.degrees.min() < 2:
        return None
    check_limit(len(graph.heads), MAX_MODEL_VARIABLES, "variables", "the circuit model")
    cp = cp_model.CpModel()
    arcs = zip(graph.tails.tolist(), graph.heads.tolist(), strict=True)
    cp.add_circuit([(tail, head, cp.new_bool_var("")) for tail, head in paced(arcs)])
    taken = engine.run(cp, options, tuning or {}).decided(options)
    if taken is None:
        return None
    following, order = graph.heads[np.flatnonzero(taken)].tolist(), [0]
    for _ in range(len(graph) - 1):
        order.append(following[order[-1]])
    return order
