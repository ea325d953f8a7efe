"""Moves on tiles, which follow from how the tiles join and from nothing else.

A *heading* is a tile with a way out of it, and a *track* gives for each heading the next one on its line, or
END. Tracks take no notice of holes and walls, as leaps pass over both.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from cpknight.boards.geometry import Geometry
from cpknight.boards.pieces import Piece, Stride
from cpknight.boards.region import distinct
from cpknight.boards.tiling import NO_SIDE, Tiling
from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency, Ints

END = -1
_MOVES_AT_A_TIME = 1_000_000

Pairs = tuple[Ints, Ints]


class Track(NamedTuple):
    tiles: Ints
    following: Ints

    def after(self, steps: int) -> Ints:
        """Where each heading has got to after so many steps, by repeated squaring."""
        reached, stride = np.arange(len(self.tiles)), np.append(self.following, END)  # END leads to END.
        while steps:
            check_time()
            if steps % 2:
                reached = stride[reached]
            steps, stride = steps // 2, stride[stride]
        return reached


def _hands(tiling: Tiling) -> tuple[int, ...]:
    """A line bears left and right by turns in odd tiles, so among those a heading says which is next."""
    return (-1, 1) if (tiling.sizes % 2).any() else (0,)


def _side_track(tiling: Tiling) -> Track:
    """The rook's lines. The headings are all the sides with the first hand, then all with the second."""
    entries = tiling.twins
    sizes = tiling.sizes[tiling.tiles[entries]]
    is_odd, following = sizes % 2 == 1, []
    for hand in _hands(tiling):
        check_time()
        # A hand is reckoned in the sense in which its tile is listed.
        hands = np.where(tiling.flips, -hand, hand)
        exits = tiling.onward(entries, (sizes + hands * is_odd) // 2)
        headings = exits + len(entries) * (np.where(is_odd, -hands, hands) > 0)
        following.append(np.where(entries == NO_SIDE, END, headings))
    return Track(np.tile(tiling.tiles, len(following)), np.concatenate(following))


def _corner_track(tiling: Tiling) -> Track:
    """The bishop's lines. The headings are the corners, then a dead end for each tile."""
    corners = np.arange(len(tiling.vertices))
    one_way, other_way = (_two_tiles_round(tiling, sides) for sides in (corners, tiling.onward(corners, -1)))
    # Four tiles meet if two tiles round to the left is two round to the right, and is not back home.
    is_crossing = (one_way == other_way) & (one_way != END) & (one_way != corners)
    tiles = tiling.tiles[one_way]
    sizes = tiling.sizes[tiles]
    exits = np.where(sizes % 2 == 0, tiling.onward(one_way, sizes // 2), len(corners) + tiles)
    following = np.append(np.where(is_crossing, exits, END), np.full(len(tiling), END))
    return Track(np.append(tiling.tiles, np.arange(len(tiling))), following)


def _two_tiles_round(tiling: Tiling, sides: Ints) -> Ints:
    """For each corner, the one at the same point two tiles on, setting out across the given side of it."""
    is_lost = np.zeros(len(sides), dtype=bool)
    for _ in range(2):
        check_time()
        entries = tiling.twins[sides]
        is_lost |= entries == NO_SIDE
        begins_here = tiling.vertices[entries] == tiling.vertices
        corners = np.where(begins_here, entries, tiling.following[entries])
        sides = np.where(begins_here, tiling.onward(entries, -1), corners)
    return np.where(is_lost, END, corners)


def _leaps(tiling: Tiling, short: int, long: int) -> Iterator[Pairs]:
    """Batches of tiles, with the tiles that a leaper reaches from them."""
    track, side_count = _side_track(tiling), len(tiling.vertices)
    reach = {steps: track.after(steps) for steps in {short, long}}
    if not short:
        lands = reach[long] != END
        yield track.tiles[lands], track.tiles[reach[long][lands]]
        return
    for first, second in {(short, long), (long, short)}:
        goes = reach[first] != END
        origins, (hands, straight_on) = track.tiles[goes], np.divmod(reach[first][goes], side_count)
        is_triangle = tiling.sizes[tiling.tiles[straight_on]] == 3
        for turn in (-1, 1):
            # Only in a triangle is one of the two turns the way by which the line came.
            allowed = ~is_triangle | (2 * hands - 1 == turn)
            exits = tiling.onward(straight_on[allowed], turn)
            for hand in range(len(_hands(tiling))):
                check_time()
                ends = reach[second][exits + hand * side_count]
                yield origins[allowed][ends != END], track.tiles[ends[ends != END]]


def _tiling(board: Geometry) -> Tiling:
    return cast(Tiling, board.lattice)


def _cell_of_tile(board: Geometry) -> Ints:
    """Each tile's index among the board's cells, or a negative number for a hole."""
    return board.region.indices([np.arange(len(_tiling(board)))])


def _groups(board: Geometry, labels: Ints, tiles: Ints) -> Adjacency:
    """For each label, the indices of the cells among the tiles that have it, in order."""
    cells = _cell_of_tile(board)[tiles]
    keys = distinct((labels.astype(np.int64) * len(board) + cells)[cells >= 0])
    check_time()
    return Adjacency.from_arcs(int(labels.max()) + 1, *np.divmod(keys, len(board)))


def _lines(board: Geometry, stride: Stride) -> set[tuple[int, ...]]:
    """A rider's lines, each from hole or wall to hole or wall."""
    tiles, following = (_corner_track if stride.short else _side_track)(_tiling(board))
    is_cell = _cell_of_tile(board)[tiles] >= 0
    is_open = (
        (following != END) & is_cell & is_cell[following] & ~board.walls.between(tiles, tiles[following])
    )
    # Lines that run into one dead end are still two lines, so each is given an end of its own.
    is_last = is_open & (following[following] == END)
    goes_on = np.flatnonzero(is_open & ~is_last)
    check_time()
    numbers = Adjacency.from_arcs(len(tiles), goes_on, following[goes_on]).components()[1]
    lines = _groups(board, np.append(numbers, numbers[is_last]), np.append(tiles, tiles[following[is_last]]))
    return {tuple(lines.neighbours(line)) for line in paced(np.flatnonzero(lines.degrees > 1).tolist())}


def _ride_lines(board: Geometry, piece: Piece) -> set[tuple[int, ...]]:
    return {line for stride in piece.spread_strides if stride.rides for line in _lines(board, stride)}


def _within(groups: Adjacency, size: int) -> Iterator[Pairs]:
    """Batches of the pairs of cells that share a group."""
    from scipy.sparse import csr_array

    members: Any = csr_array(
        (np.ones(len(groups.heads), bool), groups.heads, groups.starts), (len(groups), size)
    )
    memberships = members.T.tocsr()
    most = int((memberships @ groups.degrees.astype(np.int64)).max())
    rows = max(1, _MOVES_AT_A_TIME // max(1, most))
    for first in range(0, size, rows):
        check_time()
        cells, others = (memberships[first : first + rows] @ members).nonzero()
        yield cells + first, others


def _jumps(board: Geometry, piece: Piece) -> Iterator[Pairs]:
    """Batches of the moves that are not rides, between cells. Their reverses are moves too."""
    tiling, cell_of_tile, places = _tiling(board), _cell_of_tile(board), board.region.places_at()
    for stride in piece.spread_strides:
        if stride.rides:
            continue
        if stride.any_diagonal:  # The king's: to any tile that shares a corner.
            batches = _within(_groups(board, tiling.vertices, tiling.tiles), len(board))
        else:
            leaps = _leaps(tiling, stride.short, stride.long)
            batches = ((cell_of_tile[origins], cell_of_tile[targets]) for origins, targets in leaps)
        for origins, targets in batches:
            is_move = (origins >= 0) & (targets >= 0)
            if stride.long == 1:
                is_move &= ~board.walls.between(places[origins], places[targets])
            yield origins[is_move], targets[is_move]


def _edges(size: int, batches: Iterator[Pairs]) -> Ints:
    """The distinct pairs of different cells, a row each, with the lower first."""
    keys = [np.empty(0, dtype=np.int64)]
    for first, second in batches:
        lower, higher = np.minimum(first, second).astype(np.int64), np.maximum(first, second)
        keys.append(distinct((lower * size + higher)[lower != higher]))
    return np.column_stack(np.divmod(distinct(np.concatenate(keys)), size))


def _all_pairs(board: Geometry, piece: Piece) -> Iterator[Pairs]:
    yield from _jumps(board, piece)
    if lines := _ride_lines(board, piece):
        yield from _within(Adjacency.from_lists(list(lines)), len(board))


def all_moves(board: Geometry, piece: Piece) -> Adjacency:
    """A leap's reverse can only be found by looking everywhere, so the moves are listed whole, and kept."""
    tiling, key = _tiling(board), (board.region.key, board.walls)
    tiling.check_piece(piece, 1)
    known_for, moves = tiling.latest_moves.get(piece, (None, None))
    if known_for != key:
        edges = _edges(len(board), _all_pairs(board, piece))
        check_time()
        moves = Adjacency.from_edges(len(board), edges)
        tiling.latest_moves[piece] = key, moves
    return Adjacency(moves.starts, moves.heads)


def most_moves(board: Geometry, piece: Piece) -> int:
    """A bound on the moves that `all_moves` goes through."""
    tiling = _tiling(board)
    moves = sum(len(line) ** 2 for line in _ride_lines(board, piece))
    for stride in piece.spread_strides:
        if stride.any_diagonal and not stride.rides:
            moves += int((np.bincount(tiling.vertices) ** 2).sum())
        elif not stride.rides:
            moves += 4 * len(_hands(tiling)) * len(tiling.vertices)
    return moves


def lines_of_attack(board: Geometry, piece: Piece) -> list[tuple[int, ...]]:
    pairs = _edges(len(board), _jumps(board, piece)).tolist()
    return sorted({*_ride_lines(board, piece), *map(tuple, paced(pairs))})
