"""A kernel as a CP-SAT circuit over its links, which skips the nodes that paths run through."""

from __future__ import annotations

from collections.abc import Generator
from functools import cache
from itertools import count

from ortools.sat.python import cp_model

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import Undecided
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.core.race import Steps
from cpknight.cpsat import solver
from cpknight.cpsat.parameters import LEAN, Parameters, has_own_limit, new_solver
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.circuit_constraint import add_circuit
from cpknight.hamilton.kernel import Kernel
from cpknight.hamilton.patching.cycles import walk_cycle

FIRST_WORK_PER_EDGE = 5e-4
POLL_SECONDS = 0.001
WORK_PER_POLL = 0.1


def circuit_steps(kernel: Kernel, options: Options, threads: int) -> Steps[Ints | Refuted]:
    """Take turns, of doubling length, at a lean search of the kernel and a full one of the whole graph.

    The first finds cycles sooner; the second has the linear relaxation that many proofs need. With no
    `threads` of its own, the search holds up the caller for each turn.
    """
    whole = cache(lambda: Kernel.of_edges(kernel.graph))
    model_of = cache(lambda its_kernel: _model(its_kernel))
    for turn in count():
        work = FIRST_WORK_PER_EDGE * len(kernel.graph.heads) / 2 * 2 ** (turn // 2)
        its_kernel, tuning = (whole(), {}) if turn % 2 else (kernel, LEAN)
        tuning = {**tuning, "num_workers": max(1, threads), "max_deterministic_time": work}
        if threads:
            response = yield from _in_background(model_of(its_kernel), options, tuning)
        else:
            yield 4 * work
            response = solver.run(model_of(its_kernel), options, tuning)
        if response.is_refuted:
            break
        if response.values is not None:
            return walk_cycle(its_kernel.cover(response.values > 0))
        if has_own_limit(options, {}):  # The user's limit would end every later turn too.
            check_time()
            raise Undecided
    return Refuted()


def _in_background(
    cp: cp_model.CpModel, options: Options, tuning: Parameters
) -> Generator[float, None, solver.Response]:
    with solver.BackgroundSolve(cp, new_solver(options, tuning)) as search:
        while not search.done.wait(POLL_SECONDS):
            yield WORK_PER_POLL
    return search.response()


def _model(kernel: Kernel) -> cp_model.CpModel:
    """The kernel's variables come first, in their own order."""
    cp = cp_model.CpModel()
    literal: dict[int, cp_model.LiteralT] = {}
    for number in paced(range(1, kernel.variables + 1)):
        variable = cp.new_bool_var("")
        literal[number], literal[-number] = variable, ~variable
    for clause in paced(kernel.clauses):
        cp.add_bool_or([literal[number] for number in clause])
    for choices in paced(kernel.exactly_ones):
        cp.add_exactly_one([literal[number] for number in choices])

    place = {node: place for place, node in enumerate(kernel.covered)}
    arcs = []
    for u, v, link in paced(kernel.links.tolist()):
        forwards, backwards = cp.new_bool_var(""), cp.new_bool_var("")
        cp.add_exactly_one(forwards, backwards, literal[-link])
        arcs += [(place[u], place[v], forwards), (place[v], place[u], backwards)]
    add_circuit(cp, arcs, ((place[node], literal[-covered]) for node, covered in kernel.covered.items()))
    return cp
