"""The few SVG shapes that pictures are made of, and their colours.

Styles are attributes and nothing has an id, so that any number of pictures can share a notebook.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from html import escape

import numpy as np

from cpknight.drawing.wording import printable
from cpknight.graphs.adjacency import Ints

PAPER, INK, MUTED, FAINT = "#ffffff", "#1f2937", "#6b7280", "#cfd4dc"
LIGHT, DARK, HOLE = "#f6f1e7", "#e0d3ba", "#8b8577"
BLUE, GREEN, RED, AMBER = "#2563a8", "#15803d", "#c92a3a", "#c2710c"
SERIES = (BLUE, AMBER, "#0f8b8d", "#8e44ad", "#d1497f", "#5c7c1f", "#7a5230", "#475569")
# For groups that lie side by side, so each is as unlike those before it as can be.
GROUPS = (
    *(BLUE, "#e8890c", "#2f9e44", "#d6336c", "#8e44ad", "#15aabf", "#e3c800", "#7a5230"),
    *("#f783ac", "#94d82d", "#9aa5f5", "#0b6e5f", "#ff5a36", "#868e96", "#63e6be", "#800f2f"),
)
FONT = "system-ui,'Segoe UI',Helvetica,Arial,sans-serif"

# An average letter's width, as a share of the font's size.
LETTER_WIDTH = 0.6


class Svg(str):
    """The text of an SVG picture. A notebook shows the picture itself."""

    def _repr_svg_(self) -> str:
        return str(self)


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """`content` is markup already. An attribute that is None is left out."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(_plain(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def _plain(value: object) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


def text(words: object, x: float, y: float, /, **style: object) -> str:
    """The one way in which a user's words reach a picture."""
    return element("text", escape(printable(words), quote=False), x=x, y=y, **style)


def text_width(words: str, size: float) -> float:
    """About how much room the words take. It errs on the wide side, as the reader's font is not known."""
    return size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0
    if letter in "MWmw@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.05
    return 0.36 if letter in " iljtf.,:;'!|" else 0.78 if letter.isupper() else 0.64


def centred(words: Sequence[object], points: Ints, size: float, colour: str, **style: object) -> str:
    """A word on each point."""
    drop = round(0.35 * size)
    texts = "".join(text(word, x, y + drop) for word, (x, y) in zip(words, points.tolist(), strict=True))
    return element("g", texts, font_size=size, fill=colour, text_anchor="middle", **style) if texts else ""


def halo(width: float, colour: str = PAPER) -> dict[str, object]:
    """The style of a rim that parts text or a shape from what lies beneath it."""
    return {"stroke": colour, "stroke_width": width, "paint_order": "stroke"}


def stroke(path: str, colour: str, width: float, **style: object) -> str:
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, **style) if path else ""


def segments(ends: Ints) -> str:
    """Path data for rows of x1, y1, x2, y2. Relative steps keep a large tour small."""
    pen = np.vstack([[0, 0], ends[:-1, 2:]])[: len(ends)]
    steps = np.hstack([ends[:, :2] - pen, ends[:, 2:] - ends[:, :2]]).tolist()
    path = "".join(
        f"m{jump_x} {jump_y} {x} {y}" if jump_x or jump_y or not rank else f" {x} {y}"
        for rank, (jump_x, jump_y, x, y) in enumerate(steps)
    )
    return path.replace(" -", "-")


def stamps(points: Ints, shape: str) -> str:
    """Path data for a shape at each point. `shape` must leave the pen where it began."""
    jumps = np.diff(points, axis=0, prepend=0).tolist()
    return "".join(f"m{x} {y}{shape}" for x, y in jumps).replace(" -", "-")


def dots(points: Ints, colour: str, diameter: float, **style: object) -> str:
    """A line of no length is a disc, and takes far fewer bytes than a circle."""
    return stroke(stamps(points, "h0"), colour, diameter, **style)


def circles(points: Ints, radius: float, colour: str, width: float) -> str:
    rings = "".join(element("circle", cx=x, cy=y, r=radius) for x, y in points.tolist())
    return element("g", rings, fill="none", stroke=colour, stroke_width=width)


def polygons(points: Ints, corners: Sequence[tuple[float, float]], colour: str) -> str:
    """The polygon with these corners, around each point."""
    (x, y), sides = corners[0], np.diff(corners, axis=0)
    shape = "".join(f"l{across:g} {down:g}" for across, down in sides) + "z"
    path = stamps(points, shape)
    return element("path", d=path, fill=colour, transform=f"translate({x:g} {y:g})") if path else ""


def shifted(content: str, x: float, y: float, **style: object) -> str:
    return element("g", content, transform=f"translate({x:.0f} {y:.0f})", **style)


def blend(colours: Sequence[str], share: float) -> str:
    """The colour that lies `share` of the way along `colours`."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    stops = np.linspace(0, 1, len(colours))
    return "#" + bytes(round(np.interp(share, stops, channel)) for channel in channels).hex()
