"""Where a piece can go, for many cells at once. Every problem gets its moves from here."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from cpknight.boards.network import BoardNetwork
from cpknight.boards.pieces import Piece, offsets
from cpknight.boards.region import MAX_PLACES, Offset, as_cells
from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_CELLS, MAX_MOVES, check_limit
from cpknight.graphs.adjacency import Adjacency, Ints

if TYPE_CHECKING:
    from cpknight.boards.board import Board

NOWHERE = -1


def leap_offsets(board: Board, piece: Piece) -> tuple[Offset, ...]:
    return offsets(piece, len(board.shape), board.surface.hexagonal, rides=False)


def ride_offsets(board: Board, piece: Piece) -> tuple[Offset, ...]:
    return offsets(piece, len(board.shape), board.surface.hexagonal, rides=True)


def leap(board: Board, origins: Ints, offset: Offset) -> Ints:
    """The index of the cell that `offset` leads to from each of the coordinates, or NOWHERE."""
    if board.has_own_step:
        return _leap_one_by_one(board, origins, offset)
    targets = [axis + length for axis, length in zip(origins, offset, strict=True)]
    if board.surface.glue is not None:
        targets = list(board.surface.glue(targets, board.shape))
    return board.region.indices(targets)


def _leap_one_by_one(board: Board, origins: Ints, offset: Offset) -> Ints:
    targets = np.empty_like(origins)
    outside = tuple(first - 1 for first in board.region.corner)
    for number, cell in enumerate(as_cells(origins)):
        target = board.step(cell, offset)
        if target is None:
            target = outside
        elif not _is_cell(target, len(cell)):
            raise InputError(
                f"{type(board).__name__}.step({cell}, {offset}) gave {quote(target)}, "
                f"but it must give None or a tuple of {len(cell)} whole numbers"
            )
        targets[:, number] = target if max(map(abs, target)) <= 2 * MAX_PLACES else outside
    return board.region.indices(targets)


def _is_cell(target: object, dimensions: int) -> bool:
    return (
        isinstance(target, tuple | list)
        and len(target) == dimensions
        and all(isinstance(coordinate, int | np.integer) for coordinate in target)
    )


def ride(board: Board, origins: Ints, offset: Offset) -> Iterator[Ints]:
    """The first, second, ... cell of the line from each of the coordinates; NOWHERE once it has ended."""
    homes = board.region.indices(origins)
    riding = np.arange(len(homes))
    first = previous = np.full(len(homes), NOWHERE)
    # A line can cross itself, as on the Klein bottle, so it repeats only when its first move does.
    for distance in range(1, 2 * len(board) + 2):
        targets = np.full(len(homes), NOWHERE)
        targets[riding] = leap(board, origins[:, riding], tuple(distance * length for length in offset))
        if distance == 1:
            first = targets
        targets[(previous == homes) & (targets == first)] = NOWHERE
        riding = np.flatnonzero(targets != NOWHERE)
        if not len(riding):
            return
        yield targets
        previous = targets


def check_size(board: Board, piece: Piece) -> None:
    """Refuse a board whose moves would not fit in memory."""
    check_limit(len(board), MAX_CELLS, "cells", f"the {board.description}")
    longest_line = min(max(board.shape), len(board))
    moves = len(leap_offsets(board, piece)) + len(ride_offsets(board, piece)) * longest_line
    check_limit(len(board) * moves, MAX_MOVES, "moves to consider", f"the {piece} on the {board.description}")


def move_network(board: Board, piece: Piece) -> BoardNetwork:
    check_size(board, piece)
    origins = board.region.coordinates()
    leaps = (leap(board, origins, offset) for offset in leap_offsets(board, piece))
    columns = []
    for targets in chain(leaps, *(ride(board, origins, offset) for offset in ride_offsets(board, piece))):
        check_time()
        columns.append(targets.astype(np.int32))
    table = np.stack(columns, axis=1) if columns else np.empty((len(board), 0), dtype=np.int32)
    if not board.is_flat or ride_offsets(board, piece):
        _drop_repeats(table)
    legal = table != NOWHERE
    starts = np.zeros(len(board) + 1, dtype=np.int32)
    np.cumsum(np.count_nonzero(legal, axis=1), out=starts[1:])
    network = BoardNetwork(board, Adjacency(starts, table[legal]))
    if board.has_own_step:
        _check_reversible(network)
    return network


def _drop_repeats(table: Ints) -> None:
    """Keep only the first way from each cell to each other cell."""
    table[table == np.arange(len(table))[:, None]] = NOWHERE
    ordered = np.sort(table, axis=1)
    rows = np.flatnonzero(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NOWHERE)).any(axis=1))
    order = np.argsort(table[rows], axis=1, kind="stable")
    row, rank = np.nonzero(ordered[rows, 1:] == ordered[rows, :-1])
    table[rows[row], order[row, rank + 1]] = NOWHERE


def _check_reversible(network: BoardNetwork) -> None:
    tails, heads = network.adjacency.tails.astype(np.int64), network.adjacency.heads.astype(np.int64)
    one_way = np.flatnonzero(~np.isin(heads * len(network) + tails, tails * len(network) + heads))
    if len(one_way):
        origin, target = network.labels([tails[one_way[0]], heads[one_way[0]]])
        raise InputError(
            f"{type(network.board).__name__}.step leads from {origin} to {target}, but no move leads back; "
            "every move needs its reverse"
        )
