"""Which of a user's constraints say no more than `placed` and `blocked` could."""

from __future__ import annotations

from typing import cast

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.cpsat.constraints import Unreadable
from cpknight.cpsat.frozen import FrozenModel
from cpknight.queens.encoding import QueensEncoding
from cpknight.queens.packing import Packing
from cpknight.queens.solution import Placement


def compile_model(model: FrozenModel[Placement]) -> Packing:
    encoding, parsed, is_other = (
        cast(QueensEncoding, model.encoding),
        model.parsed,
        not model.has_problems_objective,
    )
    problem, cells, rows = encoding.problem, encoding.cells(), encoding.rows()
    if isinstance(parsed, Unreadable):
        return Packing(problem, (parsed,), is_other)
    placed, blocked, others = list(problem.placed), list(problem.blocked), []
    for constraint in paced(parsed.users_rules):
        forced = parsed.forced_by(constraint)
        if forced is None or not all(index in cells or index in rows for index in forced):
            others.append(constraint)
            continue
        for index, value in forced.items():
            (placed if value or index in rows else blocked).append(
                cells[index] if index in cells else (rows[index], value)
            )
    if len(others) < len(parsed.users_rules):
        try:
            problem = problem.with_arguments(placed=placed, blocked=blocked)
        except InputError:
            # Too many are placed, or one is off the board or on a blocked cell. The model will tell.
            others = list(parsed.users_rules)
    return Packing(problem, tuple(others), is_other)
