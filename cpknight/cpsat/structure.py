"""What a puzzle knows about its own model, by which `auto` can do better than search it whole."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import TYPE_CHECKING, TypeAlias

from cpknight.core.problem import PuzzleProblem
from cpknight.core.race import Steps
from cpknight.core.result import Result
from cpknight.cpsat.constraints import Values

if TYPE_CHECKING:
    from cpknight.cpsat.windows import Windows

# The value of every variable in a solution of the model, or else a result that proves that there is none.
Answer: TypeAlias = list[int] | Result


class Structure(ABC):
    """`variables` are those that make up a solution of the puzzle. All others are helpers."""

    variables: Collection[int]

    @abstractmethod
    def searches(self, windows: Windows) -> dict[str, Steps[Answer]]:
        """The methods worth racing for any one solution, by name."""

    @abstractmethod
    def window(self, values: Values, focus: list[int], size: int, chance: random.Random) -> list[int]:
        """The variables of about `size` nodes or pieces, around those in `focus`, or else anywhere."""

    def as_a_problem(self) -> PuzzleProblem | None:
        """A problem with just the model's solutions, if its rules can all be said as keywords."""
        return None
