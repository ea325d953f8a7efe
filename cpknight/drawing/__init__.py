"""Results for people: text, SVG pictures, and a page that replays a search."""

from cpknight.drawing.pictures import check_drawable, draw, notebook_svg

__all__ = ["check_drawable", "draw", "notebook_svg"]
