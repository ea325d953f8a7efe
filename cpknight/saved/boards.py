"""Boards and pieces as plain data."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np

from cpknight.boards import KING, PIECES, Board, Cell, Piece
from cpknight.boards.moves import NOWHERE, leap, leaps, ride, ride_offsets, two_way_kin
from cpknight.boards.network import cell_indices
from cpknight.boards.pieces import ExactLeap, LameLeap, Stride
from cpknight.boards.polygons import MAX_TILES, as_points, checked
from cpknight.boards.region import Offset, Region
from cpknight.boards.surfaces import FLAT, HEXAGON, SURFACES
from cpknight.boards.tiling import Tiling
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import check_limit
from cpknight.formats.plain import Fields
from cpknight.graphs.adjacency import Ints

_BUILT_IN_TILINGS = {"cube": Board.cube, "triangle": Board.triangle}


class SavedSurface(Board):
    """A user's own surface, loaded without its code: it looks up the steps that were saved."""

    class_name: str
    steps: dict[Offset, dict[Cell, Cell]]

    def step(self, cell: Cell, offset: Offset) -> Cell | None:
        if offset not in self.steps:
            raise InputError(
                f"this {self.class_name} was saved with the steps of its problem's pieces only, "
                f"and {offset} is not among them"
            )
        return self.steps[offset].get(cell)

    @property
    def description(self) -> str:
        return super().description.replace(type(self).__name__, self.class_name)


def board_to_plain(board: Board, pieces: Iterable[Piece]) -> dict[str, Any]:
    """The frame, with its holes or its cells, whichever are fewer.

    >>> board_to_plain(Board.torus(6).without(["a1"]), [])
    {'surface': 'torus', 'corner': [0, 0], 'shape': [6, 6], 'holes': [[5, 0]]}
    """
    region, lattice = board.region, board.lattice
    listed = region.coordinates_of(region.listed)
    plain: dict[str, Any] = {"surface": board.surface.name}
    if isinstance(lattice, Tiling):
        plain |= _tiling_to_plain(lattice)
    else:
        plain |= {"corner": list(region.corner), "shape": list(region.shape)}
    plain["holes" if region.lists_holes else "cells"] = listed.T[
        ~lattice.is_outside(listed, region.shape)
    ].tolist()
    if board.walls:
        ends = region.coordinates_of(board.walls.pairs.ravel()).T
        plain["walls"] = ends.reshape(len(board.walls), 2, -1).tolist()
    if board.has_own_step:
        plain["class"] = board.class_name if isinstance(board, SavedSurface) else type(board).__name__
        plain["steps"] = _steps_to_plain(board, set(pieces))
    return plain


def _tiling_to_plain(tiling: Tiling) -> dict[str, Any]:
    if tiling.side:
        return {"side": tiling.side}
    vertices = tiling.vertices.tolist()
    tiles = [vertices[first:last] for first, last in pairwise(tiling.starts.tolist())]
    return {"points": tiling.points.tolist(), "tiles": tiles}


def _steps_to_plain(board: Board, pieces: set[Piece]) -> list[dict[str, Any]]:
    # Loading checks the surface and the walls again, and those checks ask for steps too.
    pieces = pieces | {two_way_kin(board, piece) for piece in pieces} | ({KING} if board.walls else set())
    surface, cells = board.unwalled(), board.region.coordinates()
    offsets = sorted({offset for piece in pieces for offset in _offsets(surface, piece, cells)})
    return [{"offset": list(offset), "targets": leap(surface, cells, offset).tolist()} for offset in offsets]


def _offsets(board: Board, piece: Piece, cells: Ints) -> Iterator[Offset]:
    """All that the piece asks of `step`. A rider asks for one more than its longest line, to see it end."""
    yield from filter(None, chain.from_iterable(leaps(board, piece)))
    for offset in ride_offsets(board, piece):
        longest = sum(1 for _ in ride(board, cells, offset))
        for distance in range(1, longest + 2):
            yield tuple(distance * length for length in offset)


def board_from_plain(data: Any) -> Board:
    """
    >>> board_from_plain({"surface": "flat", "corner": [0, 0], "shape": [3, 4], "holes": [[1, 1]]})
    <3x4 board, 11 cells>
    """
    fields = Fields(data, "the board")
    listed = "cells" if "cells" in fields else "holes"
    full = _full_board(fields, also_allowed=(listed, "walls"))
    places = full.region.places_at(cell_indices(full, fields.get(listed, list)))
    region = full.region.only(places) if listed == "cells" else full.region.without(places)
    has_own_step = "steps" in fields or "class" in fields
    board = (SavedSurface if has_own_step else Board).from_region(region, full.surface)
    if isinstance(board, SavedSurface):
        board.class_name = fields.get("class", str)
        if not board.class_name.isprintable():
            raise fields.error("class", "a name")
        board.steps = dict(_step_table(region, step) for step in fields.get("steps", list))
    return board.with_walls(fields.get("walls", list)) if "walls" in fields else board


def _full_board(fields: Fields, also_allowed: tuple[str, ...]) -> Board:
    """The board before any holes were made in it."""
    name = fields.choice("surface", dict.fromkeys([*SURFACES, *_BUILT_IN_TILINGS, "tiles"]))
    if name in _BUILT_IN_TILINGS:
        fields.allow_only("surface", "side", *also_allowed)
        return _BUILT_IN_TILINGS[name](fields.get("side", int))
    if name == "tiles":
        fields.allow_only("surface", "points", "tiles", *also_allowed)
        return Board.from_tiling(_tiling_from_plain(fields))
    fields.allow_only("surface", "corner", "shape", "class", "steps", *also_allowed)
    surface, shape = SURFACES[name], tuple(fields.whole_numbers("shape"))
    corner = tuple(fields.whole_numbers("corner", len(shape)))
    frame = (Board.hexagon((shape[0] + 1) // 2) if surface == HEXAGON else Board.box(*shape)).region
    if surface == FLAT:
        frame = Region.whole(shape, corner)
    elif len(shape) != 2 or (frame.corner, frame.shape) != (corner, shape):
        raise InputError(f"no {surface.name} has the shape {quote(shape)} and the corner {quote(corner)}")
    return Board.from_region(frame, surface)


def _tiling_from_plain(fields: Fields) -> Tiling:
    points, tiles = as_points(fields.get("points", list), axes=2), fields.get("tiles", list)
    if points is None:
        raise fields.error("points", "a list of points, all of 2 or all of 3 numbers")
    check_limit(len(tiles), MAX_TILES, "tiles", "the board")
    vertices = list(chain.from_iterable(tiles)) if set(map(type, tiles)) == {list} else []
    if set(map(type, vertices)) != {int} or min(vertices) < 0 or max(vertices) >= len(points):
        raise fields.error("tiles", f"lists of numbers of points, from 0 to {len(points) - 1}")
    return checked(Tiling(points, np.array(vertices), np.cumsum([0, *map(len, tiles)])))


def _step_table(region: Region, data: Any) -> tuple[Offset, dict[Cell, Cell]]:
    fields = Fields(data, "a step")
    offset = tuple(fields.whole_numbers("offset", len(region.shape)))
    targets = fields.whole_numbers("targets", len(region))
    if min(targets) < NOWHERE or max(targets) >= len(region):
        raise fields.error("targets", f"numbers of cells, from {NOWHERE} to {len(region) - 1}")
    cells = list(region)
    return offset, {
        cell: cells[target] for cell, target in zip(cells, targets, strict=True) if target != NOWHERE
    }


def piece_to_plain(piece: Piece) -> str | dict[str, Any]:
    """
    >>> piece_to_plain(Piece.leaper(1, 2)), piece_to_plain(Piece.rider(1, 2))
    ('knight', {'strides': [{'offset': [1, 2], 'rides': True, 'any_diagonal': False}]})
    """
    if str(piece) in PIECES:
        return str(piece)
    plain = {
        "strides": [
            {
                "offset": [stride.short, stride.long],
                "rides": stride.rides,
                "any_diagonal": stride.any_diagonal,
            }
            for stride in piece.spread_strides
        ],
        "lame": [[leap.short, leap.long] for leap in piece.lame_leaps],
        "offsets": list(map(list, piece.exact_offsets)),
    }
    return {key: moves for key, moves in plain.items() if moves}


def piece_from_plain(data: Any) -> Piece:
    """
    >>> piece_from_plain("camel") == Piece.leaper(1, 3)
    True
    """
    if isinstance(data, str):
        if data not in PIECES:
            raise InputError(f"{quote(data)} is not a piece; those with names are {', '.join(PIECES)}")
        return PIECES[data]
    fields = Fields(data, "the piece")
    fields.allow_only("strides", "lame", "offsets")
    listed = {key: fields.get(key, list) for key in fields.data}
    strides: set[Stride | LameLeap | ExactLeap] = set(map(_stride_from_plain, listed.get("strides", ())))
    for lengths in listed.get("lame", ()):
        if not isinstance(lengths, list) or len(lengths) != 2:
            raise fields.error("lame", "a list of pairs of whole numbers")
        strides |= Piece.leaper(*lengths, lame=True).strides
    if "offsets" in listed:
        strides |= Piece.from_offsets(listed["offsets"]).strides
    if not strides:
        raise InputError(f"the piece {quote(data)} must have a list of at least one stride")
    return Piece(frozenset(strides))


def _stride_from_plain(data: Any) -> Stride:
    fields = Fields(data, "a stride")
    fields.allow_only("offset", "rides", "any_diagonal")
    make = Piece.rider if fields.get("rides", bool) else Piece.leaper
    (stride,) = make(*fields.whole_numbers("offset", 2)).spread_strides
    if fields.get("any_diagonal", bool) and (stride.short, stride.long) != (1, 1):
        raise fields.error("offset", "[1, 1] for a move along any diagonal")
    return stride._replace(any_diagonal=fields.get("any_diagonal"))
