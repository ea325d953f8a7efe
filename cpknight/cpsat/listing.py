"""Each solution once, however many assignments of the helper variables give it."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.options import Options
from cpknight.cpsat import solver
from cpknight.cpsat.expressions import Expressions
from cpknight.cpsat.parameters import Parameters
from cpknight.graphs.adjacency import Ints


def distinct_solutions(
    cp: cp_model.CpModel, identity: Expressions, options: Options, tuning: Parameters
) -> Iterator[Ints]:
    """One assignment for each value of `identity`.

    A free helper variable can repeat a solution a billion times. When repeats take over, the search starts
    again with the solutions so far forbidden and the restless variables pinned. It ends only after a pass
    with nothing pinned, so no solution is lost.
    """
    seen: dict[bytes, None] = {}
    restless: set[int] = set()
    pinned: dict[int, int] = {}
    while True:
        fresh = repeats = 0
        previous_key, previous = None, np.empty(0, dtype=np.int64)
        with closing(
            solver.run_to_list(_narrowed(cp, identity, seen, pinned), options, tuning)
        ) as assignments:
            for values in assignments:
                key = identity.key(values)
                if key not in seen:
                    seen[key] = None
                    fresh += 1
                    yield values
                else:
                    repeats += 1
                if key == previous_key:
                    restless.update(np.flatnonzero(values != previous).tolist())
                if repeats > 100 + 3 * fresh:
                    pinned = {index: int(values[index]) for index in restless}
                    break
                previous_key, previous = key, values
            else:
                if not pinned:
                    return
                pinned = {}


def _narrowed(
    cp: cp_model.CpModel, identity: Expressions, seen: dict[bytes, None], pinned: dict[int, int]
) -> cp_model.CpModel:
    if not seen:
        return cp
    narrowed = cp.clone()
    if variables := identity.as_variables(narrowed):
        narrowed.add_forbidden_assignments(variables, [np.frombuffer(key, np.int64).tolist() for key in seen])
    else:
        narrowed.add_bool_or([])
    for index, value in pinned.items():
        narrowed.add(narrowed.get_int_var_from_proto_index(index) == value)
    return narrowed
