"""A hint that is a whole solution, checked by the model and given values for all its variables.

CP-SAT may lose such a hint, or be stopped before it has looked at it. This search has little to decide, so it
runs first, and to its end.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found
from cpknight.core.result import Result
from cpknight.cpsat import solver
from cpknight.cpsat.encoding import Hints
from cpknight.cpsat.expressions import Assigned, flatten, leaves
from cpknight.cpsat.frozen import FrozenModel
from cpknight.graphs.adjacency import Ints

# The helpers of a whole solution follow from it, or nearly. If they are a hard problem, it was not whole.
_TUNING = {
    "fix_variables_to_their_hinted_value": True,
    "max_number_of_conflicts": 5_000,
    "max_deterministic_time": 2.0,
    "symmetry_level": 0,
}


def hinted_solution(model: FrozenModel[A], answer: A | None, hint: Any) -> Found[A] | None:
    """`hint` is the user's, and `answer` is the solution of the problem in it, if it has one."""
    if answer is None and hint is None:
        native = model.hinted_values()
        if not native:
            return None
        needed = model.encoding.variables()
        if not len(needed):
            needed = np.array([each.index for leaf in leaves(model.tracked) for each in flatten(leaf).vars])
        return _completed(model, Assigned.of(native), []) if np.isin(needed, list(native)).all() else None
    sums = _every_tracked_value(model, hint)
    if answer is None:
        return _completed(model, Assigned.of({}), sums) if sums else None
    for values in model.encoding.assignments(answer):
        # The answer counts even if the tracked values beside it are wrong.
        for pairs in (sums, []) if sums else ([],):
            if (found := _completed(model, values, pairs)) is not None:
                return found
    return None


def checked_point(model: FrozenModel[A], values: Ints) -> Found[A] | None:
    """Values for all the variables, as a solution, unless they break a constraint."""
    return _completed(model, Assigned(np.arange(len(values)), values), [])


def _every_tracked_value(model: FrozenModel[A], hint: Any) -> Hints:
    """Nothing, unless the hint has them all."""
    try:
        return model.tracked_pairs(hint.values if isinstance(hint, Result) else hint, is_whole=True)
    except InvalidSolution:
        return []


def _completed(model: FrozenModel[A], values: Assigned, sums: Hints) -> Found[A] | None:
    """The best solution in which some variables, by their indices, and some sums have these values."""
    fixed = model.fixing(sums)
    fixed.start_from_values(values)
    try:
        found = solver.run(fixed.cp, Options(workers=1).running(), _TUNING).values
    except solver.InvalidModel:  # A value is too large even to be compared with.
        return None
    return None if found is None else Found(model.encoding.decode(found), values=found)
