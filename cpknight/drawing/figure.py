"""A picture in the making: marks on the nodes of a layout, with a caption and a legend."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from html import escape
from typing import NamedTuple

import numpy as np

from cpknight.boards import KNIGHT, QUEEN, Piece
from cpknight.drawing import svg
from cpknight.drawing.layout import Layout
from cpknight.drawing.wording import piece_letter, printable
from cpknight.graphs.adjacency import Ints

MIN_WIDTH, MAX_CAPTION_WIDTH, PADDING = 504, 900, 28
TITLE_SIZE, NOTE_SIZE = 16, 13
# In fewer pixels than this a shape is a blur, so a ring is never smaller, and other shapes become dots.
MIN_SHAPE = 16
MAX_RINGS, MAX_FIGURES = 20, 3_000
_SHARES = np.array([[0.4], [0.6], [0.5], [0.3], [0.7], [0.22], [0.78]])  # Of the way along a move.

# In a box from -50 to 50.
_BALL = "a5 5 0 0 0 0 11 5 5 0 0 0 0-11"
_CROWN = (
    '<path d="M-25 19-35-17-16 1-17-28-5-4 0-33 5-4 17-28 16 1 35-17 25 19zM-26 24h52l3 11h-58z"/>'
    f'<path d="M-35-24{_BALL}m18-10{_BALL}m17-5{_BALL}m17 5{_BALL}m18 10{_BALL}"/>'
)


class Step(NamedTuple):
    """A sentence of an argument, and all the marks that are shown with it."""

    sentence: str
    marks: str


class Figure:
    """Each method draws on top of what is there, but lines stay beneath. Nodes are known by number."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.beneath: list[str] = []
        self.marks: list[str] = []
        self.above: list[str] = []  # What must show whatever is drawn later.
        self.paper: str | None = None  # In place of the layout's background.
        self.legend: dict[str, str] = {}  # Each meaning, and its colour.
        self._passing: set[str] = set()  # The meanings of marks that only a page shows, for one step.
        self.steps: list[Step] = []

    def say(self, sentence: str) -> None:
        self.steps.append(Step(sentence, self.drawn()))

    @contextmanager
    def for_one_step(self) -> Iterator[None]:
        """What is drawn inside would clutter the finished picture, and is taken off again."""
        beneath, marks, meanings = len(self.beneath), len(self.marks), set(self.legend)
        yield
        self._passing |= self.legend.keys() - meanings
        del self.beneath[beneath:], self.marks[marks:]

    def explain(self, colour: str, meaning: str) -> None:
        self.legend[meaning] = colour

    def lines(
        self,
        tails: Ints,
        heads: Ints,
        colour: str,
        piece: Piece = KNIGHT,
        *,
        bold: float = 1,
        dashed: bool = False,
        mutual: bool = False,
    ) -> None:
        """The moves from tails to heads. One-way moves get arrows, unless they stand for `mutual` attacks."""
        ends, _, leaves = strokes = self.layout.strokes(tails, heads, piece)
        width = bold * self.layout.line
        dashes = f"{width:.1f} {2.5 * width:.1f}" if dashed else None
        if leaves.any():
            self.explain(svg.FAINT, f"a thin line is a move {self.layout.detour}")
        self.beneath += [
            svg.stroke(
                svg.segments(ends[leaves]), colour, 0.6 * width, opacity=0.55, stroke_dasharray=dashes
            ),
            svg.stroke(svg.segments(ends[~leaves]), colour, width, stroke_dasharray=dashes),
        ]
        if not mutual and self.layout.is_legible and self.layout.is_directed(piece):
            self.beneath.append(self.layout.arrows(strokes.arrivals(), colour))

    def dots(self, nodes: Ints, colour: str, *, size: float = 0.5) -> None:
        self.marks.append(svg.dots(self.layout.points[nodes], colour, size * self.layout.pitch))

    def patches(self, nodes: Ints, colour: str) -> None:
        """A wide dot on each node, beneath any disc or ring."""
        self.marks.insert(
            0,
            svg.dots(self.layout.points[nodes], colour, min(0.9 * self.layout.pitch, self.layout.disc + 10)),
        )

    def flags(self, nodes: Ints, colour: str, symbol: str) -> None:
        """A symbol on each node. Where there is no room for it, a ring shows where the few of them are."""
        self.discs(nodes, colour, [symbol] * len(nodes))
        if not self.layout.is_legible and len(nodes) <= MAX_RINGS:
            self.rings(nodes, colour)

    def discs(self, nodes: Ints, colour: str, labels: Sequence[object], *, ink: str = svg.PAPER) -> None:
        """A disc on each node, with its label if there is room."""
        self.marks.append(svg.dots(self.layout.points[nodes], colour, self.layout.disc))
        if self.layout.is_legible:
            self._write_in_discs(nodes, labels, ink)

    def _write_in_discs(self, nodes: Ints, labels: Sequence[object], ink: str) -> None:
        letters = max([2, *(len(str(label)) for label in labels)])
        size = round((0.46 if letters <= 3 else 1.3 / letters) * self.layout.disc, 1)
        self.marks.append(svg.centred(labels, self.layout.points[nodes], size, ink, font_weight=600))

    def figures(self, nodes: Ints, colour: str, numbers: Sequence[object]) -> None:
        """Discs with the numbers of an argument. However small those are, a reader can zoom in on them."""
        self.discs(nodes, colour, numbers)
        if not self.layout.is_legible and len(nodes) <= MAX_FIGURES:
            self._write_in_discs(nodes, numbers, svg.PAPER)

    def on_moves(
        self, tails: Ints, heads: Ints, numbers: Sequence[object], colour: str, piece: Piece
    ) -> None:
        """A number on each move, where it is clear of the nodes and of the other numbers."""
        if len(tails) * len(self.layout.points) <= MAX_FIGURES**2 // 10:
            ends = self.layout.strokes(tails, heads, piece).ends[: len(tails)]
            size = round(0.46 * self.layout.disc, 1)
            halo = svg.halo(size / 3)
            spots, taken = [], self.layout.points
            for line in ends:
                along = np.rint(line[:2] + _SHARES * (line[2:] - line[:2])).astype(np.int64)
                room = np.abs(along[:, None] - taken).max(axis=2).min(axis=1)
                spots.append(along[np.minimum(room, 1.6 * size).argmax()])
                taken = np.vstack([taken, spots[-1]])
            self.marks.append(
                svg.centred(numbers, np.array(spots).reshape(-1, 2), size, colour, font_weight=700, **halo)
            )

    def badges(self, nodes: Ints, colour: str, labels: Sequence[object]) -> None:
        """A small disc at each node's shoulder, clear of what is on the node itself."""
        if not self.layout.is_legible:
            self.rings(nodes, colour)
            return
        reach = round(0.6 * self.layout.disc)
        points = self.layout.points[nodes] + np.array([reach, -reach], dtype=np.int64)
        self.marks += [svg.dots(points, colour, reach), svg.centred(labels, points, 0.65 * reach, svg.PAPER)]

    def labels(self, nodes: Ints, labels: Sequence[object], share: float = 0.42) -> None:
        """Words on the nodes themselves, each as large as fits. A halo parts them from the marks below."""
        pitch, words = self.layout.pitch, []
        for label, (x, y) in zip(labels, self.layout.points[nodes].tolist(), strict=True):
            size = pitch * max(0.18, min(share, 0.88 / max(svg.text_width(printable(label), 1), 1)))
            words.append(svg.text(label, x, y + 0.35 * size, font_size=size))
        halo = svg.halo(pitch / (6 if self.layout.is_map else 14))
        self.marks.append(
            svg.element("g", "".join(words), fill=svg.INK, text_anchor="middle", font_weight=600, **halo)
        )

    def rings(self, nodes: Ints, colour: str) -> None:
        radius = max(MIN_SHAPE, self.layout.disc + 8) / 2
        self.marks.append(svg.circles(self.layout.points[nodes], radius, colour, 3))

    def crosses(self, nodes: Ints, colour: str) -> None:
        if self.layout.pitch < MIN_SHAPE:
            self.dots(nodes, colour)
            return
        arm = self.layout.pitch // 6
        shape = f"l{arm} {arm} {-2 * arm} {-2 * arm}m0 {2 * arm} {2 * arm} {-2 * arm}m{-arm} {arm}"
        self.marks.append(svg.stroke(svg.stamps(self.layout.points[nodes], shape), colour, self.layout.line))

    def pieces(self, nodes: Ints, colour: str, piece: Piece, outline: str | None = None) -> None:
        if self.layout.pitch < MIN_SHAPE:
            self.dots(nodes, colour, size=1.1)
            return
        glyph = piece_glyph(piece, self.layout.piece_size)
        placed = "".join(svg.shifted(glyph, x, y) for x, y in self.layout.points[nodes].tolist())
        rim = {} if outline is None else svg.halo(6, outline)
        self.marks.append(svg.element("g", placed, color=colour, **rim))

    def drawn(self) -> str:
        lines = "".join(self.beneath)
        return (lines and f'<g class="lines">{lines}</g>') + "".join(self.marks)

    def body(self) -> str:
        paper = self.layout.background() if self.paper is None else self.paper
        rules = svg.element("g", "".join(self.above), **{"class": "rules"}) if self.above else ""
        words = self.layout.foreground() if self.paper is None or self.layout.is_map else ""
        return paper + self.drawn() + rules + words

    def render(self, title: str, notes: Sequence[str] = (), *, is_captioned: bool = True) -> svg.Svg:
        legend = {meaning: colour for meaning, colour in self.legend.items() if meaning not in self._passing}
        width = max(MIN_WIDTH * (is_captioned or bool(legend)), self.layout.width)
        room = min(width, MAX_CAPTION_WIDTH) - 2 * PADDING
        heading, y = _paragraph(title, PADDING, 14, room, TITLE_SIZE, fill=svg.INK, font_weight=600)
        parts, y = ([heading], y) if is_captioned else ([], 0)
        for note in notes:
            paragraph, y = _paragraph(note, PADDING, y + 2, room, NOTE_SIZE, fill=svg.MUTED)
            parts.append(paragraph)
        for number, (sentence, _) in enumerate(self.steps, 1):
            parts.append(_paragraph(f"{number}.", PADDING, y + 4, room, NOTE_SIZE, fill=svg.MUTED)[0])
            paragraph, y = _paragraph(sentence, PADDING + 20, y + 4, room - 20, NOTE_SIZE, fill=svg.INK)
            parts.append(paragraph)
        y += 4 * is_captioned
        parts.append(svg.shifted(self.body(), (width - self.layout.width) // 2, y))
        y += self.layout.height
        for meaning, colour in legend.items():
            parts.append(svg.dots(np.array([[PADDING + 6, y + 14]]), colour, 12))
            paragraph, y = _paragraph(meaning, PADDING + 20, y, room - 20, NOTE_SIZE, fill=svg.INK)
            parts.append(paragraph)
        return document("".join(parts), width, y + (18 if legend else 0), title)


class NoFigure:
    """Stands in for a `Figure` where only an argument's sentences are wanted."""

    def __getattr__(self, method: str) -> Callable[..., object]:
        return lambda *arguments, **keywords: nullcontext()


def detours(layout: Layout, moves: Sequence[tuple[int, int]], piece: Piece) -> dict[str, str]:
    """Path data for the moves that leave the plane. A page's script draws the others as straight lines."""
    tails, heads = np.array(moves, dtype=np.int64).reshape(-1, 2).T
    ends, numbers, leaves = layout.strokes(tails, heads, piece)
    paths: dict[str, str] = defaultdict(str)
    for line, number in zip(ends[leaves].tolist(), numbers[leaves].tolist(), strict=True):
        paths["{},{}".format(*moves[number])] += "M{} {} {} {}".format(*line)
    return paths


def piece_glyph(piece: Piece, size: int) -> str:
    """A crown for a queen, or else a lettered disc, around the origin and in the current colour."""
    shape = _CROWN
    if piece != QUEEN:
        letter = [piece_letter(piece)]
        shape = '<circle r="28"/>' + svg.centred(
            letter, np.zeros((1, 2), int), 32, svg.PAPER, font_weight=600
        )
    return svg.element("g", shape, fill="currentColor", transform=f"scale({size / 100})")


def document(content: str, width: int, height: int, title: str, *, role: str = "img") -> svg.Svg:
    paper = svg.element("rect", width=width, height=height, fill=svg.PAPER)
    return svg.Svg(
        svg.element(
            "svg",
            svg.element("title", escape(title)) + paper + content,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            width=width,
            height=height,
            role=role,
            font_family=svg.FONT,
            stroke_linecap="round",
            stroke_linejoin="round",
        )
    )


def _paragraph(words: str, x: int, y: int, room: int, size: int, **style: object) -> tuple[str, int]:
    """The words wrapped below `y`, and where they end."""
    letter = (
        max(svg.text_width(words, size), 1) / max(len(words), 1) * (1.08 if "font_weight" in style else 1)
    )
    lines = textwrap.wrap(words, int(room / letter), max_lines=8, placeholder=" …")
    leading = round(1.45 * size)
    texts = "".join(svg.text(line, x, y + leading * rank) for rank, line in enumerate(lines, 1))
    return svg.element("g", texts, font_size=size, **style), y + leading * len(lines)
