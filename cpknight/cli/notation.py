"""Boards, pieces, squares and nodes as they are typed on the command line."""

import operator
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import reduce
from typing import Any

from cpknight.boards import PIECES, Board, Piece
from cpknight.cli.terminal import complain
from cpknight.core.errors import InputError, quote
from cpknight.formats.boards import read_board

_SIZE = re.compile(r"(?:(\w+):)?(-?\d{1,30}(?:x-?\d{1,30})*)")
_LEAPER = re.compile(r"\(?(-?\d{1,30}), ?(-?\d{1,30})\)?")
_SQUARE_NAMES = re.compile(r"[a-z]+\d+(?:[\s,;]+[a-z]+\d+)*[\s,;]*", re.IGNORECASE)
_SURFACES = ("cylinder", "torus", "mobius", "klein")
_SHAPES = ("hexagon", "cube", "triangle")  # These have one side.


def parse_board(text: str, cell: str = ".", hole: str = "#") -> tuple[str, Board]:
    """A short label, and the board. A size comes before a file of the same name.

    >>> parse_board("torus:6")
    ('torus:6x6', <6x6 torus, 36 cells>)
    """
    size = _SIZE.fullmatch(text.strip().lower().replace("\N{MULTIPLICATION SIGN}", "x").replace("ö", "o"))
    if size and size[1] in (None, *_SHAPES, *_SURFACES):
        if os.path.isfile(text):
            complain(f"{text} is taken as a size; for the file of that name, write .{os.sep}{text}")
        return _sized_board(text, size[1], [int(side) for side in size[2].split("x")])
    if text != "-" and not os.path.exists(text):
        raise InputError(
            f"{quote(text)} is not a board: there is no such file, and a size looks like 8, 8x8, 4x4x4, "
            "hexagon:6 (or cube:, triangle:) or torus:6x6 (or cylinder:, mobius:, klein:)"
        )
    return text, read_board(text, cell=cell, hole=hole)


def _sized_board(text: str, surface: str | None, sides: list[int]) -> tuple[str, Board]:
    if surface in _SHAPES:
        if len(sides) > 1:
            raise InputError(f"{quote(text)} is not a board: a {surface} has one side, as in {surface}:6")
        return f"{surface}:{sides[0]}", getattr(Board, surface)(sides[0])
    sides = sides * 2 if len(sides) == 1 else sides
    label = "x".join(map(str, sides))
    if surface is None:
        return label, Board.box(*sides)
    if len(sides) > 2:
        raise InputError(f"{quote(text)} is not a board: it takes rows and columns, as in {surface}:6x8")
    return f"{surface}:{label}", getattr(Board, surface)(*sides)


def parse_piece(text: str) -> Piece:
    """
    >>> parse_piece("Rook+1,2")
    Piece(rook + knight)
    """
    pieces = []
    for part in map(str.strip, text.lower().split("+")):
        if leaper := _LEAPER.fullmatch(part):
            pieces.append(Piece.leaper(int(leaper[1]), int(leaper[2])))
        elif part in PIECES:
            pieces.append(PIECES[part])
        else:
            raise InputError(f"{quote(text)} is not a piece; use {', '.join(PIECES)}, or a leap such as 1,3")
    return reduce(operator.or_, pieces)


def parse_squares(words: Iterable[str]) -> list[str]:
    """One word may list several names, but a comma between numbers belongs to coordinates.

    >>> parse_squares(["a1,b2", "4,4"])
    ['a1', 'b2', '4,4']
    """
    return [
        square
        for word in words
        for square in (re.findall(r"\w+", word) if _SQUARE_NAMES.fullmatch(word) else [word])
    ]


def parse_node(graph: Any, text: str | None) -> Any:
    """The node whose label is written as `text`, or else the one that differs only in letter case."""
    if text is None:
        return None
    typed = unicodedata.normalize("NFC", text)
    matches = [node for node in graph if str(node) == typed]
    matches = matches or [node for node in graph if str(node).casefold() == typed.strip().casefold()]
    if len(matches) > 1:
        raise InputError(f"{quote(text)} could be the node {quote(matches[0])} or {quote(matches[1])}")
    if not matches:
        nodes = list(graph)
        extent = f"whose nodes run from {quote(nodes[0])} to {quote(nodes[-1])}"
        raise InputError(f"{quote(text)} is not in this graph, {extent}")
    return matches[0]
