"""A native CP-SAT model with safe ways to solve, list and count."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from ortools.sat.python import cp_model

from cpknight.core.clock import NO_LIMIT
from cpknight.core.errors import InputError, quote
from cpknight.core.options import Options
from cpknight.core.orbits import UpToSymmetry, symmetry_choice
from cpknight.core.result import Result, Status
from cpknight.core.strategies import Listener
from cpknight.core.validation import at_most
from cpknight.cpsat import expressions, native
from cpknight.cpsat.describing import describe
from cpknight.cpsat.objective import Objective
from cpknight.cpsat.parts import Origin, Part, Parts
from cpknight.cpsat.snapshot import Snapshot
from cpknight.graphs.adjacency import Ints

if TYPE_CHECKING:
    from cpknight.core.question import Question


class Model:
    """A puzzle of one's own: state it on `cp`, track the variables that make up an answer, and solve.

    >>> model = Model()
    >>> x, y = (model.cp.new_int_var(1, 9, name) for name in "xy")
    >>> _ = model.cp.add(3 * x + 5 * y == 26)
    >>> model.track("pair", [x, y])
    >>> sorted(result.values["pair"] for result in model.solutions())
    [[2, 4], [7, 1]]
    """

    def __init__(self) -> None:
        self.cp = cp_model.CpModel()
        self._tracked: dict[str, Any] = {}
        self._parts = Parts()

    def track(self, name: str, variables: Any) -> None:
        """Report a variable, or a list or mapping of them, in `result.values[name]`.

        Tracked variables also tell solutions apart; no others do.
        """
        if not isinstance(name, str):
            raise InputError(f"the name of a tracked variable must be a string, not {quote(name)}")
        if name in self._tracked:
            raise InputError(f"{quote(name)} is already tracked; give these variables another name")
        tree = expressions.nested(variables)
        for leaf in expressions.leaves(tree):
            if not expressions.belongs_to(self.cp, leaf):
                raise InputError(f"{quote(leaf)} belongs to another model")
        self._tracked[name] = tree

    def rule(self, name: str) -> AbstractContextManager[None]:
        """Name the constraints that you add in a `with` block. If rules clash, `result.conflict` names them.

        >>> model = Model()
        >>> x = model.cp.new_int_var(1, 9, "x")
        >>> for name, constraint in {"large": x > 6, "not 8": x != 8, "small": x < 4}.items():
        ...     with model.rule(name):
        ...         _ = model.cp.add(constraint)
        >>> model.solve().conflict
        ('large', 'small')
        """
        if not isinstance(name, str) or not name:
            raise InputError(f"a rule's name must be some text, not {quote(name)}")
        return self._parts.adding(self.cp, Part(Origin.USER, name))

    def solve(self, options: Options | None = None, **keywords: Any) -> Result:
        """One solution, or the best, by CP-SAT on the whole model. It takes `cpknight.solve`'s keywords."""
        from cpknight.cpsat.conflict import with_conflict

        if keywords.get("proof"):
            raise InputError("CP-SAT gives no proof; use ck.solve(problem, proof=True)")
        options = Options.of(options, keywords)
        with NO_LIMIT.in_force():
            listener = Listener(options.on_solution, lambda: self._question().goal)
            result = Snapshot(
                self, replace(options, on_solution=options.on_solution and listener.offer)
            ).best()
            listener.offer(result)
        if result.status is Status.UNKNOWN and options.time_limit is not None:
            return replace(result, reason=f"{result.reason}; ck.solve(model) tries faster methods too")
        return with_conflict(result, self, options)

    def solutions(
        self, options: Options | None = None, *, limit: int | None = None, **keywords: Any
    ) -> Iterator[Result]:
        """A result for each solution, or for each optimal one, as the model stands now."""
        options = Options.of(options, keywords)
        return at_most(limit, options.clock.timing(Snapshot(self, options).results()))

    def count(
        self, options: Options | None = None, *, up_to_symmetry: UpToSymmetry = False, **keywords: Any
    ) -> int:
        """The exact number of solutions, or of optimal ones."""
        results = self.solutions(Options.of(options, keywords))
        if symmetry_choice(up_to_symmetry) == "all":
            return self._count_orbits(result.solution for result in results)
        if up_to_symmetry:
            return self._count_classes(result.solution for result in results)
        return sum(1 for _ in results)

    def __repr__(self) -> str:
        title, objective = self._headings()
        return describe(title, native.as_message(self.cp), self._parts.members(self.cp), objective)

    def __getstate__(self) -> tuple[str, bytes]:
        return native.pickled(self.cp, vars(self))

    def __setstate__(self, state: tuple[str, bytes]) -> None:
        vars(self).update(native.unpickled(*state))

    def _question(self) -> Question:
        from cpknight.cpsat.question import ModelQuestion

        return ModelQuestion(self)

    def _named_rules(self) -> dict[str, list[int]]:
        """The constraints of each."""
        parts = self._parts.members(self.cp).items()
        return {
            part.words: members.constraints
            for part, members in parts
            if part.origin is Origin.USER and part.words
        }

    def _content(self) -> list[Any]:
        """All that decides its solutions, as plain data."""
        flat = map(expressions.flatten, [*self._identity(), *expressions.leaves(self._tracked)])
        sums = [[[variable.index for variable in each.vars], each.coeffs, each.offset] for each in flat]
        return [str(self.cp.proto), list(self._tracked), sums]

    def _copy(self) -> Self:
        """A copy to change or to search. CP-SAT knows variables by number, so the same ones serve both.

        What the objective's domain and the assumptions demand becomes constraints like any other.
        """
        copy = object.__new__(type(self))
        vars(copy).update(
            {name: dict(value) if type(value) is dict else value for name, value in vars(self).items()}
        )
        copy.cp, copy._parts = self.cp.clone(), self._parts.copy()
        proto = copy.cp.proto
        with copy._parts.adding(copy.cp, Part(Origin.USER)):
            if proto.has_objective() and len(proto.objective.domain):
                linear = proto.constraints.add().linear
                for field in ("vars", "coeffs", "domain"):
                    getattr(linear, field).extend(list(getattr(proto.objective, field)))
                proto.objective.domain.clear()
            if len(proto.assumptions):
                proto.constraints.add().bool_and.literals.extend(list(proto.assumptions))
                proto.assumptions.clear()
        return copy

    # What a builder for a problem adds.

    def _headings(self) -> tuple[str, str | None]:
        """A title, and the objective in words if there are any for it."""
        return f"{type(self).__name__}{', tracking ' * bool(self._tracked)}{', '.join(self._tracked)}", None

    def _count_classes(self, solutions: Iterator[Any]) -> int:
        raise InputError("a model without a board has no frame, so it has no count up to symmetry")

    def _count_orbits(self, solutions: Iterator[Any]) -> int:
        raise InputError("a model without a board or a graph has no moves, so it has no count up to symmetry")

    def _objective(self) -> Objective | None:
        return Objective.read(self.cp)

    def _identity(self) -> list[Any]:
        """The expressions that tell solutions apart, beside the tracked ones."""
        return []

    def _blank_result(self) -> Result:
        """What holds for every answer from the model as it stands."""
        return Result(status=Status.UNKNOWN, strategy="cpsat", customised=True)

    def _decode(self, result: Result, values: Ints) -> Result:
        return result

    def _hints(self, hint: Any) -> list[tuple[Any, int]]:
        """Variables with the values that they have in a solution."""
        values = hint.values if isinstance(hint, Result) else hint
        if not isinstance(values, Mapping) or not values.keys() <= self._tracked.keys():
            raise InputError(f"a hint must map tracked names to their values, and {quote(hint)} does not")
        pairs: list[tuple[Any, int]] = []
        for name, given in values.items():
            try:
                pairs += expressions.matched(self._tracked[name], expressions.nested(given))
            except (LookupError, OverflowError, TypeError, ValueError):
                raise InputError(f"the hint {quote(given)} does not fit {quote(name)}") from None
        return pairs
