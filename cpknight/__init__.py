"""Knight's tours, Hamiltonian cycles, queens and meeting points as constraint models.

>>> import cpknight as ck
>>> ck.solve(ck.KnightTour(8, closed=True)).status
<Status.FEASIBLE: 'feasible'>
"""

import importlib
from typing import TYPE_CHECKING, Any

from cpknight.boards import BISHOP, KING, KNIGHT, QUEEN, ROOK, Board, Piece
from cpknight.errors import InputError, InvalidSolution, TimeLimitExceeded
from cpknight.problems import (
    HamiltonianCycle,
    HamiltonianPath,
    KnightTour,
    LongestCycle,
    LongestPath,
    Meeting,
    Options,
    Placement,
    Queens,
    Rendezvous,
    Result,
    Status,
    Tour,
)
from cpknight.strategies import count, solutions, solve, strategy, strategy_names

if TYPE_CHECKING:
    from cpknight.builders.circuit import CircuitModel
    from cpknight.builders.meeting import MeetingModel
    from cpknight.builders.model import Model
    from cpknight.builders.queens import QueensModel
    from cpknight.comparison import Comparison, compare, load, save
    from cpknight.drawing import draw
    from cpknight.formats.boards import read_board
    from cpknight.formats.graphs import read_graph, read_graphs
    from cpknight.formats.meetings import read_meetings

__all__ = [
    "BISHOP",
    "KING",
    "KNIGHT",
    "QUEEN",
    "ROOK",
    "Board",
    "CircuitModel",
    "Comparison",
    "HamiltonianCycle",
    "HamiltonianPath",
    "InputError",
    "InvalidSolution",
    "KnightTour",
    "LongestCycle",
    "LongestPath",
    "Meeting",
    "MeetingModel",
    "Model",
    "Options",
    "Piece",
    "Placement",
    "Queens",
    "QueensModel",
    "Rendezvous",
    "Result",
    "Status",
    "TimeLimitExceeded",
    "Tour",
    "compare",
    "count",
    "draw",
    "load",
    "read_board",
    "read_graph",
    "read_graphs",
    "read_meetings",
    "save",
    "solutions",
    "solve",
    "strategy",
    "strategy_names",
]

# These are imported on first use, as CP-SAT alone takes half a second to load.
_HOMES = {
    "CircuitModel": "builders.circuit",
    "MeetingModel": "builders.meeting",
    "Model": "builders.model",
    "QueensModel": "builders.queens",
    "Comparison": "comparison",
    "compare": "comparison",
    "load": "comparison",
    "save": "comparison",
    "draw": "drawing",
    "read_board": "formats.boards",
    "read_graph": "formats.graphs",
    "read_graphs": "formats.graphs",
    "read_meetings": "formats.meetings",
}

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'cpknight' has no attribute {name!r}")
        return getattr(importlib.import_module(f"cpknight.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
