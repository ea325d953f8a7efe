"""Results for people: text, SVG pictures, and a page that replays a search."""

from cpknight.drawing.pictures import all_starts_svg, check_drawable, draw, notebook_svg

__all__ = ["all_starts_svg", "check_drawable", "draw", "notebook_svg"]
