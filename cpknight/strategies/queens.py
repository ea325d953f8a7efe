"""`auto` and `patch` for queens."""

from dataclasses import replace

from cpknight.boards.lines import directions
from cpknight.problems import Options, Queens, Result, Status
from cpknight.problems.checks.queens import straight_lines
from cpknight.strategies.patch.queens import can_patch, patch_queens
from cpknight.strategies.proofs.queens import refute_at_a_glance, with_blame

# On a board this small, the first window would be the whole of it.
FEW_CELLS = 150


def auto(problem: Queens, options: Options) -> Result:
    from cpknight.strategies import models

    if (proof := refute_at_a_glance(problem)) is not None:
        return proof
    number = _most_that_could_fit(problem) if problem.number == "max" else problem.number
    if number is not None and problem.size > FEW_CELLS and can_patch(problem):
        stats: dict[str, int] = {}
        if (placement := patch_queens(problem, number, options, stats)) is not None:
            status = Status.OPTIMAL if problem.has_objective else Status.FEASIBLE
            return Result(status=status, solution=placement, strategy="patch", stats=stats)
    result = models.solve_quickly_or_fully(problem, options)
    return with_blame(result, problem, options) if result.status is Status.INFEASIBLE else result


def by_patching(problem: Queens, options: Options) -> Result:
    return replace(auto(problem, options), strategy="patch")


def _most_that_could_fit(problem: Queens) -> int | None:
    board = problem.board
    ways = directions(board, problem.piece) if board.is_flat else ()
    return min((straight_lines(board, way) for way in ways), default=None)
