"""Which layout suits a board or a graph."""

from collections.abc import Sequence
from typing import Any

from cpknight.boards import Board
from cpknight.drawing.board_layout import board_layout
from cpknight.drawing.graph_layout import GraphLayout
from cpknight.drawing.layout import Layout


def layout_of(place: Any, weight: str | None = None, ring: Sequence[Any] = ()) -> Layout:
    """A graph shows its `weight`. If it has no positions, `ring` puts its nodes in order round a circle."""
    return board_layout(place) if isinstance(place, Board) else GraphLayout(place, weight, ring)
