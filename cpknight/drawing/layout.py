"""Where a picture puts each node. Boards and graphs differ here, and nowhere else."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cpknight.boards import Piece
from cpknight.graphs.adjacency import Bools, Ints

# The least room, in pixels, in which a node can show a number.
LEGIBLE_PITCH = 30


class Strokes(NamedTuple):
    """The straight lines that show some moves. A move round an edge of the board takes two."""

    ends: Ints  # A row of x1, y1, x2, y2 for each line.
    moves: Ints  # The move that each line shows.
    leaves: Bools  # Whether that move leaves the plane, round an edge or for another layer.


class Layout(ABC):
    """Nodes are known by their numbers, and all positions are whole pixels."""

    points: Ints
    pitch: int  # The room that each node has.
    width: int
    height: int

    @property
    def is_legible(self) -> bool:
        return self.pitch >= LEGIBLE_PITCH

    @property
    def disc(self) -> float:
        """The diameter of a disc that holds a number."""
        return min(0.8 * self.pitch, 28.0)

    @property
    def line(self) -> float:
        """The width of a route."""
        return max(1.1, min(3.0, self.pitch / 13))

    @abstractmethod
    def indices(self, nodes: Sequence[Any]) -> Ints: ...

    @abstractmethod
    def background(self) -> str: ...

    def rename(self, labels: Mapping[Any, object]) -> bool:
        """Show these in place of the nodes' own names, if the layout shows any. It may move the points."""
        return False

    def foreground(self) -> str:
        """The words that must stay readable above any marks."""
        return ""

    def arrows(self, ends: Ints, colour: str) -> str:
        """Arrowheads for these lines, where moves go one way only."""
        return ""

    def strokes(self, tails: Ints, heads: Ints, piece: Piece) -> Strokes:
        ends = np.hstack([self.points[tails], self.points[heads]])
        return Strokes(ends, np.arange(len(ends)), np.zeros(len(ends), dtype=bool))
