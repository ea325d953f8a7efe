"""Results for people: text, SVG pictures, and a page that replays a search."""

from typing import Any

from cpknight.drawing.pictures import check_drawable, draw, notebook_svg

__all__ = ["check_drawable", "draw", "notebook_svg"]


def all_starts_svg(results: Any) -> str:  # Until the command line imports it from its new home.
    from cpknight.tours import starts

    return starts.all_starts_svg(results)
