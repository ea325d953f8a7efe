"""Run strategies against each other, keep the runs, and read them as tables and plots."""

from cpknight.comparison.comparison import Comparison
from cpknight.comparison.running import compare

__all__ = ["Comparison", "compare"]
