"""A column for each row's queen, and an all-different constraint for each direction of attack."""

from cpknight.cpsat.searches import Choice
from cpknight.queens.encoding import QueensEncoding
from cpknight.queens.formulations.lines import keep_a_leap_apart, lines_of_the_queens


def state(queens: QueensEncoding) -> list[Choice]:
    columns = queens.every_column()

    with queens.stating(f"no two {queens.problem.piece}s share a column or a diagonal"):
        for lines in lines_of_the_queens(queens):
            queens.cp.add_all_different(lines)

    keep_a_leap_apart(queens)
    return list(columns.values())
