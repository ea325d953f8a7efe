"""Strategies by name, and the run that every strategy goes through, ours and users' alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from cpknight.core.clock import NO_LIMIT, check_time
from cpknight.core.errors import InputError, NotApplicable, TimeLimitExceeded, quote
from cpknight.core.options import Options
from cpknight.core.puzzle import Method, all_puzzles
from cpknight.core.question import Question, question_of
from cpknight.core.result import Result, Status

StrategyFunction: TypeAlias = Callable[[Any, Options], Result]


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

    def settled(self, options: Options) -> Options:
        params = {**(options.params or {}), **(self.params or {})}
        return replace(options, params=params or None, workers=self.workers or options.workers)

    def method_for(self, question: Question) -> Method:
        """How this named strategy answers the question, or else `NotApplicable`."""
        if not isinstance(self.choice, str):
            raise InputError(
                f"{quote(self.choice)} gives one result, so it cannot list or count; name a strategy"
            )
        method = question.methods.get(self.choice)
        if method is None and self.choice not in all_strategy_names():
            raise _unknown(self.choice)
        refusal = "is for other problems" if method is None else method.limit(question.posed)
        if method is None or refusal is not None:
            others = ", ".join(methods_that_apply(question))
            raise NotApplicable(
                f"{quote(self.choice)} {refusal}; for the {question.description}, choose from {others}"
            )
        return method

    def __call__(self, problem: Any, options: Options | None = None) -> Result:
        question, options = question_of(problem), self.settled(Options.of(options, {}))
        check_params(options)
        is_users = not isinstance(self.choice, str)

        def checked(result: Any) -> Result:
            with NO_LIMIT.in_force():  # An answer that comes at the last moment is still checked.
                answer = question.checked(result, self.name, is_users=is_users)
            return replace(answer, seconds=options.clock.elapsed())

        listener = Listener(options.on_solution, lambda: question.goal)
        report = options.on_solution and (lambda result: listener.offer(checked(result)))
        try:
            result = checked(self._run(question, replace(options, on_solution=report)))
            if options.proof and result.status is Status.INFEASIBLE and result.certificate is None:
                with options.clock.in_force():
                    proof = question.proved(options.for_a_part())
                # A refutation says nothing to a person, so the first reason stays.
                is_long = (proof.certificate or {}).get("kind") == "refutation"
                result = checked(replace(result, certificate=proof.certificate) if is_long else proof)
        except TimeLimitExceeded as error:
            result = checked(Result(status=Status.UNKNOWN, reason=str(error)))
        listener.offer(result)
        return result

    def _run(self, question: Question, options: Options) -> Result:
        with options.clock.in_force():
            if options.proof:
                question.check_provable()
            if options.hint is not None:
                with NO_LIMIT.in_force():  # Bad input is refused, however short the time.
                    options = replace(options, hint=question.as_hint(options.hint))
            if isinstance(self.choice, str):
                method = self.method_for(question)
                check_time()
                return method.solve(question.posed, options)
            check_time()
        # A user's strategy watches the clock itself, and may still use the package once time is up.
        with NO_LIMIT.in_force():
            return self.choice(question.subject, options)

    def __hash__(self) -> int:
        return hash((self.name, self.workers))


class Listener:
    """Calls a user's `on_solution` with each result that has a better solution than the last.

    One that `follows_the_bound`, as the command line's does, also hears of equally good solutions.
    """

    def __init__(self, function: Callable[[Result], object] | None, goal: Callable[[], str | None]) -> None:
        self._function, self._goal = function, goal
        self._least: float | None = None

    def offer(self, result: Result) -> None:
        if self._function is None or not result.status.has_solution:
            return
        cost = (result.objective or 0) * (-1 if self._goal() == "max" else 1)
        is_news = cost == self._least and getattr(self._function, "follows_the_bound", False)
        if self._least is None or cost < self._least or is_news:
            self._least = cost
            with NO_LIMIT.in_force():
                self._function(result)


def strategy(
    name: str | StrategyFunction, *, params: Mapping[str, Any] | None = None, workers: int | None = None
) -> Strategy:
    """A named strategy, or a function of your own, with its settings fixed. It goes wherever a name does.

    >>> from cpknight import Queens, solve
    >>> solve(Queens(8), strategy("cpsat", params={"cp_model_presolve": False})).status
    <Status.FEASIBLE: 'feasible'>
    """
    given, options = Strategy.of(name), Options(params=params, workers=workers)
    check_params(options)
    if isinstance(name, str) and name not in all_strategy_names():
        raise _unknown(name)
    return Strategy(
        given.choice, {**(given.params or {}), **(params or {})} or None, options.workers or given.workers
    )


def strategy_names(problem: Any) -> list[str]:
    """The names of the strategies that can handle this problem or model.

    >>> from cpknight import Queens
    >>> strategy_names(Queens(8))
    ['auto', 'cpsat', 'backtracking', 'min-conflicts', 'patch']
    """
    return list(methods_that_apply(question_of(problem)))


def methods_that_apply(question: Question) -> dict[str, Method]:
    return {name: method for name, method in question.methods.items() if method.limit(question.posed) is None}


def all_strategy_names() -> list[str]:
    largest_first = sorted(all_puzzles(), key=lambda puzzle: -len(puzzle.methods))
    return list(dict.fromkeys(name for puzzle in largest_first for name in puzzle.methods))


def check_params(options: Options) -> None:
    if options.params:
        from cpknight.cpsat.parameters import parse_parameters

        parse_parameters(options.params)


def _unknown(name: Any) -> InputError:
    return InputError(f"{quote(name)} is not a strategy; choose from {', '.join(all_strategy_names())}")
