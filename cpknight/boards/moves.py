"""Where a piece can go, for many cells at once. Every problem gets its moves from here."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cpknight.boards import tile_moves
from cpknight.boards.geometry import Geometry, grid_of
from cpknight.boards.lattices import Leap, leaps_on, rides_on
from cpknight.boards.network import BoardNetwork
from cpknight.boards.pieces import KING, Piece, Stride
from cpknight.boards.region import MAX_PLACES, Offset, as_cells
from cpknight.core.clock import check_time, paced
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_CELLS, MAX_MOVES, check_limit
from cpknight.graphs.adjacency import Adjacency, Bools, Ints

NOWHERE = -1
_MOVES_AT_A_TIME = 1_000_000


def leaps(board: Geometry, piece: Piece) -> tuple[Leap, ...]:
    return leaps_on(grid_of(board), piece, len(board.shape))


def leap_offsets(board: Geometry, piece: Piece) -> tuple[Offset, ...]:
    return tuple(way.offset for way in leaps(board, piece))


def ride_offsets(board: Geometry, piece: Piece) -> tuple[Offset, ...]:
    return rides_on(grid_of(board), piece, len(board.shape))


def leap(board: Geometry, origins: Ints, offset: Offset, leg: Offset | None = None) -> Ints:
    """The index of the cell that `offset` leads to from each of the coordinates, or NOWHERE."""
    targets = _landings(board, origins, offset)
    if board.walls:
        _stop_at_walls(board, board.region.indices(origins), targets, offset)
    if leg is not None:
        targets[leap(board, origins, leg) == NOWHERE] = NOWHERE
    return targets


def _landings(board: Geometry, origins: Ints, offset: Offset) -> Ints:
    """Where the surface takes each of the coordinates, whatever walls there are."""
    check_time()
    if board.has_own_step:
        return _leap_one_by_one(board, origins, offset)
    targets = [axis + length for axis, length in zip(origins, offset, strict=True)]
    if board.surface.glue is not None:
        targets = list(board.surface.glue(targets, board.shape))
    return board.region.indices(targets)


def _stop_at_walls(board: Geometry, cells: Ints, targets: Ints, offset: Offset) -> None:
    if grid_of(board).is_one_step(offset):
        moving = np.flatnonzero((cells != NOWHERE) & (targets != NOWHERE))
        places = board.region.places_at
        targets[moving[board.walls.between(places(cells[moving]), places(targets[moving]))]] = NOWHERE


def _leap_one_by_one(board: Geometry, origins: Ints, offset: Offset) -> Ints:
    targets = np.empty_like(origins)
    outside = tuple(first - 1 for first in board.region.corner)
    for number, cell in paced(enumerate(as_cells(origins))):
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


def ride(board: Geometry, origins: Ints, offset: Offset) -> Iterator[Ints]:
    """The first, second, ... cell of the line from each of the coordinates; NOWHERE once it has ended."""
    homes = board.region.indices(origins)
    riding = np.arange(len(homes))
    first = previous = np.full(len(homes), NOWHERE)
    # A line can cross itself, as on the Klein bottle, so it repeats only when its first move does.
    for distance in range(1, 2 * len(board) + 2):
        targets = np.full(len(homes), NOWHERE)
        targets[riding] = _landings(board, origins[:, riding], tuple(distance * length for length in offset))
        if board.walls:
            _stop_at_walls(board, homes if distance == 1 else previous, targets, offset)
        if distance == 1:
            first = targets
        targets[(previous == homes) & (targets == first)] = NOWHERE
        riding = np.flatnonzero(targets != NOWHERE)
        if not len(riding):
            return
        yield targets
        previous = targets


def _leap_targets(board: Geometry, piece: Piece, origins: Ints) -> Iterator[Ints]:
    return (leap(board, origins, *way) for way in leaps(board, piece))


def _targets(board: Geometry, piece: Piece, origins: Ints) -> Iterator[Ints]:
    """For each way in which the piece moves on a grid, where that leads from each of the coordinates."""
    yield from _leap_targets(board, piece, origins)
    for offset in ride_offsets(board, piece):
        yield from ride(board, origins, offset)


def moves_from(board: Geometry, piece: Piece, cells: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Batches of moves from the cells at these indices, as origins and targets. A move may come twice.

    On a grid no other cell is looked at, so the board may be huge.
    """
    if not board.has_frame:
        yield BoardNetwork(board, tile_moves.all_moves(board, piece)).moves_from(cells)
        return
    origins = board.region.coordinates(cells)
    if board.is_flat:
        for offset in ride_offsets(board, piece):
            yield from _straight_rides(board, cells, origins, offset)
    for targets in (_leap_targets if board.is_flat else _targets)(board, piece, origins):
        is_move = (targets != NOWHERE) & (targets != cells)
        yield cells[is_move], targets[is_move]


def _straight_rides(
    board: Geometry, cells: Ints, origins: Ints, offset: Offset
) -> Iterator[tuple[Ints, Ints]]:
    """Many distances at once, as a few riders may each have a million cells ahead of them."""
    covered = 0
    while len(cells):
        check_time()
        span = min(max(16, covered), max(1, _MOVES_AT_A_TIME // len(cells)))
        ahead = (
            origins[:, :, None]
            + np.multiply.outer(offset, np.arange(covered + 1, covered + span + 1))[:, None]
        )
        targets = board.region.indices(ahead.reshape(len(offset), -1)).reshape(len(cells), span)
        is_reached = np.logical_and.accumulate(targets != NOWHERE, axis=1)
        yield np.repeat(cells, is_reached.sum(axis=1)), targets[is_reached]
        cells, origins, covered = cells[is_reached[:, -1]], origins[:, is_reached[:, -1]], covered + span


def are_neighbours(board: Geometry, first: Ints, second: Ints) -> Bools:
    """Whether a king can step from each cell of `first` to the one of `second`."""
    if not board.has_frame:
        return tile_moves.all_moves(board, KING).has_arcs(first, second)
    found = np.zeros(len(first), dtype=bool)
    for targets in _targets(board, KING, board.region.coordinates(first)):
        found |= targets == second
    return np.asarray(found & (first != second))


def check_piece(board: Geometry, piece: Piece) -> None:
    """Refuse a piece whose moves mean nothing on this board."""
    board.lattice.check_piece(piece, len(board.shape))


def check_size(board: Geometry, piece: Piece) -> None:
    """Refuse a piece that does not suit the board, or whose moves would not fit in memory."""
    check_piece(board, piece)
    check_limit(len(board), MAX_CELLS, "cells", f"the {board.description}")
    moves = len(board) * most_moves(board, piece)
    check_limit(moves, MAX_MOVES, "moves to consider", f"the {piece} on the {board.description}")


def most_moves(board: Geometry, piece: Piece) -> int:
    """About how many moves there are to consider from one cell."""
    if not board.has_frame:
        return -(-tile_moves.most_moves(board, piece) // len(board))
    longest_line = min(max(board.shape), len(board))
    return len(leaps(board, piece)) + len(ride_offsets(board, piece)) * longest_line


def may_be_one_way(board: Geometry, piece: Piece) -> bool:
    """False if every move is sure to have its reverse, which takes no time to tell."""
    if all(isinstance(stride, Stride) for stride in piece.strides):
        return False
    return bool(piece.exact_offsets or board.hole_count or board.walls or board.has_own_step)


def is_directed(board: Geometry, piece: Piece) -> bool:
    """Whether some move lacks its reverse. The moves are listed only if that is possible."""
    return may_be_one_way(board, piece) and move_network(board, piece).directed


def move_network(board: Geometry, piece: Piece) -> BoardNetwork:
    check_size(board, piece)
    moves = _grid_moves(board, piece) if board.has_frame else tile_moves.all_moves(board, piece)
    if board.has_own_step:
        _check_reversible(board, piece, moves)
    return BoardNetwork(board, moves, directed=may_be_one_way(board, piece) and len(_one_way(moves)) > 0)


def _grid_moves(board: Geometry, piece: Piece) -> Adjacency:
    columns = [targets.astype(np.int32) for targets in _targets(board, piece, board.region.coordinates())]
    has_repeats = not board.is_flat or ride_offsets(board, piece)
    # A block of rows at a time, so that the clock is heeded however many moves there are.
    rows = max(1, _MOVES_AT_A_TIME // max(1, len(columns)))
    starts, heads = np.zeros(len(board) + 1, dtype=np.int32), []
    for first in range(0, len(board) if columns else 0, rows):
        check_time()
        table = np.stack([column[first : first + rows] for column in columns], axis=1)
        if has_repeats:
            _drop_repeats(table, first)
        legal = table != NOWHERE
        starts[first + 1 : first + rows + 1] = np.count_nonzero(legal, axis=1)
        heads.append(table[legal])
    return Adjacency(np.cumsum(starts, dtype=np.int32), np.concatenate(heads or [starts[:0]]))


def _drop_repeats(table: Ints, first: int) -> None:
    """Keep only the first way from each cell to each other cell. The rows begin at cell `first`."""
    table[table == np.arange(first, first + len(table))[:, None]] = NOWHERE
    ordered = np.sort(table, axis=1)
    rows = np.flatnonzero(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NOWHERE)).any(axis=1))
    order = np.argsort(table[rows], axis=1, kind="stable")
    row, rank = np.nonzero(ordered[rows, 1:] == ordered[rows, :-1])
    table[rows[row], order[row, rank + 1]] = NOWHERE


def _one_way(moves: Adjacency) -> Ints:
    """The positions of the arcs that have no reverse."""
    return np.flatnonzero(~moves.has_arcs(moves.heads, moves.tails))


def two_way_kin(board: Geometry, piece: Piece) -> Piece:
    """The piece, cured of lameness and leaping in all directions. On a sound surface it can always return."""
    lengths = [[leap.short, leap.long] for leap in piece.lame_leaps]
    lengths += [grid_of(board).lengths(offset) for offset in piece.exact_offsets]
    leapers = [Stride([0, *pair][-2], pair[-1], rides=False) for pair in lengths if len(pair) <= 2]
    strides = frozenset([*piece.spread_strides, *leapers])
    return Piece(strides) if strides else KING


def _check_reversible(board: Geometry, piece: Piece, moves: Adjacency) -> None:
    """A user's `step` must not be what makes a move one-way, as that is nearly always a slip."""
    if (kin := two_way_kin(board, piece)) != piece:
        moves = _grid_moves(board, kin)
    if len(arcs := _one_way(moves)):
        origin, target = board.region.cells(np.array([moves.tails[arcs[0]], moves.heads[arcs[0]]]))
        raise InputError(
            f"{type(board).__name__}.step leads from {origin} to {target}, but no move leads back; "
            "every step needs its reverse, so for one-way moves use Piece.from_offsets"
        )
