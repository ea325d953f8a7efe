"""Lines of attack: sets of cells of which any two attack each other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from cpknight.boards import tile_moves
from cpknight.boards.board import Board
from cpknight.boards.moves import NOWHERE, leap, leaps, move_network, ride, ride_offsets
from cpknight.boards.pieces import Piece
from cpknight.boards.region import Offset
from cpknight.core.clock import check_time, paced
from cpknight.core.limits import MAX_CELLS, check_limit
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.network import GraphNetwork

if TYPE_CHECKING:
    import networkx as nx

Line = tuple[int, ...]


def directions(board: Board | None, piece: Piece) -> list[Offset]:
    """The piece's riding offsets, one from each opposite pair. Tiles have none, and nor has a graph."""
    if board is None or not board.has_frame:
        return []
    origin = (0,) * len(board.shape)
    return [offset for offset in ride_offsets(board, piece) if offset > origin]


def _opposite(offset: Offset) -> Offset:
    return tuple(-length for length in offset)


def has_parallel_lines(board: Board | None) -> bool:
    """Whether each direction's lines split the board. A flip turns a line, and a user's `step` may too."""
    if board is None or not board.has_frame or board.has_own_step:
        return False
    return board.surface.name not in ("mobius", "klein")


def line_numbers(board: Board, direction: Offset) -> Ints:
    """Which line in `direction` each cell is on, for a board with parallel lines."""
    following = leap(board, board.region.coordinates(), direction)
    cells = np.flatnonzero(following != NOWHERE)
    return Adjacency.from_arcs(len(board), cells, following[cells]).components()[1]


def lines_of_attack(board: Board | nx.Graph, piece: Piece) -> list[Line]:
    """Lines of cell indices that between them hold every attack. A leap is a line of two.

    So is each edge of a graph, whichever way it points.
    """
    if not isinstance(board, Board):
        moves = GraphNetwork(board).adjacency
        arcs = zip(moves.tails.tolist(), moves.heads.tolist(), strict=True)
        return sorted({(min(arc), max(arc)) for arc in paced(arcs)})
    check_limit(len(board), MAX_CELLS, "cells", f"the {board.description}")
    if not board.has_frame:
        return tile_moves.lines_of_attack(board, piece)
    return sorted({*_ride_lines(board, piece), *leap_lines(board, piece)})


def _ride_lines(board: Board, piece: Piece) -> set[Line]:
    lines = {line for direction in directions(board, piece) for line in paced(_lines_along(board, direction))}
    if board.has_own_step:
        lines = _made_safe(lines, move_network(board, piece).adjacency)
    return {line for line in lines if len(line) > 1}


def leap_lines(board: Board, piece: Piece) -> set[Line]:
    origins = board.region.coordinates()
    return {
        (min(cell, target), max(cell, target))
        for way in leaps(board, piece)
        for cell, target in paced(enumerate(leap(board, origins, *way).tolist()))
        if target not in (NOWHERE, cell)
    }


def _lines_along(board: Board, direction: Offset) -> Iterator[Line]:
    if has_parallel_lines(board):
        numbers = line_numbers(board, direction)
        cells, ends = np.argsort(numbers, kind="stable").tolist(), np.cumsum(np.bincount(numbers)).tolist()
        return (tuple(cells[first:last]) for first, last in pairwise([0, *ends]))
    origins = board.region.coordinates()
    reach = [*ride(board, origins, direction), *ride(board, origins, _opposite(direction))]
    rows = np.column_stack([np.arange(len(board)), *reach])
    return (tuple(sorted(set(row.tolist()) - {NOWHERE})) for row in rows)


def _made_safe(lines: set[Line], attacks: Adjacency) -> set[Line]:
    """On a user's surface two cells of one line need not see each other. Such a line becomes its pairs."""
    seen = [{cell, *others} for cell, others in paced(enumerate(attacks.lists()))]
    safe = set()
    for line in lines:
        check_time()
        if all(seen[cell].issuperset(line) for cell in line):
            safe.add(line)
        else:
            safe.update((min(a, b), max(a, b)) for a in line for b in seen[a].intersection(line) if a != b)
    return safe
