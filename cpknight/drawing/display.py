"""What `print` and notebooks show. `core/display.py` calls these by name."""

from cpknight.drawing.pictures import notebook_svg
from cpknight.drawing.replay import notebook_html
from cpknight.drawing.text import result_text

__all__ = ["notebook_html", "notebook_svg", "result_text"]
