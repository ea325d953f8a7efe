"""A board in plain characters, with a mark of the caller's on each cell."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from cpknight.boards import Board
from cpknight.boards.network import cell_indices
from cpknight.boards.notation import column_name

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
    return board.has_frame


def grid_text(board: Board, cells: Sequence[Any], marks: Iterable[object]) -> str:
    """The frame, with each of `cells` showing its mark."""
    region = board.region
    places = region.places(region.coordinates())
    squares = np.full(region.volume, HOLE, dtype=object)
    squares[places] = EMPTY
    squares[places[cell_indices(board, cells)]] = [str(mark) for mark in marks]
    ranks, files = axis_labels(board)
    layers = squares.reshape(-1, len(ranks), len(files)).tolist()
    width = max(map(len, squares))
    if board.surface.hexagonal:
        return _hexagon_text(layers[0], ranks, width)
    width = max(width, *map(len, files))
    return "\n\n".join(
        "\n".join(filter(None, [label, _table([*layer, files], [*ranks, ""], width)]))
        for label, layer in zip(layer_labels(board), layers, strict=True)
    )


def _table(rows: list[list[str]], ranks: list[str], width: int) -> str:
    margin = max(map(len, ranks))
    return "\n".join(
        f"{rank:>{margin}}  {' '.join([square.rjust(width) for square in row])}"
        for rank, row in zip(ranks, rows, strict=True)
    )


def _hexagon_text(rows: list[list[str]], ranks: list[str], width: int) -> str:
    """Each row is half a cell beside the next. It is labelled with its first cell's coordinates."""
    radius, half = len(rows) // 2, width // 2 + 1
    labelled = {}
    for rank, row in zip(map(int, ranks), rows, strict=True):
        first = max(-rank, 0)
        inside = row[first : first + len(row) - abs(rank)]
        squares = " ".join(square.rjust(2 * half - 1) for square in inside)
        labelled[f"{rank},{first - radius}"] = " " * half * abs(rank) + squares
    margin = max(map(len, labelled))
    return "\n".join(f"{label:>{margin}}  {squares}" for label, squares in labelled.items())
