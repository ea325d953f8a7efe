"""Queens: their strategies, their saved form and their pictures."""

from cpknight.core.puzzle import Method, Puzzle, no_objective
from cpknight.cpsat.strategies import WHOLE_MODEL
from cpknight.queens import auto
from cpknight.queens.baselines import backtracking
from cpknight.queens.baselines.min_conflicts import min_conflicts
from cpknight.queens.problem import Queens
from cpknight.queens.reasons import refute_at_a_glance
from cpknight.queens.solution import Placement
from cpknight.queens.view import QueensView

PUZZLE = Puzzle(
    methods={
        "auto": Method(auto.solve, auto.solutions),
        "cpsat": WHOLE_MODEL,
        "backtracking": Method(backtracking.find_placement, backtracking.list_placements, limit=no_objective),
        "min-conflicts": Method(min_conflicts, limit=no_objective),
        "patch": Method(auto.by_patching, limit=no_objective),
    },
    saved_problems={Queens: ("number", "placed", "blocked", "piece")},
    saved_solution=(Placement, {"cells": list}),
    view=QueensView,
    explain=lambda problem, options: refute_at_a_glance(problem),
)
