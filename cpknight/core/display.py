"""The one call upwards, by which a board, a problem or a result shows itself.

Python and notebooks ask the object for its text or its picture, but `drawing` is built on those objects.
"""

from importlib import import_module
from typing import Literal


def shown(item: object, form: Literal["result_text", "notebook_svg", "notebook_html"]) -> str | None:
    """`form` is a function of `cpknight/drawing/display.py`."""
    text: str | None = getattr(import_module("cpknight.drawing.display"), form)(item)
    return text
