"""Queens: their strategies, their saved form and their pictures."""

from cpknight.core.puzzle import Method, Puzzle, no_objective
from cpknight.cpsat.strategies import WHOLE_MODEL
from cpknight.queens import auto, counting, making
from cpknight.queens.baselines import backtracking
from cpknight.queens.baselines.min_conflicts import min_conflicts
from cpknight.queens.formula import formula_of
from cpknight.queens.pattern import pattern
from cpknight.queens.problem import Queens
from cpknight.queens.reasons import refute_at_a_glance
from cpknight.queens.refuting import refute_placement
from cpknight.queens.solution import Placement
from cpknight.queens.view import QueensView

PUZZLE = Puzzle(
    methods={
        "auto": Method(
            auto.solve, auto.solutions, counting.count, count_fixed=counting.count_fixed, sample=making.sample
        ),
        "cpsat": WHOLE_MODEL,
        "backtracking": Method(backtracking.find_placement, backtracking.list_placements, limit=no_objective),
        "min-conflicts": Method(min_conflicts, limit=no_objective),
        "patch": Method(auto.by_patching, limit=no_objective),
    },
    saved_problems=(Queens,),
    saved_solution=(Placement, {"cells": list}),
    pattern=pattern,
    view=QueensView,
    add_clues=making.add_clues,
    explain=lambda problem, options: refute_at_a_glance(problem),
    refute=refute_placement,
    formula=formula_of,
)
