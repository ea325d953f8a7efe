"""Where a picture puts each node. Boards and graphs differ here, and nowhere else."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cpknight.boards import Piece
from cpknight.drawing import svg
from cpknight.graphs.adjacency import Bools, Ints

# The least room, in pixels, in which a node can show a number.
LEGIBLE_PITCH = 30


class Strokes(NamedTuple):
    """The straight lines that show some moves. A move round an edge of the board takes two."""

    ends: Ints  # A row of x1, y1, x2, y2 for each line. A move's second line comes after all first ones.
    moves: Ints  # The move that each line shows.
    leaves: Bools  # Whether that move leaves the plane, round an edge or for another layer.

    def arrivals(self) -> Ints:
        """The last line of each move, which ends at the move's head."""
        _, from_the_end = np.unique(self.moves[::-1], return_index=True)
        return np.asarray(self.ends[::-1][from_the_end])


def with_second_lines(straight: Strokes, chosen: Bools, exits: Ints, entries: Ints) -> Strokes:
    """Each chosen move now runs from its tail to its exit, and from its entry to its head."""
    ends, moves = straight.ends.copy(), np.concatenate([straight.moves, straight.moves[chosen]])
    ends[chosen, 2:] = exits
    return Strokes(np.vstack([ends, np.hstack([entries, straight.ends[chosen, 2:]])]), moves, chosen[moves])


class Layout(ABC):
    """Nodes are known by their numbers, and all positions are whole pixels."""

    points: Ints
    pitch: int  # The room that each node has.
    width: int
    height: int
    # Whether the nodes are points, whose marks keep their size as a page zooms in, and not cells.
    is_map = False

    @property
    def is_legible(self) -> bool:
        return self.pitch >= LEGIBLE_PITCH

    @property
    def disc(self) -> float:
        """The diameter of a disc that holds a number."""
        return min(0.8 * self.pitch, 28.0)

    @property
    def piece_size(self) -> int:
        return self.pitch

    @property
    def detour(self) -> str:
        """Where a move goes that leaves the plane, in the legend's words."""
        return "off the page"

    @property
    def line(self) -> float:
        """The width of a route."""
        return max(1.1, min(3.0, self.pitch / 13))

    @abstractmethod
    def indices(self, nodes: Sequence[Any]) -> Ints: ...

    @abstractmethod
    def background(self) -> str: ...

    @abstractmethod
    def on_paper(self, fills: Mapping[int, str]) -> str:
        """In place of the background: a plain one, as for a pencil puzzle, with some nodes in colours."""

    @abstractmethod
    def outlines(self, regions: Sequence[Ints]) -> str: ...

    def axes(self) -> list[list[tuple[int, str]]]:
        """The x and the name of each file, and the y and the name of each rank, if the layout has those."""
        return []

    def rename(self, labels: Mapping[Any, object]) -> bool:
        """Show these in place of the nodes' own names, if the layout shows any. It may move the points."""
        return False

    def foreground(self) -> str:
        """The words that must stay readable above any marks."""
        return ""

    @abstractmethod
    def is_directed(self, piece: Piece) -> bool:
        """Whether some move lacks its reverse."""

    def arrows(self, ends: Ints, colour: str) -> str:
        """An arrowhead just short of each line's end."""
        if not self.is_legible:
            return ""
        tails, heads = (ends[:, x] + 1j * ends[:, x + 1] for x in (0, 2))
        forward = np.exp(1j * np.angle(heads - tails))[:, None]
        corners = heads[:, None] - forward * (self.disc / 2 + np.array([0, 12 + 5j, 12 - 5j]))
        triangles = (
            " ".join(f"{corner.real:.0f} {corner.imag:.0f}" for corner in three) for three in corners
        )
        path = "".join(f"M{triangle}z" for triangle in triangles)
        return svg.element("path", d=path, fill=colour, data_marks="arrows") if path else ""

    def strokes(self, tails: Ints, heads: Ints, piece: Piece) -> Strokes:
        ends = np.hstack([self.points[tails], self.points[heads]])
        return Strokes(ends, np.arange(len(ends)), np.zeros(len(ends), dtype=bool))
