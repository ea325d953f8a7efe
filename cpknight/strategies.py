"""Strategies by name, and the user's own, with their settings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from cpknight.core.errors import InputError, NotApplicable, quote
from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.meeting.puzzle import MEETINGS
from cpknight.queens.puzzle import QUEENS
from cpknight.solving.answering import StrategyFunction, answer_by_function, answer_by_policy
from cpknight.solving.model_engines import WHOLE_MODEL
from cpknight.solving.policy import Policy
from cpknight.solving.task import Task
from cpknight.tours import plain_models
from cpknight.tours.puzzle import TOURS
from cpknight.variants import ENGINES, Variant

STRATEGY_NAMES = list(dict.fromkeys([*TOURS.policies, *QUEENS.policies, *MEETINGS.policies]))


@dataclass(frozen=True)
class Strategy:
    """A strategy's name or a user's function, with settings that win over those of a call."""

    choice: str | StrategyFunction
    params: Mapping[str, Any] | None = None
    workers: int | None = None

    @classmethod
    def of(cls, given: Any) -> Strategy:
        if isinstance(given, Strategy):
            return given
        if not isinstance(given, str) and not callable(given):
            raise _unknown(given)
        return cls(given)

    @property
    def name(self) -> str:
        if isinstance(self.choice, str):
            return self.choice
        function = getattr(self.choice, "func", self.choice)  # Inside a functools.partial.
        return str(getattr(function, "__name__", type(function).__name__))

    def other_solver(self) -> str | None:
        """The solver, unless that is CP-SAT. It refuses an unknown name, and a missing solver."""
        is_variant = isinstance(self.choice, str) and self.choice not in STRATEGY_NAMES
        return _variant(self.name).other_solver if is_variant else None

    def settled(self, options: Options) -> Options:
        if self.params is None and self.workers is None:
            return options
        params = {**(options.params or {}), **(self.params or {})}
        return replace(options, params=params or None, workers=self.workers or options.workers)

    def policy_for(self, task: Task) -> Policy:
        """How this named strategy answers the task, or else `NotApplicable`."""
        if not isinstance(self.choice, str):
            raise InputError(
                f"{quote(self.choice)} gives one result, so it cannot list or count; name a strategy"
            )
        if self.choice not in STRATEGY_NAMES or (
            self.choice == "cpsat-position" and task.additions is not None
        ):
            return _variant(self.choice).policy_for(task)
        policy = task.policies.get(self.choice)
        refusal = "is for other problems" if policy is None else task.refusal(policy)
        if policy is None or refusal is not None:
            others = ", ".join(task.strategy_names())
            raise NotApplicable(
                f"{quote(self.choice)} {refusal}; for the {task.description}, choose from {others}"
            )
        if self.choice == "auto" and task.has_search:  # No other engine could follow it.
            return replace(WHOLE_MODEL, counter=policy.counter, compiles=policy.counter is not None)
        return plain_models.AUTO if task.problem is None and self.choice == "auto" else policy

    def __call__(self, problem: Any, options: Options | None = None) -> Result:
        task, options = Task(problem), self.settled(Options.of(options, {}))
        check_params(options)
        if isinstance(self.choice, str):
            return answer_by_policy(task, self.name, self.policy_for, options)
        return answer_by_function(task, self.name, self.choice, options)

    def __hash__(self) -> int:
        return hash((self.name, self.workers))


def strategy(
    name: str | StrategyFunction,
    *,
    formulation: str | None = None,
    search: str | None = None,
    solver: str | None = None,
    params: Mapping[str, Any] | None = None,
    workers: int | None = None,
) -> Strategy:
    """A named strategy, or a function of your own, with its settings fixed. It goes wherever a name does.

    "cpsat" takes a `formulation`, and a `search`: "input-order", "first-fail" or "middle-out". "cpmpy" takes
    a `formulation`, and a `solver` such as "choco" or "scip". A name may hold these too, as "cpsat:mtz" does.

    >>> from cpknight import Queens, solve
    >>> solve(Queens(8), strategy("cpsat", params={"cp_model_presolve": False})).status
    <Status.FEASIBLE: 'feasible'>
    """
    given, options = Strategy.of(name), Options(params=params, workers=workers)
    check_params(options)
    choice = given.choice
    parts = {"formulation": formulation, "search": search, "solver": solver}
    if parts := {kind: part for kind, part in parts.items() if part is not None}:
        if not isinstance(choice, str) or not choice.startswith(ENGINES):
            raise InputError(
                f'{quote(given.name)} takes no {next(iter(parts))}; that is for "cpsat" or "cpmpy"'
            )
        choice = _variant(choice).having(**parts).name
    Strategy(choice).other_solver()
    return Strategy(
        choice, {**(given.params or {}), **(params or {})} or None, options.workers or given.workers
    )


def strategy_names(problem: Any) -> list[str]:
    """The names of the strategies that can handle this problem or model.

    >>> from cpknight import Queens
    >>> strategy_names(Queens(8))
    ['auto', 'cpsat', 'backtracking', 'min-conflicts', 'patch']
    """
    return Task(problem).strategy_names()


def check_params(options: Options) -> None:
    if options.params:
        from cpknight.cpsat.parameters import parse_parameters

        parse_parameters(options.params)


def _unknown(name: Any) -> InputError:
    return InputError(
        f"{quote(name)} is not a strategy; choose from {', '.join(STRATEGY_NAMES)}, "
        "or a name such as cpsat:mtz or cpmpy:choco"
    )


def _variant(name: str) -> Variant:
    if name.partition(":")[0] not in (*ENGINES, "cpsat-position"):
        raise _unknown(name)
    return Variant.named(name)
