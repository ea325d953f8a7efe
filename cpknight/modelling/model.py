"""A native CP-SAT model with safe ways to solve, list and count."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any, Self

from cpknight.core.clock import NO_LIMIT
from cpknight.core.errors import InputError, InvalidSolution, quote
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.validation import at_most, collection
from cpknight.cpsat import expressions, native
from cpknight.cpsat.encoding import Encoding
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.guarded import GuardedCpModel
from cpknight.cpsat.parameters import parse_parameters
from cpknight.cpsat.parts import DROPPED, Origin, Part, Parts
from cpknight.modelling.describing import describe
from cpknight.solving import listing
from cpknight.solving.answering import answer_by_policy
from cpknight.solving.checking import evaluated
from cpknight.solving.counting import UpToSymmetry, count_solutions
from cpknight.solving.model_engines import WHOLE_MODEL
from cpknight.solving.task import Task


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
        self._parts = Parts()
        self.cp = GuardedCpModel(self._parts)
        self._tracked: dict[str, Any] = {}
        self._rule_names: dict[str, None] = {}
        self._encoding: Encoding[Any] = Encoding(self.cp, self._parts)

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
            if expressions.has_wrapped(leaf):
                raise InputError(f"{quote(leaf)} has a coefficient beyond 64 bits")
            self.cp.own(expressions.flatten(leaf).vars)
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
        self._rule_names[name] = None
        return self._parts.adding(self.cp, Part(Origin.USER, name))

    @property
    def rules(self) -> list[str]:
        """The names that were given with `rule`, in order."""
        return list(self._rule_names)

    def solve(self, options: Options | None = None, **keywords: Any) -> Result:
        """One solution, or the best, by CP-SAT on the whole model. It takes `cpknight.solve`'s keywords."""
        if keywords.get("proof"):
            raise InputError("CP-SAT gives no proof; use ck.solve(problem, proof=True)")
        options = _checked_options(options, keywords)
        result = answer_by_policy(self._task(options), "cpsat", lambda task: WHOLE_MODEL, options)
        if result.status is Status.UNKNOWN and options.time_limit is not None:
            return replace(result, reason=f"{result.reason}; ck.solve(model) tries faster methods too")
        return result

    def solutions(
        self, options: Options | None = None, *, limit: int | None = None, **keywords: Any
    ) -> Iterator[Result]:
        """A result for each solution, or for each optimal one, as the model stands now."""
        options = _checked_options(options, keywords)
        results = listing.results(self._task(options), WHOLE_MODEL, options)
        return at_most(limit, (replace(result, strategy="cpsat") for result in results))

    def count(
        self, options: Options | None = None, *, up_to_symmetry: UpToSymmetry = False, **keywords: Any
    ) -> int:
        """The exact number of solutions, or of optimal ones."""
        options = _checked_options(options, keywords)
        task = self._task(options)
        results = partial(listing.results, task, WHOLE_MODEL, options)
        return count_solutions(task, WHOLE_MODEL, up_to_symmetry, results, options)

    def keeping(self, rules: Collection[str]) -> Self:
        """A copy with only these of its named rules."""
        rules = collection(rules, "the rules to keep")
        if strange := [name for name in rules if not isinstance(name, str) or name not in self._rule_names]:
            raise InputError(f"{quote(strange[0])} is not the name of one of the model's rules")
        other = copy.deepcopy(self)
        Model._keep(other, set(rules))
        return other

    def _keep(self, rules: set[str]) -> None:
        self._parts.keep_rules(self.cp, rules)
        self._rule_names = {name: None for name in self._rule_names if name in rules}

    def freeze(self) -> FrozenModel[Any]:
        return FrozenModel(self._encoding, self._tracked)

    def checked(self, solution: Any) -> Any:
        if solution is None:
            raise InvalidSolution("None is not a solution")
        return evaluated(Task(self), Result(status=Status.FEASIBLE, solution=solution)).solution

    def _task(self, options: Options) -> Task:
        """A listing searches on demand, but is of the model as it is now, and refuses a bad hint now."""
        with NO_LIMIT.in_force():
            task = Task(self, self.freeze())
            task.hints(options.hint)
        return task

    def __repr__(self) -> str:
        title, objective = self._headings()
        parts = {part: members for part, members in self._parts.members(self.cp).items() if part != DROPPED}
        return describe(title, native.as_message(self.cp), parts, objective)

    def __getstate__(self) -> tuple[str, bytes]:
        return native.pickled(self.cp, vars(self))

    def __setstate__(self, state: tuple[str, bytes]) -> None:
        cp = GuardedCpModel(Parts())
        vars(self).update(native.unpickled(cp, *state))
        cp.parts = self._parts

    def _headings(self) -> tuple[str, str | None]:
        """A title, and the objective in words if there are any for it."""
        return f"{type(self).__name__}{', tracking ' * bool(self._tracked)}{', '.join(self._tracked)}", None


def _checked_options(options: Options | None, keywords: Mapping[str, Any]) -> Options:
    options = replace(Options.of(options, keywords), proof=False)
    parse_parameters(options.params)
    return options
