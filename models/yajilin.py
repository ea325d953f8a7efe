"""Yajilin.

Shade some squares, and draw one loop along rows and columns through all the others that have no clue. Shaded
squares do not share a side. A clue says how many shaded squares lie in the direction of its arrow.

An input file, if given, is written like the example: `2n` is a 2 that points north, and `#` is a clue that
says nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx

import cpknight as ck

EXAMPLE = """6 6
-   -   -   -   -   -
-   -   1n  -   -   -
-   -   -   -   -   -
-   -   -   -   -   -
2e  -   -   1n  -   -
-   -   -   -   -   -
"""
STEPS = {"n": (-1, 0), "s": (1, 0), "e": (0, 1), "w": (0, -1)}


def yajilin(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # One loop runs through some of the squares without a clue. Those that it misses are shaded.
    squares, given = nx.grid_2d_graph(len(grid), len(grid[0])), clues(grid)
    squares.remove_nodes_from(given)
    model = ck.CircuitModel(ck.SimpleCycle(squares))

    # No two shaded squares share a side.
    for one, other in squares.edges:
        model.cp.add_bool_or(model.visits(one), model.visits(other))

    # Each arrow points at as many shaded squares as its number.
    for (row, column), clue in given.items():
        if clue != "#":
            down, across = STEPS[clue[-1]]
            ray = [(row + step * down, column + step * across) for step in range(1, len(grid) + len(grid[0]))]
            model.cp.add(sum(1 - model.visits(each) for each in ray if each in squares) == int(clue[:-1]))
    return model


@dataclass(frozen=True)
class Yajilin(ck.Problem):
    """Shade squares, no two side by side, and draw one loop through all the other empty ones. A clue counts
    the shaded squares in the direction of its arrow."""

    grid: Sequence[Sequence[str]]
    description = "Yajilin"

    def model(self) -> ck.CircuitModel:
        return yajilin(self.grid)

    def picture(self, loop: ck.Tour | None) -> str:
        board, given = ck.Board.rectangle(len(self.grid), len(self.grid[0])), clues(self.grid)
        labels = {
            square: clue.translate(str.maketrans("nsew", "↑↓→←", "#")) for square, clue in given.items()
        }
        shaded = set(board) - set(loop.nodes) if loop else ()
        fills = dict.fromkeys(shaded, "dimgray") | dict.fromkeys(given, "gainsboro")
        return ck.draw(board, labels=labels, fills=fills, paths=[loop] if loop else [])


def clues(grid: Sequence[Sequence[str]]) -> dict[tuple[int, int], str]:
    entries = {(row, column): entry for row, line in enumerate(grid) for column, entry in enumerate(line)}
    if strange := [
        entry for entry in entries.values() if not re.fullmatch(r"-|#|\d{1,4}[nsew]", entry.lower())
    ]:
        raise ck.InputError(f"{strange[0]!r} is not a clue such as 2n, # for a blank one, or - for none")
    return {square: entry.lower() for square, entry in entries.items() if entry != "-"}


if __name__ == "__main__":
    from _grids import solve_each  # type: ignore[import-not-found]

    solve_each(yajilin, EXAMPLE)
