"""Problems, their solutions and results, and the checks on them. No solver lives here."""

from cpknight.problems.base import Problem
from cpknight.problems.meeting import Meeting
from cpknight.problems.options import Options
from cpknight.problems.queens import Queens
from cpknight.problems.result import Result, Status
from cpknight.problems.solutions import Placement, Rendezvous, Solution, Tour
from cpknight.problems.tours import (
    HamiltonianCycle,
    HamiltonianPath,
    KnightTour,
    LongestCycle,
    LongestPath,
    TourProblem,
)

__all__ = [
    "HamiltonianCycle",
    "HamiltonianPath",
    "KnightTour",
    "LongestCycle",
    "LongestPath",
    "Meeting",
    "Options",
    "Placement",
    "Problem",
    "Queens",
    "Rendezvous",
    "Result",
    "Solution",
    "Status",
    "Tour",
    "TourProblem",
]
