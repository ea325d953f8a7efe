"""Write docs/api.md from the docstrings: python docs/make_api.py"""

import inspect
import re
from pathlib import Path
from typing import Any

import cpknight as ck

PAGE = Path(__file__).with_name("api.md")

# Each public name with its public members. The classes have other members, which may change.
SECTIONS = {
    "Solving and its results": {
        "solve": "",
        "solutions": "",
        "count": "",
        "sample": "",
        "make_puzzle": "",
        "strategy": "",
        "strategy_names": "",
        "Options": "remaining",
        "Result": "",
        "Status": "",
    },
    "Boards and pieces": {
        "Board": "rectangle cylinder torus mobius klein box hexagon cube triangle from_mask from_text "
        "from_tiles without with_walls shape cell name graph step",
        "Piece": "leaper rider from_offsets",
    },
    "Problems": {
        "Problem": "model verify",
        "KnightTour": "",
        "HamiltonianCycle": "from_points from_matrix from_file",
        "HamiltonianPath": "",
        "SimpleCycle": "",
        "SimplePath": "",
        "LongestCycle": "",
        "LongestPath": "",
        "Queens": "",
        "Meeting": "",
    },
    "Kinds of solution": {"Tour": "", "Placement": "", "Rendezvous": ""},
    "Models": {
        "Model": "track rule solve solutions count",
        "CircuitModel": "edge arc visits position",
        "QueensModel": "queen column",
        "MeetingModel": "meets_at distance",
    },
    "Comparing": {"compare": "", "Comparison": "to_frame to_csv to_markdown plot errors contradictions"},
    "Files and pictures": dict.fromkeys(
        ("read_graph", "read_graphs", "read_board", "read_meetings", "save", "load", "draw"), ""
    ),
    "Errors": dict.fromkeys(("InputError", "NotApplicable", "InvalidSolution", "TimeLimitExceeded"), ""),
}
PIECES = ("KNIGHT", "KING", "QUEEN", "ROOK", "BISHOP")

INTRODUCTION = f"""# API reference

<!-- Made from the docstrings by `python docs/make_api.py`. Edit those, not this page. -->

Every name here is in `cpknight`, as are the pieces {", ".join(f"`{name}`" for name in PIECES)}.
The examples assume `from cpknight import *`.
"""


class _Written(str):
    """A default value, shown as one would type it."""

    def __repr__(self) -> str:
        return str(self)


def _default(value: Any) -> Any:
    if isinstance(value, ck.Piece):
        return _Written(str(value).upper())
    is_plain = value is inspect.Parameter.empty or isinstance(value, str | int | float | tuple | None)
    return value if is_plain else _Written("...")


def _call(item: Any) -> str:
    """The arguments without their annotations, which differ between versions of Python."""
    if not callable(item) or (isinstance(item, type) and issubclass(item, BaseException | str)):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty, default=_default(parameter.default))
        for name, parameter in inspect.signature(item).parameters.items()
        if name != "self" and not name.startswith("_")
    ]
    return str(inspect.Signature(parameters))


def _entry(level: int, name: str, item: Any) -> str:
    text = inspect.cleandoc(item.__doc__ or "")
    if not text:
        raise ValueError(f"{name} is public, but has no docstring")
    text = re.sub(
        r"^>>> .*?(?=\n\n(?!>>> )|\Z)", r"```pycon\n\g<0>\n```", text, flags=re.MULTILINE | re.DOTALL
    )
    call = f"`{name}{arguments}`\n\n" if (arguments := _call(item)) else ""
    return f"{'#' * level} {name}\n\n{call}{text}\n"


def page() -> str:
    contents = [
        f"| {title} | {', '.join(f'[{name}](#{name.lower()})' for name in names)} |"
        for title, names in SECTIONS.items()
    ]
    parts = [INTRODUCTION, "\n".join(["| Topic | Names |", "|---|---|", *contents, ""])]
    for title, names in SECTIONS.items():
        parts.append(f"## {title}\n")
        for name, members in names.items():
            item = getattr(ck, name)
            parts.append(_entry(3, name, item))
            parts += [_entry(4, f"{name}.{member}", getattr(item, member)) for member in members.split()]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
