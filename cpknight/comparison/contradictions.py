"""Answers to one problem that cannot both be right."""

import math
from collections.abc import Sequence

from cpknight.comparison.run import Run


def find_contradiction(runs: Sequence[Run]) -> str | None:
    """A sentence about two of these runs that disagree. A customised model is another task."""
    runs = [run for run in runs if not run.customised]
    found = [run for run in runs if run.has_solution]
    if not found:
        return None
    for run in runs:
        if run.status == "infeasible":
            return f"{_who(run)} says infeasible, but {_who(found[0])} found a solution"
    counted = [run for run in runs if run.count is not None]
    for run in counted:
        if run.count != counted[0].count:
            return f"{_who(counted[0])} counts {counted[0].count:,}, but {_who(run)} counts {run.count:,}"
    sign = -1 if runs[0].goal == "max" else 1
    costs = [(sign * run.objective, run) for run in found if run.objective is not None]
    if not costs:
        return None
    least, best = min(costs, key=lambda pair: pair[0])
    for run in runs:
        claim, word = (run.objective, "optimum") if run.status == "optimal" else (run.bound, "bound")
        if claim is not None and _is_less(least, sign * claim):
            return f"{_who(run)} says that the {word} is {claim}, but {_who(best)} reached {best.objective}"
    return None


def _is_less(a: float, b: float) -> bool:
    """Whole numbers are exact; floats may differ by how they were rounded."""
    return a < b and ((isinstance(a, int) and isinstance(b, int)) or not math.isclose(a, b, rel_tol=1e-9))


def _who(run: Run) -> str:
    return f"{run.strategy} (seed {run.seed})"
