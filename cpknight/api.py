"""The door: `solve`, `solutions` and `count`. Each makes a `Task`, and hands it to a strategy's policy."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from cpknight.core.errors import NotApplicable, quote
from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.core.validation import at_most
from cpknight.solving import listing
from cpknight.solving.answering import StrategyFunction
from cpknight.solving.counting import UpToSymmetry, count_solutions
from cpknight.solving.task import Task
from cpknight.strategies import Strategy


def solve(
    problem: Any,
    strategy: str | StrategyFunction = "auto",
    *,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    hint: Any = None,
    params: Mapping[str, Any] | None = None,
    record: bool = False,
    on_solution: Callable[[Result], object] | None = None,
    proof: bool = False,
) -> Result:
    """A checked solution of a problem or a model, or the reason why there is none.

    `time_limit` is in seconds, and covers building too. `hint` is a solution to start from, `params` a
    mapping of CP-SAT parameters, and `record` keeps a baseline's search for replay. `on_solution` is called
    with a result for each better solution. With `proof`, `infeasible` always comes with a certificate.

    >>> from cpknight import KnightTour
    >>> len(solve(KnightTour(8, closed=True)).solution.nodes)
    64
    """
    options = Options(
        time_limit=time_limit,
        seed=seed,
        workers=workers,
        hint=hint,
        params=params,
        record=record,
        on_solution=on_solution,
        proof=proof,
    )
    return Strategy.of(strategy)(problem, options)


def solutions(
    problem: Any,
    strategy: str | StrategyFunction = "auto",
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
    results = _results(Task(problem), Strategy.of(strategy), options)
    return at_most(limit, (result.solution for result in results))


def count(
    problem: Any,
    strategy: str | StrategyFunction = "auto",
    *,
    up_to_symmetry: UpToSymmetry = False,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> int:
    """The exact number of solutions, or of optimal ones. If time runs out first, `TimeLimitExceeded`.

    `up_to_symmetry` counts classes: if True under the frame's rotations and reflections, and if "all" under
    every automorphism of the moves that keeps the problem.

    >>> from cpknight import Queens
    >>> count(Queens(8)), count(Queens(8), up_to_symmetry=True)
    (92, 12)
    """
    task, chosen = Task(problem), Strategy.of(strategy)
    options = chosen.settled(Options(time_limit=time_limit, seed=seed, workers=workers).running())
    with options.clock.in_force():
        policy = chosen.policy_for(task)
        return count_solutions(task, policy, up_to_symmetry, lambda: _results(task, chosen, options), options)


def _results(task: Task, chosen: Strategy, options: Options) -> Iterator[Result]:
    """Refuses at once, but searches only on demand."""
    if not (policy := chosen.policy_for(task)).listers:
        able = ", ".join(name for name in task.strategy_names() if task.policies[name].listers)
        raise NotApplicable(f"{quote(chosen.name)} cannot list every solution; choose from {able}")
    return listing.results(task, policy, chosen.settled(options))
