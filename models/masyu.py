"""Masyu.

Draw one loop through the centres of some of a grid's squares, along rows and columns, that passes through
every pearl. At a white pearl it goes straight on, and turns in the square before or after. At a black pearl
it turns, and goes straight on in both the square before and the square after.

An input file, if given, is written like the example, with `w` and `b` for the pearls.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
from ortools.sat.python.cp_model import IntVar

import cpknight as ck

EXAMPLE = """6 6
- - - - - -
- - - - - -
- b - - - -
- - - w - -
b - w - - -
- - - - - -
"""


def masyu(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # One loop runs through all the pearls, and any other squares.
    squares, colours = nx.grid_2d_graph(len(grid), len(grid[0])), pearls(grid)
    model = ck.CircuitModel(ck.SimpleCycle(squares, through=list(colours)))
    cp, never = model.cp, model.cp.new_constant(0)

    def moves_along(line: list[tuple[int, int]]) -> list[IntVar]:
        return [model.edge(u, v) if squares.has_edge(u, v) else never for u, v in pairwise(line)]

    for (row, column), colour in colours.items():
        for down, across in [(0, 1), (1, 0)]:
            # The two moves on each side of the pearl, in its row and then in its column.
            line = [(row + step * down, column + step * across) for step in range(-2, 3)]
            far_before, before, after, far_after = moves_along(line)
            if colour == "w":
                # The loop goes straight through, but not straight on at both ends.
                cp.add(before == after)
                cp.add_bool_or(~far_before, ~before, ~far_after)
            else:
                # The loop leaves on just one side, and goes on for a second move.
                cp.add_exactly_one(before, after)
                cp.add_implication(before, far_before)
                cp.add_implication(after, far_after)
    return model


@dataclass(frozen=True)
class Masyu(ck.Problem):
    """Draw one loop through every pearl. It goes straight through a white one and turns just before or after;
    it turns at a black one and goes straight both before and after."""

    grid: Sequence[Sequence[str]]
    description = "Masyu"

    def model(self) -> ck.CircuitModel:
        return masyu(self.grid)

    def picture(self, loop: ck.Tour | None) -> str:
        marks = {
            square: "circle" if colour == "w" else "disc" for square, colour in pearls(self.grid).items()
        }
        board = ck.Board.rectangle(len(self.grid), len(self.grid[0]))
        return ck.draw(board, fills={}, marks=marks, paths=[loop] if loop else [])


def pearls(grid: Sequence[Sequence[str]]) -> dict[tuple[int, int], str]:
    entries = {(row, column): entry for row, line in enumerate(grid) for column, entry in enumerate(line)}
    if strange := set(entries.values()) - set("-wb"):
        raise ck.InputError(f"{min(strange)!r} is neither a pearl, w or b, nor -, an empty square")
    return {square: entry for square, entry in entries.items() if entry != "-"}


if __name__ == "__main__":
    from _grids import solve_each  # type: ignore[import-not-found]

    solve_each(masyu, EXAMPLE)
