"""A model, or a user's problem that has one, as something to solve, list, count and compare."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from cpknight.core.clock import NO_LIMIT
from cpknight.core.draws import Draws
from cpknight.core.errors import InputError, InvalidSolution, NotApplicable, quote
from cpknight.core.options import Options
from cpknight.core.problem import Problem, PuzzleProblem, description_of
from cpknight.core.puzzle import Method
from cpknight.core.question import ProblemQuestion, Question
from cpknight.core.result import Result, Status
from cpknight.cpsat import auto, expressions
from cpknight.cpsat.builder import Builder
from cpknight.cpsat.conflict import with_conflict
from cpknight.cpsat.model import Model
from cpknight.cpsat.snapshot import Snapshot


class ModelQuestion(Question):
    """A solution is the builder's own, or for a plain `Model` the mapping of tracked values."""

    def __init__(self, subject: Problem | Model) -> None:
        self.subject = subject

    @cached_property
    def posed(self) -> Model:
        model = self.subject if isinstance(self.subject, Model) else self.subject.model()
        if not isinstance(model, Model):
            raise InputError(
                f"{type(self.subject).__name__}.model() must return a Model or a builder, not {quote(model)}"
            )
        return model

    @property
    def problem(self) -> Any:
        return self.subject if isinstance(self.subject, Problem) else getattr(self.subject, "problem", None)

    @property
    def description(self) -> str:
        if self.problem is None:
            return "model"
        has_rules = isinstance(self.subject, Builder) and self.subject._is_customised()
        return description_of(self.problem) + " with rules" * has_rules

    @property
    def size(self) -> int:
        if type(size := getattr(self.subject, "size", None)) is int:
            return size
        return (
            self.posed.problem.size if isinstance(self.posed, Builder) else len(self.posed.cp.proto.variables)
        )

    @cached_property
    def goal(self) -> str | None:
        objective = self.posed._objective()
        return None if objective is None else "max" if objective.maximise else "min"

    @cached_property
    def methods(self) -> Mapping[str, Method]:
        model = self.posed
        methods = {
            "auto": Method(_by_auto, _listed_by_auto, _counted_by_auto, sample=_sampled_by_auto),
            "cpsat": Method(_whole, _listed_whole),
        }
        for name, method in (model.problem.puzzle.methods if isinstance(model, Builder) else {}).items():
            methods.setdefault(name, _on_its_problem(method))
        if self._users_check is None:
            return methods
        # A count is then made by listing, so that the check sees every solution.
        return {name: replace(method, count=None) for name, method in methods.items()}

    @property
    def _users_check(self) -> Callable[[Any], Any] | None:
        check = getattr(self.subject, "check", None) if isinstance(self.subject, Problem) else None
        return check if callable(check) else None

    def as_hint(self, hint: Any) -> Any:
        self.posed._hints(hint)
        return hint

    def verify(self, solution: Any) -> None:
        if solution is None:
            raise InvalidSolution("None is not a solution")
        self.evaluated(Result(status=Status.FEASIBLE, solution=solution), is_users=True)

    def verify_listed(self, solution: Any) -> None:
        if isinstance(self.posed, Builder):
            self.posed.problem.verify(solution)
        self._ask_the_users_check(solution)

    def verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        if not isinstance(self.posed, Builder):
            raise InvalidSolution("a plain model has no certificates, so this one cannot be checked")
        self.posed.problem.verify(certificate)

    def checked(self, result: Any, name: str, *, is_users: bool) -> Result:
        answer = super().checked(result, name, is_users=is_users)
        # A user's problem is its own statement, whatever that adds to a builder.
        return replace(
            answer, customised=not isinstance(self.subject, Problem) and self.posed._blank_result().customised
        )

    def evaluated(self, result: Result, *, is_users: bool) -> Result:
        model = self.posed
        if (
            result.solution is None
            and not isinstance(model, Builder)
            and (result.values or not model._tracked)
        ):
            result = replace(result, solution=result.values)
        if result.solution is None:
            raise InvalidSolution(f"the status is {result.status}, but there is no solution")
        if is_users:
            found = _completed(model, result)
            solution = found.solution if isinstance(model, Builder) else found.values
            result = replace(result, solution=solution, values=found.values, objective=found.objective)
        elif isinstance(model, Builder) and model._is_plain():
            result = ProblemQuestion(model.problem).evaluated(result, is_users=False)
        self._ask_the_users_check(result.solution)
        return result

    def _ask_the_users_check(self, solution: Any) -> None:
        if (check := self._users_check) is None:
            return
        name = f"{type(self.subject).__name__}.check"
        try:
            verdict = check(solution)
        except (AssertionError, ValueError) as error:
            raise InvalidSolution(f"{name} refuses the solution: {error}".removesuffix(": ")) from error
        if verdict is not None and not verdict:
            raise InvalidSolution(f"{name} refuses the solution")

    def check_provable(self) -> None:
        if not isinstance(self.posed, Builder) or self.posed._is_customised():
            raise NotApplicable(
                "proof=True needs a built-in problem, as a certificate cannot cover constraints of your own; "
                "the problems' keyword rules are covered"
            )

    def proved(self, options: Options) -> Result:
        return ProblemQuestion(self.posed.problem).proved(options)  # type: ignore[attr-defined]

    def count_up_to_symmetry(self, method: Method, solutions: Iterator[Any], options: Options) -> int:
        return self.posed._count_classes(solutions)

    def count_orbits(self, method: Method, solutions: Iterator[Any], options: Options) -> int:
        return self.posed._count_orbits(solutions)


def _completed(model: Model, claim: Result) -> Result:
    """The model's best answer that has the claimed solution, by CP-SAT on the whole model."""
    try:
        if isinstance(model, Builder):
            solution = ProblemQuestion(model.problem).evaluated(claim, is_users=True).solution
            tracked = {name: value for name, value in claim.values.items() if name in model._tracked}
            fixed = model._hints_from(solution)
        else:
            tracked, fixed = claim.solution, []
            if not isinstance(tracked, Mapping) or tracked.keys() != model._tracked.keys():
                names = ", ".join(map(quote, model._tracked))
                raise InvalidSolution(
                    f"the solution must map {names or 'nothing'} to values, not {quote(tracked)}"
                )
        fixed += [pair for name in tracked for pair in _paired(model._tracked[name], tracked[name], name)]
    except InputError as error:
        raise InvalidSolution(str(error)) from None
    with NO_LIMIT.in_force():
        snapshot = Snapshot(model, Options(workers=1).running())
        for expression, value in fixed:
            snapshot.cp.add(expression == value)
        found = snapshot.best()
    if not found.status.has_solution:
        raise InvalidSolution("the solution breaks the model's constraints")
    return found


def _paired(tree: Any, given: Any, name: str) -> list[tuple[Any, int]]:
    try:
        return expressions.paired(tree, expressions.nested(given), whole=True)
    except (LookupError, OverflowError, TypeError, ValueError):
        raise InvalidSolution(
            f"{quote(given)} does not fit {quote(name)}, which needs a whole number for each variable"
        ) from None


def _auto_for(problem: PuzzleProblem) -> Method:
    return problem.puzzle.methods["auto"]


def _by_auto(model: Model, options: Options) -> Result:
    if isinstance(model, Builder) and model._is_plain():
        hint = (
            None
            if options.hint is None or isinstance(options.hint, Mapping)
            else model.problem.as_hint(options.hint)
        )
        return _auto_for(model.problem).solve(model.problem, replace(options, hint=hint))
    return with_conflict(auto.search(model, options), model, options)


def _listed_by_auto(model: Model, options: Options) -> Iterator[Any]:
    if isinstance(model, Builder) and model._is_plain() and (listing := _auto_for(model.problem).solutions):
        return listing(model.problem, options)
    return map(_solution_of, auto.results(model, options))


def _counted_by_auto(model: Model, options: Options) -> int:
    if (problem := auto.as_a_problem(model, options)) is not None:
        method = _auto_for(problem)
        if method.count is not None:
            return method.count(problem, options)
    return sum(1 for _ in options.clock.timing(_listed_by_auto(model, options)))


def _sampled_by_auto(model: Model, draws: Draws) -> list[Any] | None:
    problem = auto.as_a_problem(model, Options())
    sample = None if problem is None else _auto_for(problem).sample
    return None if sample is None else sample(problem, draws)


def _whole(model: Model, options: Options) -> Result:
    return model.solve(options)


def _listed_whole(model: Model, options: Options) -> Iterator[Any]:
    return map(_solution_of, model.solutions(options))


def _solution_of(result: Result) -> Any:
    return result.values if result.solution is None else result.solution


def _on_its_problem(method: Method) -> Method:
    """A strategy for the builder's problem, which knows nothing of what was added to the model."""

    def solve(model: Builder[Any], options: Options) -> Result:
        hint = None if options.hint is None else model.problem.as_hint(options.hint)
        return method.solve(model.problem, replace(options, hint=hint))

    def limit(model: Builder[Any]) -> str | None:
        return (
            method.limit(model.problem)
            if model._is_plain()
            else "cannot keep a model's own rules or variables"
        )

    listing, counting = method.solutions, method.count
    return Method(
        solve,
        listing and (lambda model, options: listing(model.problem, options)),
        counting and (lambda model, options: counting(model.problem, options)),
        limit,
    )
