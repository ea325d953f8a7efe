"""A board in plain characters, with a mark of the caller's on each cell."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from cpknight.boards import Board
from cpknight.boards.network import cell_indices
from cpknight.boards.notation import column_name
from cpknight.boards.polygons import CUBE_NET
from cpknight.boards.region import as_cells
from cpknight.boards.tiling import Tiling
from cpknight.graphs.adjacency import Bools

EMPTY, HOLE = ".", "#"


def axis_labels(board: Board) -> tuple[list[str], list[str]]:
    """The labels of the rows and of the columns, which are the last two coordinates."""
    *_, rows, columns = [range(1), *_axes(board)]
    if board.has_square_names:
        ranks, files = range(len(rows), 0, -1), range(len(columns))
        return list(map(str, ranks)), list(map(column_name, files))
    return list(map(str, rows)) if len(board.shape) > 1 else [""], list(map(str, columns))


def layer_labels(board: Board) -> list[str]:
    """A box is shown as a layer for each value of its leading coordinates. Other boards are one layer."""
    if len(board.shape) <= 2:
        return [""]
    return [f"layer {','.join(map(str, leading))}" for leading in product(*_axes(board)[:-2])]


def _axes(board: Board) -> list[range]:
    return [range(first, first + side) for first, side in zip(board.region.corner, board.shape, strict=True)]


def has_grid(board: Board) -> bool:
    """Whether the cells can be shown in rows. Tiles of no known shape cannot."""
    return board.has_frame or board.surface.name in _SHAPES


def grid_width(board: Board) -> int:
    """How many cells the widest row has."""
    if not isinstance(board.lattice, Tiling) or not board.lattice.side:
        return board.shape[-1]
    return board.lattice.side * (4 if board.surface.name == "cube" else 2)


def grid_text(board: Board, cells: Sequence[Any], marks: Iterable[object]) -> str:
    """The frame, with each of `cells` showing its mark."""
    places = board.region.places_at()
    squares = np.full(board.region.volume, HOLE, dtype=object)
    squares[places] = EMPTY
    squares[places[cell_indices(board, cells)]] = [str(mark) for mark in marks]
    grid = _SHAPES.get(board.surface.name, _layers_text)(board, squares.tolist(), max(map(len, squares)))
    pairs = board.walls.pairs[~np.logical_or(*_drawn_walls(board))]
    ends = map(board.name, as_cells(board.region.coordinates_of(pairs.ravel())))
    listed = " ".join(f"{first}|{second}" for first, second in zip(ends, ends, strict=True))
    return f"{grid}\n{'other ' * (len(pairs) < len(board.walls))}walls: {listed}" if listed else grid


def _drawn_walls(board: Board) -> tuple[Bools, Bools]:
    """Which walls stand between two squares of a row, and which between two of a column."""
    first, second = board.walls.pairs.T
    rows, columns = (1, *board.shape)[-2:]
    is_drawn = board.lattice.is_chequered & (first // (rows * columns) == second // (rows * columns))
    return is_drawn & (second - first == 1) & (second % columns > 0), is_drawn & (second - first == columns)


def _layers_text(board: Board, squares: list[str], width: int) -> str:
    ranks, files = axis_labels(board)
    width, margin = max(width, *map(len, files)), max(map(len, ranks))
    walled_right, walled_below = (set(board.walls.pairs[kind, 0].tolist()) for kind in _drawn_walls(board))
    firsts, layers = iter(range(0, len(squares), len(files))), []
    for label in layer_labels(board):
        lines = [label] if label else []
        for rank, first in zip(ranks, firsts, strict=False):
            row = range(first, first + len(files))
            marks = "".join([squares[at].rjust(width) + ("|" if at in walled_right else " ") for at in row])
            lines.append(f"{rank:>{margin}}  {marks[:-1]}")
            if walled_below:
                under = " ".join(("-" if at in walled_below else " ") * width for at in row)
                lines.append(f"{'':>{margin}}  {under}".rstrip())
        if walled_below:
            lines.pop()  # Nothing is below the last row.
        lines.append(f"{'':>{margin}}  {' '.join(file.rjust(width) for file in files)}")
        layers.append("\n".join(lines))
    return "\n\n".join(layers)


def _cube_text(board: Board, squares: list[str], width: int) -> str:
    """The faces unfolded into a cross, each under the numbers of its tiles."""
    side = math.isqrt(len(squares) // 6)
    bands = [[[""] * (side + 1)] * 4 for _ in range(3)]
    for face, (band, slot) in enumerate(CUBE_NET):
        firsts = range(face * side * side, (face + 1) * side * side, side)
        rows = [" ".join(square.rjust(width) for square in squares[first : first + side]) for first in firsts]
        bands[band][slot] = [f"[{firsts.start}-{firsts.stop - 1}]", *rows]
    room = max(len(line) for band in bands for face in band for line in face)
    return "\n".join(
        "   ".join(line.ljust(room) for line in lines).rstrip()
        for band in bands
        for lines in zip(*band, strict=True)
    )


def _triangle_text(board: Board, squares: list[str], width: int) -> str:
    """Each row is labelled with its first tile's number."""
    side = math.isqrt(len(squares))
    margin = len(str((side - 1) ** 2))
    rows = [[""] * (side - 1 - row) + squares[row * row : (row + 1) ** 2] for row in range(side)]
    return "\n".join(
        f"{row * row:>{margin}}  {' '.join(square.rjust(width) for square in its_squares)}"
        for row, its_squares in enumerate(rows)
    )


def _hexagon_text(board: Board, squares: list[str], width: int) -> str:
    """Each row is half a cell beside the next. It is labelled with its first cell's coordinates."""
    side = board.shape[0]
    radius, half = side // 2, width // 2 + 1
    labelled = {}
    for rank in range(-radius, radius + 1):
        row = squares[(rank + radius) * side : (rank + radius + 1) * side]
        first = max(-rank, 0)
        inside = row[first : first + len(row) - abs(rank)]
        marks = " ".join(square.rjust(2 * half - 1) for square in inside)
        labelled[f"{rank},{first - radius}"] = " " * half * abs(rank) + marks
    margin = max(map(len, labelled))
    return "\n".join(f"{label:>{margin}}  {marks}" for label, marks in labelled.items())


_SHAPES = {"hexagon": _hexagon_text, "cube": _cube_text, "triangle": _triangle_text}
