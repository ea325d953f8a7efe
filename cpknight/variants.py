"""The whole model, with a formulation, a search or a solver of one's choosing."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from cpknight.core.errors import InputError, NotApplicable, quote
from cpknight.core.formulations import chosen
from cpknight.meeting.puzzle import MEETINGS
from cpknight.queens.puzzle import QUEENS
from cpknight.solvers import MODULES, require
from cpknight.solving.model_engines import WHOLE_MODEL
from cpknight.solving.other_solver import on_another_solver
from cpknight.solving.policy import Policy
from cpknight.solving.task import Task
from cpknight.tours.puzzle import TOURS

ENGINES = ("cpsat", "cpmpy")
SEARCHES = ("input-order", "first-fail", "middle-out")
FORMULATIONS = (*TOURS.formulations, *QUEENS.formulations, *MEETINGS.formulations)


class Variant(NamedTuple):
    """Its name joins its parts by colons, as in cpsat:mtz:first-fail."""

    engine: str
    solver: str | None = None
    formulation: str | None = None
    search: str | None = None

    @classmethod
    def named(cls, name: str) -> Variant:
        engine, *parts = name.replace("cpsat-position", "cpsat:position").split(":")
        variant, kinds = cls(engine), cls(engine).kinds()
        for part in parts:
            if (kind := next((kind for kind, names in kinds.items() if part in names), None)) is None:
                known = ", ".join(each for names in kinds.values() for each in names)
                raise InputError(
                    f"{quote(part)} cannot follow {quote(engine)} in {quote(name)}; choose from {known}"
                )
            if getattr(variant, kind) is not None:
                raise InputError(f"{quote(name)} has more than one {kind}")
            variant = variant._replace(**{kind: part})
        return variant

    def kinds(self) -> dict[str, Collection[str]]:
        own = {"search": SEARCHES} if self.engine == "cpsat" else {"solver": MODULES}
        return {**own, "formulation": FORMULATIONS}

    def having(self, **parts: Any) -> Variant:
        for kind, part in parts.items():
            if kind not in self.kinds():
                raise InputError(f"{quote(self.engine)} takes no {kind}, such as {quote(part)}")
            if not isinstance(part, str) or part not in self.kinds()[kind]:
                raise InputError(
                    f"{quote(part)} is not a {kind}; choose from {', '.join(self.kinds()[kind])}"
                )
        return self._replace(**parts)

    @property
    def name(self) -> str:
        return ":".join(filter(None, self))

    @property
    def other_solver(self) -> str | None:
        """Raises `ImportError` if it is missing."""
        if self.engine != "cpmpy":
            return None
        require(solver := self.solver or "choco")
        return solver

    def policy_for(self, task: Task) -> Policy:
        if task.problem is None and (part := self.formulation or self.search):
            raise NotApplicable(
                f"{quote(part)} is for the variables of a built-in problem, which a plain model lacks"
            )
        if task.problem is not None and self.formulation is not None:
            chosen(task.problem.puzzle.formulations, task.problem, self.formulation)
        policy = WHOLE_MODEL if (solver := self.other_solver) is None else on_another_solver(solver)
        return replace(policy, formulation=self.formulation, search=self.search)
