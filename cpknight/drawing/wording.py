"""The words that text, pictures and pages have in common."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from cpknight.boards import BISHOP, KING, KNIGHT, QUEEN, ROOK, Board, Piece
from cpknight.boards.network import cell_indices
from cpknight.boards.notation import column_name

_PIECE_LETTERS = {QUEEN: "Q", ROOK: "R", BISHOP: "B", KING: "K", KNIGHT: "N"}
# Python does not call these printable, but words and emoji are spelt with them: spaces that do not break, the
# soft hyphen, joiners, marks of direction (not overrides), the tags of flags, and emoji newer than Python.
_PART_OF_WRITING = re.compile(
    r"[\xa0\xad\u061c\u2000-\u200f\u202f\u2060\u3000\U0001f000-\U0001faff\U000e0020-\U000e007f]"
)


def piece_letter(piece: Piece) -> str:
    return _PIECE_LETTERS.get(piece, "P")


def printable(text: object) -> str:
    """A user's text with its control characters spelt out, so that no terminal or parser acts on them."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or _PART_OF_WRITING.match(letter) else ascii(letter)[1:-1]
        for letter in text
    )


def number_text(number: float) -> str:
    """Without the noise that sums of floats pick up."""
    return f"{number:.15g}" if isinstance(number, float) else str(number)


def names(board: Board | None, nodes: Sequence[Any]) -> list[str]:
    """What `problem.name` gives for each node, but quick for a million of them."""
    if board is None:
        return [printable(node) for node in nodes]
    coordinates = board.region.coordinates(cell_indices(board, nodes))
    if not board.has_square_names:
        return [",".join(map(str, cell)) for cell in coordinates.T.tolist()]
    (top, left), letters = board.region.corner, cache(column_name)
    ranks, files = top + board.shape[0] - coordinates[0], coordinates[1] - left
    return [f"{letters(file)}{rank}" for file, rank in zip(files.tolist(), ranks.tolist(), strict=True)]
