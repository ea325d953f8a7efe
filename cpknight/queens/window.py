"""The queens model on bare numbered cells, for methods that give it only a piece of their problem."""

import numpy as np
from ortools.sat.python import cp_model

from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.outcomes import GaveUp
from cpknight.cpsat import solver
from cpknight.cpsat.parameters import LEAN
from cpknight.graphs.adjacency import Ints

EFFORT = 2_000  # In conflicts: a window is only worth solving if it is easy.


def choose_apart(size: int, lines: list[Ints], pairs: list[Ints], number: int, options: Options) -> Ints:
    """`number` of the cells, with no two on a line and no pair together. Raises `GaveUp` unless that is easy.

    `lines` has, for each direction, the line through each cell.
    """
    cp = cp_model.CpModel()
    # The search follows the order of the variables, so shuffling them lets the seed choose the answer.
    variables = [cp.new_bool_var("") for _ in paced(range(size))]
    shuffled = np.random.default_rng(options.seed).permutation(size)
    chosen = [variables[index] for index in shuffled.tolist()]
    is_counted = False
    for numbers in lines:
        order = np.argsort(numbers, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)
        if len(groups) < number:
            raise GaveUp
        # With no line to spare each needs a piece, which propagates far better than a sum does.
        is_counted |= len(groups) == number
        rule = cp.add_exactly_one if len(groups) == number else cp.add_at_most_one
        for group in paced(groups):
            rule([chosen[cell] for cell in group.tolist()])
    for first, second in paced(pair for batch in pairs for pair in batch.tolist()):
        cp.add_at_most_one(chosen[first], chosen[second])
    if not is_counted:
        cp.add(cp_model.LinearExpr.sum(chosen) == number)
    values = solver.run(cp, options, {**LEAN, "max_number_of_conflicts": EFFORT}).values
    if values is None:
        raise GaveUp
    return np.flatnonzero(values[shuffled])
