"""Slitherlink.

Draw one loop along the sides of a grid's squares. It never touches or crosses itself. A number in a square
says how many of that square's four sides are on the loop.

An input file, if given, is written like the example.
"""

from collections.abc import Sequence
from itertools import pairwise

import networkx as nx

import cpknight as ck

EXAMPLE = """5 5
2 3 2 - 3
- 3 - - 2
- - - - 2
3 - 3 2 2
- - - - -
"""


def slitherlink(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # One loop runs through some of the squares' corners.
    model = ck.CircuitModel(ck.SimpleCycle(nx.grid_2d_graph(len(grid) + 1, len(grid[0]) + 1)))

    # It takes as many sides of each numbered square as the number says.
    for (row, column), number in numbers(grid).items():
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column), (row, column)]
        model.cp.add(sum(model.edge(u, v) for u, v in pairwise(corners)) == number)
    return model


def numbers(grid: Sequence[Sequence[str]]) -> dict[tuple[int, int], int]:
    entries = {(row, column): entry for row, line in enumerate(grid) for column, entry in enumerate(line)}
    if strange := set(entries.values()) - set("-01234"):
        raise ck.InputError(f"{min(strange)!r} is neither a number from 0 to 4 nor -, an empty square")
    return {square: int(entry) for square, entry in entries.items() if entry != "-"}


if __name__ == "__main__":
    from _grids import solve_each  # type: ignore[import-not-found]

    solve_each(slitherlink, EXAMPLE)
