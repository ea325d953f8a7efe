"""Boards and pieces as plain data."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from cpknight.boards import PIECES, Board, Cell, Piece
from cpknight.boards.moves import NOWHERE, leap, leap_offsets, ride, ride_offsets
from cpknight.boards.network import cell_indices
from cpknight.boards.region import Offset, Region
from cpknight.boards.surfaces import FLAT, SURFACES, Surface
from cpknight.core.errors import InputError, quote
from cpknight.formats.plain import Fields
from cpknight.graphs.adjacency import Ints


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
    region, places = board.region, board.region.listed
    if region.lists_holes and board.surface.hexagonal:
        places = np.setdiff1d(places, _full_board(board.surface, region.corner, region.shape).region.listed)
    plain: dict[str, Any] = {
        "surface": board.surface.name,
        "corner": list(region.corner),
        "shape": list(region.shape),
        "holes" if region.lists_holes else "cells": region.coordinates_of(places).T.tolist(),
    }
    if board.has_own_step:
        cells = region.coordinates()
        plain["class"] = board.class_name if isinstance(board, SavedSurface) else type(board).__name__
        plain["steps"] = [
            {"offset": list(offset), "targets": leap(board, cells, offset).tolist()}
            for offset in sorted(
                {offset for piece in set(pieces) for offset in _offsets(board, piece, cells)}
            )
        ]
    return plain


def _offsets(board: Board, piece: Piece, cells: Ints) -> Iterator[Offset]:
    """All that the piece asks of `step`. A rider asks for one more than its longest line, to see it end."""
    yield from leap_offsets(board, piece)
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
    fields.allow_only("surface", "corner", "shape", listed, "class", "steps")
    surface, shape = SURFACES[fields.choice("surface", SURFACES)], fields.whole_numbers("shape")
    full = _full_board(surface, tuple(fields.whole_numbers("corner", len(shape))), tuple(shape))
    places = full.region.places(full.region.coordinates(cell_indices(full, fields.get(listed, list))))
    region = full.region.only(places) if listed == "cells" else full.region.without(places)
    if "steps" not in fields and "class" not in fields:
        return Board.from_region(region, surface)
    board = SavedSurface.from_region(region, surface)
    board.class_name = fields.get("class", str)
    if not board.class_name.isprintable():
        raise fields.error("class", "a name")
    board.steps = dict(_step_table(region, step) for step in fields.get("steps", list))
    return board


def _full_board(surface: Surface, corner: Cell, shape: tuple[int, ...]) -> Board:
    """The board before any holes were made in it."""
    frame = (Board.hexagon((shape[0] + 1) // 2) if surface.hexagonal else Board.box(*shape)).region
    if surface == FLAT:
        frame = Region.whole(shape, corner)
    elif len(shape) != 2 or (frame.corner, frame.shape) != (corner, shape):
        raise InputError(f"no {surface.name} has the shape {quote(shape)} and the corner {quote(corner)}")
    return Board.from_region(frame, surface)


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
    return {
        "strides": [
            {
                "offset": [stride.short, stride.long],
                "rides": stride.rides,
                "any_diagonal": stride.any_diagonal,
            }
            for stride in sorted(piece.strides)
        ]
    }


def piece_from_plain(data: Any) -> Piece:
    """
    >>> piece_from_plain("camel") == Piece.leaper(1, 3)
    True
    """
    if isinstance(data, str):
        if data not in PIECES:
            raise InputError(f"{quote(data)} is not a piece; those with names are {', '.join(PIECES)}")
        return PIECES[data]
    piece, strides = Fields(data, "the piece"), set()
    piece.allow_only("strides")
    for saved in piece.get("strides", list):
        fields = Fields(saved, "a stride")
        fields.allow_only("offset", "rides", "any_diagonal")
        make = Piece.rider if fields.get("rides", bool) else Piece.leaper
        (stride,) = make(*fields.whole_numbers("offset", 2)).strides
        if fields.get("any_diagonal", bool) and (stride.short, stride.long) != (1, 1):
            raise fields.error("offset", "[1, 1] for a move along any diagonal")
        strides.add(stride._replace(any_diagonal=fields.get("any_diagonal")))
    if not strides:
        raise piece.error("strides", "a list of at least one stride")
    return Piece(frozenset(strides))
