"""The `CpModel` that users get. It refuses another model's variables, which CP-SAT knows only by number."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

from ortools.sat.python import cp_model_helper
from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    Constraint,
    CpModel,
    Domain,
    IntervalVar,
    IntVar,
    LinearExpr,
)

from cpknight.core.errors import InputError, quote
from cpknight.cpsat.parts import Parts


class GuardedCpModel(CpModel):
    """It also tells its `parts` what cannot be seen afterwards in the proto."""

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self.parts, self._own_proto = parts, self.proto

    def add(self, ct: Any) -> Constraint:
        """Rules can cover every edge of a large board, so this one is spelt out for speed."""
        if type(ct) is not BoundedLinearExpression:
            return super().add(ct)
        own = self._own_proto
        for variable in ct.vars:
            if variable.model_proto is not own:
                raise _foreign(variable)
        return self._add_bounded_linear_expression(ct)  # type: ignore[attr-defined, no-any-return]

    def new_int_var(self, lb: Any, ub: Any, name: str) -> IntVar:
        return self.new_int_var_from_domain(Domain(lb, ub), name)

    def new_int_var_from_domain(self, domain: Domain, name: str) -> IntVar:
        variable = super().new_int_var_from_domain(domain, name)
        self.parts.domains[variable.index] = domain.flattened_intervals()
        return variable

    def clear_assumptions(self) -> None:
        super().clear_assumptions()
        self.parts.assumed.clear()

    def own(self, given: Any) -> Any:
        """An argument, once every variable in it is seen to be this model's. An iterator becomes a list."""
        if isinstance(given, IntVar | IntervalVar):
            if given.model_proto is not self._own_proto:
                raise _foreign(given)
        elif isinstance(given, LinearExpr):
            for variable in cp_model_helper.FlatFloatExpr(given).vars:
                self.own(variable)
        elif isinstance(given, Iterable) and not isinstance(given, str | bytes | Domain):
            given = list(given) if isinstance(given, Iterator) else given
            for part in given:
                if type(part) is not int:
                    self.own(part)
        return given


def _foreign(variable: Any) -> InputError:
    return InputError(f"{quote(variable)} belongs to another model")


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(cp: GuardedCpModel, *arguments: Any, **keywords: Any) -> Any:
        return method(cp, *map(cp.own, arguments), **{name: cp.own(each) for name, each in keywords.items()})

    return guarded


for _name, _method in vars(CpModel).items():
    if _name.startswith(("add_", "minimize", "maximize")) or (
        _name.startswith("new_") and "interval" in _name
    ):
        setattr(GuardedCpModel, _name, _guarded(_method))
