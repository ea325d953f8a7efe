"""A named strategy as a callable, like a user's own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from cpknight.core.checking import checked_options, checked_run
from cpknight.core.options import Options
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.core.strategies import check_name, check_problem, method_for

Strategy: TypeAlias = Callable[[Any, Options], Result]


@dataclass(frozen=True)
class NamedStrategy:
    name: str
    params: Mapping[str, Any] | None = None
    workers: int | None = None

    def __call__(self, problem: Problem, options: Options | None = None) -> Result:
        method = method_for(self.name, check_problem(problem))
        options = self.settled(checked_options(problem, Options.of(options, {})))
        return checked_run(method.function(method.solve), self.name, problem, options)

    def settled(self, options: Options) -> Options:
        """The options with this strategy's own settings, which win."""
        params = {**(options.params or {}), **(self.params or {})}
        return replace(options, params=params or None, workers=self.workers or options.workers)

    def __hash__(self) -> int:
        return hash((self.name, self.workers))


def strategy(
    name: str, *, params: Mapping[str, Any] | None = None, workers: int | None = None
) -> NamedStrategy:
    """A named strategy with its settings fixed, to pass wherever a name goes.

    >>> from cpknight import Queens, solve
    >>> solve(Queens(8), strategy("cpsat", params={"cp_model_presolve": False})).status
    <Status.FEASIBLE: 'feasible'>
    """
    options = checked_options(None, Options(params=params, workers=workers))
    return NamedStrategy(check_name(name), dict(params) if params else None, options.workers)
