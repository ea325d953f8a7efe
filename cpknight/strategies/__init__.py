"""The strategies by name, and the three things to do with one: solve, list and count."""

from cpknight.strategies.named import NamedStrategy, strategy
from cpknight.strategies.registry import STRATEGY_NAMES, preload, strategy_names
from cpknight.strategies.solving import count, solutions, solve

__all__ = [
    "STRATEGY_NAMES",
    "NamedStrategy",
    "count",
    "preload",
    "solutions",
    "solve",
    "strategy",
    "strategy_names",
]
