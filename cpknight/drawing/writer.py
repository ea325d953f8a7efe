"""Lists and values as plain text, shortened where they would flood a screen."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from cpknight.boards import Board
from cpknight.drawing.grid import grid_width, has_grid
from cpknight.drawing.wording import names, printable

# Past these sizes a solution is summarised, unless it is wanted in full.
MAX_ITEMS = 2_500
MAX_COLUMNS = 64
ITEMS_IN_SUMMARY = 5
SUMMARY_NOTE = "this is a summary; --output FILE.txt or save(result, 'FILE.txt') gives it all"


class Writer:
    """Writes out solutions and values, and notes whether it had to leave anything out."""

    def __init__(self, full: bool) -> None:
        self.full = full
        self.note = ""

    def values(self, values: Mapping[str, Any]) -> str:
        return "\n".join(f"{printable(name)} = {self.value(value)}" for name, value in values.items())

    def value(self, value: Any) -> str:
        """A tracked value as Python writes it."""
        if isinstance(value, Mapping):
            pairs = self.abridged(list(value.items()))
            return (
                "{"
                + " ... ".join(", ".join(f"{k!r}: {self.value(v)}" for k, v in run) for run in pairs)
                + "}"
            )
        if isinstance(value, list):
            return "[" + " ... ".join(", ".join(map(self.value, run)) for run in self.abridged(value)) + "]"
        if isinstance(value, tuple) and len(value) > MAX_ITEMS:
            return self.value(list(value))
        return printable(value)

    def suits_grid(self, board: Board, marks: int) -> bool:
        """Whether the frame is small, or in full text at least not nearly empty."""
        if not has_grid(board):
            return False
        squares = board.region.volume
        if self.full:
            return squares <= max(MAX_COLUMNS**2, 4 * marks)
        return squares <= MAX_ITEMS and grid_width(board) <= MAX_COLUMNS

    def listing(self, board: Board | None, nodes: Sequence[Any]) -> str:
        return " ... ".join(" ".join(_words(board, run)) for run in self.abridged(nodes))

    def abridged(self, items: Sequence[Any]) -> list[Sequence[Any]]:
        """The runs to show: all the items, or the first few and the last few."""
        if self.full or len(items) <= MAX_ITEMS:
            return [items]
        self.note = SUMMARY_NOTE
        return [items[:ITEMS_IN_SUMMARY], items[-ITEMS_IN_SUMMARY:]]


def _words(board: Board | None, nodes: Sequence[Any]) -> list[str]:
    """Names to stand between spaces. A label such as New York is quoted, so that it reads as one node."""
    if board is not None:
        return names(board, nodes)
    return [
        json.dumps(name, ensure_ascii=False) if isinstance(node, str) and name.split() != [name] else name
        for node, name in zip(nodes, names(None, nodes), strict=True)
    ]
