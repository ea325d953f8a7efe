"""The textbook ways to keep queens apart. Each is a file of this folder."""

import numpy as np

from cpknight.boards.lines import directions, has_parallel_lines, line_numbers
from cpknight.core.formulations import Formulation
from cpknight.core.limits import MAX_MODEL_VARIABLES, check_limit
from cpknight.queens.base import QueensProblem

ALONG_A_ROW = (0, 1)


def _has_one_queen_per_row(problem: QueensProblem) -> bool:
    board = problem.place
    if not has_parallel_lines(problem.board_or_none) or ALONG_A_ROW not in directions(board, problem.piece):
        return False
    if problem.number != board.shape[0]:
        return False
    if board.is_unbroken:
        return True
    check_limit(
        board.region.volume, MAX_MODEL_VARIABLES, "variables", f"the model for the {problem.description}"
    )
    rows, lines = board.region.coordinates()[0], line_numbers(board, ALONG_A_ROW)
    return len(np.unique(rows)) == len(np.unique(lines)) == board.shape[0]


def by_rows(problem: QueensProblem) -> str | None:
    return None if _has_one_queen_per_row(problem) else "needs a board on which each row has just one piece"


FORMULATIONS = {
    "all-different": Formulation(f"{__name__}.all_different", by_rows),
    "pairwise": Formulation(f"{__name__}.pairwise", by_rows),
    "boolean": Formulation(f"{__name__}.boolean"),
}
