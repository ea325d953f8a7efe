"""Where a move leaves the board and comes back, each loose end names the step that it leads to."""

from __future__ import annotations

import numpy as np

from cpknight.boards import Piece
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Ints

SIZE = 17
# Where a signpost may stand, best first, as a number of steps beyond the loose end and to its side.
_SPOTS = SIZE * np.array(
    [beyond + side * 1j for beyond in (0.2, 1, -0.6) for side in (0, 0.6, -0.6, 1.1, -1.1)]
)


def mark(figure: Figure, order: Ints, following: Ints, piece: Piece) -> None:
    layout, moves = figure.layout, len(following)
    ends, numbers, _ = layout.strokes(order[:moves], following, piece)
    lines = (ends[:, 0::2] + 1j * ends[:, 1::2]).tolist()
    taken, leads, steps = list(layout.points @ np.array([1, 1j])), [], []
    for move, (entry, head) in zip(numbers[moves:].tolist(), lines[moves:], strict=True):
        tail, way_out = lines[move]
        if way_out != entry:
            for node, end, step in ((tail, way_out, (move + 1) % len(order)), (head, entry, move)):
                spots = end + _SPOTS * np.exp(1j * np.angle(end - node))
                spots = spots.real.clip(SIZE / 2, layout.width - SIZE / 2) + 1j * spots.imag.clip(
                    SIZE / 2, layout.height - SIZE / 2
                )
                room = np.minimum(abs(spots[:, None] - np.array(taken)).min(axis=1), SIZE)
                taken.append(spot := spots[room.argmax()])
                leads.append([end.real, end.imag, spot.real, spot.imag])
                steps.append(step + 1)
    if steps:
        ways = np.rint(leads).astype(np.int64)
        posts, size = ways[:, 2:], 10 if max(steps) < 100 else 7.5
        drawn = svg.stroke(svg.segments(ways), svg.MUTED, 1) + svg.dots(posts, svg.MUTED, SIZE)
        drawn += svg.dots(posts, svg.PAPER, SIZE - 2) + svg.centred(steps, posts, size, svg.INK)
        figure.marks.append(svg.element("g", drawn, data_marks="signposts"))
        figure.explain(svg.MUTED, "a ring at a loose end: the step at the move's other end")
