"""The names beside a graph's nodes: short, still different from each other, and clear of each other."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from cpknight.drawing import svg
from cpknight.graphs.adjacency import Ints

Floats = NDArray[np.float64]
Spot = tuple[int, int, str]  # The x, y and anchor of a label.

# Keeping labels apart takes quadratic time.
MOST_KEPT_APART = 400
SIZE, LINE_HEIGHT = 13, 15
USUAL_SHARE, BORDER = 0.75, 6
MOST_LETTERS, CONTEXT_LETTERS = 32, 8
# From a label's anchor to its left edge, as a share of its width.
ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}
_SIGN = r"(?s).(?:\u200d.|[\u0300-\u036f\u200c\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f])*"


class NodeLabels:
    def __init__(self, names: Mapping[int, str]) -> None:
        self.names = names
        self.shown = dict(zip(names, shortened(list(names.values())), strict=True))
        self._widths = sorted(svg.text_width(label, SIZE) for label in self.shown.values()) or [0]

    def margin(self, span: int) -> int:
        """The room for names on each side of nodes that span this width. A few long ones get no more."""
        usual = self._widths[int(USUAL_SHARE * (len(self._widths) - 1))]
        return round(max(36 + usual, (self._widths[-1] - span) / 2 + 2 * BORDER))

    def written(self, points: Ints, disc: float, width: int) -> str:
        """Each in the first spot that is free, or else where it hides least, in a picture of this width."""
        middle, texts = (points.min(axis=0) + points.max(axis=0)) / 2, []
        taken = np.hstack([points - disc / 2, points + disc / 2])
        for node, label in self.shown.items():
            length = svg.text_width(label, SIZE)
            spots = (_inside(spot, length, width) for spot in _spots(points[node], middle, disc / 2 + 8))
            if len(self.shown) <= MOST_KEPT_APART:
                (x, y, anchor), box = _freest(list(spots), length, taken)
                taken = np.vstack([taken, box])
            else:
                x, y, anchor = next(spots)
            # As a page zooms in, a name shrinks towards its node.
            origin = "transform-box:view-box;transform-origin:{}px {}px".format(*points[node])
            text = svg.text(label, x, y, font_size=SIZE, fill=svg.INK, text_anchor=anchor, style=origin)
            if label != self.names[node]:
                text = svg.element("g", svg.element("title", escape(self.names[node])) + text)
            texts.append(text)
        return "".join(texts)


def _freest(spots: list[Spot], width: float, taken: Floats) -> tuple[Spot, Floats]:
    """The spot at which a label covers least of `taken`, and its box there: left, top, right and bottom."""
    lefts = np.array([x - ANCHORS[anchor] * width for x, _, anchor in spots])
    bottoms = np.array([y + 3 for _, y, _ in spots])
    boxes = np.column_stack([lefts, bottoms - SIZE, lefts + width, bottoms])
    shared = np.minimum(boxes[:, None, 2:], taken[:, 2:]) - np.maximum(boxes[:, None, :2], taken[:, :2])
    best = int(shared.clip(min=0).prod(axis=2).sum(axis=1).argmin())
    return spots[best], boxes[best]


def _inside(spot: Spot, length: float, width: int) -> Spot:
    x, y, anchor = spot
    before = ANCHORS[anchor] * length
    return round(max(before + BORDER, min(x, width - BORDER - length + before))), y, anchor


def _spots(point: Ints, middle: Floats, reach: float) -> Iterator[Spot]:
    """Where a label could stand, best first: away from the picture's middle, then round the node."""
    outward = math.atan2(point[1] - middle[1], point[0] - middle[0])
    for turn in (0, 1, -1, 2, -2, 3, -3, 4):
        across, down = math.cos(outward + turn * math.tau / 8), math.sin(outward + turn * math.tau / 8)
        x, y = round(point[0] + reach * across), round(point[1] + (reach + 5) * down + 5)
        if abs(across) > 0.3:
            yield x, y, "start" if across > 0 else "end"
        else:
            yield x, y, "middle"
            yield x, y, "start" if across > 0 else "end"
            yield x, y + round(math.copysign(LINE_HEIGHT, down)), "middle"


def shortened(labels: list[str]) -> list[str]:
    """Long labels lose their middles, but labels that differ still do."""
    short = {label: label if len(label) <= MOST_LETTERS else _without_its_middle(label) for label in labels}
    rivals = defaultdict(list)
    for label, cut in short.items():
        rivals[cut].append(label)
    for alike in rivals.values():
        if len(alike) > 1:
            # Show the stretch in which they differ, however long, with a little on each side.
            first = _shared_length(alike) - CONTEXT_LETTERS
            last = _shared_length([label[::-1] for label in alike]) - CONTEXT_LETTERS
            short |= {label: _around(label, first, len(label) - last) for label in alike}
    uses = Counter(short.values())
    return [short[label] if uses[short[label]] == 1 else label for label in labels]


def _without_its_middle(label: str) -> str:
    """An accent stays with its letter, and an emoji of several parts stays whole."""
    signs = re.findall(_SIGN, label)
    half = MOST_LETTERS // 2
    return label if len(signs) <= MOST_LETTERS else "".join([*signs[:half], "…", *signs[1 - half :]])


def _shared_length(labels: list[str]) -> int:
    """How many letters all of them begin with."""
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*labels, strict=False))))


def _around(label: str, begin: int, end: int) -> str:
    """A label's opening, and its letters from `begin` to `end`."""
    opening = label[:CONTEXT_LETTERS] + "…" if begin > CONTEXT_LETTERS else label[: max(begin, 0)]
    return opening + label[max(begin, 0) : end] + "…" * (end < len(label))
