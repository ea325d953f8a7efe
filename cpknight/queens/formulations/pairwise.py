"""A column for each row's queen, and a disequality for each two queens and each direction of attack."""

from itertools import combinations

from cpknight.core.clock import paced
from cpknight.cpsat.searches import Choice
from cpknight.queens.encoding import QueensEncoding
from cpknight.queens.formulations.lines import keep_a_leap_apart, lines_of_the_queens


def state(queens: QueensEncoding) -> list[Choice]:
    columns = queens.every_column()
    queens.check_size(len(columns) ** 2)

    with queens.stating(f"these two {queens.problem.piece}s share no column and no diagonal"):
        for lines in lines_of_the_queens(queens):
            for one, other in paced(combinations(lines, 2)):
                queens.cp.add(one != other)

    keep_a_leap_apart(queens)
    return list(columns.values())
