"""Solve, list and count."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cpknight.core.checking import checked_options, checked_run
from cpknight.core.classes import count_classes
from cpknight.core.clock import check_time
from cpknight.core.errors import InputError, NotApplicable, quote
from cpknight.core.named import NamedStrategy, Strategy
from cpknight.core.options import Options
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.core.strategies import check_name, check_problem, method_for, strategy_names
from cpknight.core.validation import at_most, flag


def solve(
    problem: Problem,
    strategy: str | Strategy = "auto",
    *,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    hint: Any = None,
    params: Mapping[str, Any] | None = None,
    record: bool = False,
) -> Result:
    """A checked solution, or the reason why there is none.

    `time_limit` is in seconds, and covers building too. `hint` is a solution to start from, `params` a
    mapping of CP-SAT parameters, and `record` keeps a baseline's search for replay.

    >>> from cpknight import KnightTour
    >>> len(solve(KnightTour(8, closed=True)).solution.nodes)
    64
    """
    options = Options(
        time_limit=time_limit, seed=seed, workers=workers, hint=hint, params=params, record=record
    )
    if isinstance(strategy, NamedStrategy) or not callable(strategy):
        return _named(strategy)(problem, options)
    name = getattr(strategy, "__name__", type(strategy).__name__)
    result = checked_run(strategy, name, problem, checked_options(check_problem(problem), options.running()))
    return (
        result
        if result.solution is None
        else replace(result, solution=problem.with_own_nodes(result.solution))
    )


def solutions(
    problem: Problem,
    strategy: str | Strategy = "auto",
    *,
    limit: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Iterator[Any]:
    """Each solution once, or each optimal one, found as it is asked for.

    If time runs out first, the iterator raises `TimeLimitExceeded`.

    >>> from cpknight import Queens
    >>> sorted(sorted(placement.cells)[0] for placement in solutions(Queens(4)))
    [(0, 1), (0, 2)]
    """
    options = Options(time_limit=time_limit, seed=seed, workers=workers).running()
    return at_most(limit, _listing(problem, _named(strategy), options))


def count(
    problem: Problem,
    strategy: str | Strategy = "auto",
    *,
    up_to_symmetry: bool = False,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> int:
    """The exact number of solutions, or of optimal ones. If time runs out first, `TimeLimitExceeded`.

    >>> from cpknight import Queens
    >>> count(Queens(8)), count(Queens(8), up_to_symmetry=True)
    (92, 12)
    """
    named, options = _named(strategy), Options(time_limit=time_limit, seed=seed, workers=workers).running()
    method = method_for(named.name, check_problem(problem))
    if flag(up_to_symmetry, "up_to_symmetry"):
        return count_classes(problem, _listing(problem, named, options), problem.identity)
    if method.count is None:
        return sum(1 for _ in _listing(problem, named, options))
    with options.clock.in_force():
        check_time()
        return int(method.function(method.count)(problem, named.settled(options)))


def _named(strategy: Any) -> NamedStrategy:
    if isinstance(strategy, NamedStrategy):
        return strategy
    if callable(strategy):
        raise InputError(f"{quote(strategy)} gives one result, so it cannot list or count; name a strategy")
    return NamedStrategy(check_name(strategy))


def _listing(problem: Problem, named: NamedStrategy, options: Options) -> Iterator[Any]:
    """Refuses at once, but searches only on demand."""
    method = method_for(named.name, check_problem(problem))
    if method.solutions is None:
        able = ", ".join(name for name in strategy_names(problem) if method_for(name, problem).solutions)
        raise NotApplicable(f"{quote(named.name)} cannot list every solution; choose from {able}")
    search = method.function(method.solutions)

    def verified() -> Iterator[Any]:
        for solution in search(problem, named.settled(options)):
            problem.verify(solution)
            yield solution

    return options.clock.timing(verified())
