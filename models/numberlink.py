"""Numberlink, also called Arukone.

Join each two equal numbers by a path along rows and columns. The paths fill the grid, and never cross.
No path makes a U-turn, round three sides of a square of four cells.

An input file, if given, is written like the example.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import networkx as nx

import cpknight as ck

EXAMPLE = """5 5
1 - - - -
- - - 2 -
- - - 3 -
- - - 4 -
2 3 4 1 -
"""
Square = tuple[int, int]


def numberlink(grid: Sequence[Sequence[str]]) -> ck.CircuitModel:
    # A link outside the grid leads from the end of each path to the start of the next, so all are one cycle.
    squares, pairs = nx.grid_2d_graph(len(grid), len(grid[0])), ends(grid)
    graph = squares.copy()
    for number, ((_, end), (start, _)) in enumerate(pairwise([*pairs, pairs[0]])):
        nx.add_path(graph, [end, f"link {number}", start])
    model = ck.CircuitModel(ck.HamiltonianCycle(graph))

    # Each square has the number of its path, in binary. A move keeps it, and the ends have their own.
    for bit in range((len(pairs) - 1).bit_length()):
        digit = {square: model.cp.new_bool_var(f"digit {bit} of {square}") for square in squares}
        for one, other in squares.edges:
            model.cp.add_bool_or(~model.edge(one, other), ~digit[one], digit[other])
            model.cp.add_bool_or(~model.edge(one, other), digit[one], ~digit[other])
        for number, pair in enumerate(pairs):
            model.cp.add_bool_and(digit[end] if number >> bit & 1 else ~digit[end] for end in pair)

    # No path makes a U-turn.
    for row, column in squares:
        block = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column), (row, column)]
        if block[2] in squares:
            model.cp.add(sum(model.edge(u, v) for u, v in pairwise(block)) <= 2)
    return model


@dataclass(frozen=True)
class Numberlink(ck.Problem):
    """Join each two equal numbers. The paths fill the grid, never cross, and make no U-turns."""

    grid: Sequence[Sequence[str]]
    description = "Numberlink"

    def model(self) -> ck.CircuitModel:
        return numberlink(self.grid)

    def picture(self, cycle: ck.Tour | None) -> str:
        board = ck.Board.rectangle(len(self.grid), len(self.grid[0]))
        labels = {(row, column): self.grid[row][column] for pair in ends(self.grid) for row, column in pair}
        marks = dict.fromkeys(labels, "circle")
        return ck.draw(board, labels=labels, fills={}, marks=marks, paths=paths(cycle) if cycle else [])


def ends(grid: Sequence[Sequence[str]]) -> list[list[Square]]:
    squares = defaultdict(list)
    for row, line in enumerate(grid):
        for column, entry in enumerate(line):
            squares[entry].append((row, column))
    squares.pop("-", None)
    if not squares:
        raise ck.InputError("the grid has no numbers to join")
    if odd := [entry for entry, pair in squares.items() if len(pair) != 2]:
        raise ck.InputError(f"{odd[0]!r} must stand in the grid twice, not {len(squares[odd[0]])} times")
    return list(squares.values())


def paths(cycle: ck.Tour) -> list[list[Square]]:
    first = cycle.nodes.index("link 0")
    runs = groupby(cycle.nodes[first:] + cycle.nodes[:first], lambda node: isinstance(node, tuple))
    return [list(run) for is_in_the_grid, run in runs if is_in_the_grid]


def filled_in(grid: Sequence[Sequence[str]], cycle: ck.Tour) -> str:
    numbers = {square: grid[path[0][0]][path[0][1]] for path in paths(cycle) for square in path}
    return "\n".join(
        " ".join(f"{numbers[row, column]:>2}" for column in range(len(line))) for row, line in enumerate(grid)
    )


if __name__ == "__main__":
    from _grids import solve_each  # type: ignore[import-not-found]

    solve_each(numberlink, EXAMPLE, filled_in)
