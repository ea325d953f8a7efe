"""A model's constraints in Python, so that they can be tested, and restated on a few variables."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from ortools.sat.cp_model_pb2 import ConstraintProto
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, Domain

from cpknight.graphs.adjacency import Bools, Ints

Values: TypeAlias = Sequence[int] | Mapping[int, int]  # By the variable's index.
# As in CP-SAT, a literal is a variable's index, or the complement of that for its negation.
Literals: TypeAlias = list[int]

MOST_TERMS_ONE_BY_ONE = 1_000


class Unreadable(Exception):
    """A kind of constraint that only CP-SAT understands."""


class Sum(NamedTuple):
    variables: list[int]
    factors: list[int]
    offset: int = 0

    @classmethod
    def of(cls, expression: Any) -> Sum:
        """From its proto."""
        return cls(expression.vars[:], expression.coeffs[:], expression.offset)

    @classmethod
    def of_literals(cls, literals: Literals) -> Sum:
        factors = [1 if literal >= 0 else -1 for literal in literals]
        return cls(variables_of(literals), factors, factors.count(-1))

    def value(self, values: Values) -> int:
        total = self.offset
        for variable, factor in zip(self.variables, self.factors, strict=True):
            total += factor * values[variable]
        return total

    def shape(self, places: Mapping[int, int]) -> Hashable:
        return *map(places.__getitem__, self.variables), *self.factors, self.offset

    def range(self, domains: Sequence[list[int]]) -> tuple[int, int]:
        """The least and the most that it can be."""
        least = most = self.offset
        for variable, factor in zip(self.variables, self.factors, strict=True):
            least += factor * domains[variable][0 if factor > 0 else -1]
            most += factor * domains[variable][-1 if factor > 0 else 0]
        return least, most


class Submodel:
    """A model of the `free` variables alone. The others keep their `values`, or else count as absent."""

    def __init__(self, free: dict[int, list[int]], values: Values | None) -> None:
        self.cp, self.values = CpModel(), values
        self.variables = {
            index: self.cp.new_int_var_from_domain(Domain.from_flat_intervals(domain), "")
            for index, domain in free.items()
        }

    @cached_property
    def is_free(self) -> Bools:
        """For each variable. There must be `values`."""
        assert self.values is not None
        is_free = np.zeros(len(self.values), dtype=bool)
        is_free[list(self.variables)] = True
        return is_free

    def free_part(self, indices: Ints, factors: Ints, offset: int) -> Sum:
        """A long sum, with the terms that are fixed put into its offset."""
        is_free = self.is_free[indices]
        fixed = int(np.asarray(self.values)[indices[~is_free]] @ factors[~is_free])
        return Sum(indices[is_free].tolist(), factors[is_free].tolist(), offset + fixed)

    def expression(self, total: Sum) -> Any:
        terms, factors, constant = [], [], total.offset
        for index, factor in zip(total.variables, total.factors, strict=True):
            if index in self.variables:
                terms.append(self.variables[index])
                factors.append(factor)
            else:
                assert self.values is not None
                constant += factor * self.values[index]
        return cp_model.LinearExpr.weighted_sum(terms, factors) + constant if terms else constant

    def literal(self, literal: int) -> Any:
        if (variable := self.variables.get(max(literal, ~literal))) is not None:
            return variable if literal >= 0 else ~variable
        assert self.values is not None
        return is_true(literal, self.values)

    def hint(self, values: Values) -> None:
        hint = self.cp.proto.solution_hint
        hint.vars.extend(range(len(self.variables)))
        hint.values.extend([values[index] for index in self.variables])

    def may_enforce(self, constraint: Constraint) -> bool:
        return not constraint.conditions or all(
            self.literal(each) is not False for each in constraint.conditions
        )

    def require(self, constraint: Constraint, **settings: Any) -> None:
        if self.values is None:  # Any part of an all-different constraint is one too.
            needed = (
                variables_of(constraint.conditions)
                if isinstance(constraint, AllDifferent)
                else constraint.variables
            )
            if not all(index in self.variables for index in needed):
                return
        if self.may_enforce(constraint):
            conditions = list(map(self.literal, constraint.conditions))
            for added in constraint.add_to(self, **settings):
                added.only_enforce_if([condition for condition in conditions if condition is not True])


@dataclass(slots=True, eq=False)
class Constraint:
    """It need only hold when all its `conditions` are true."""

    conditions: Literals
    # Whether it has so many variables that it is taken to bear on every part of a solution.
    is_global: ClassVar[bool] = False

    @property
    def variables(self) -> list[int]:
        raise NotImplementedError

    def is_met(self, values: Values) -> bool:
        raise NotImplementedError

    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
        raise NotImplementedError

    def shape(self, places: Mapping[int, int]) -> Hashable:
        """Equal for constraints that are the same once their variables are numbered by `places`."""
        return *[places[each] if each >= 0 else ~places[~each] for each in self.conditions], self._body(
            places
        )

    def _body(self, places: Mapping[int, int]) -> Hashable:
        raise NotImplementedError

    def holds(self, values: Values) -> bool:
        for literal in self.conditions:
            if not is_true(literal, values):
                return True
        return self.is_met(values)


@dataclass(slots=True, eq=False)
class Linear(Constraint):
    """The sum lies in the `domain`, which lists the two ends of each of its intervals."""

    sum: Sum
    domain: list[int]

    @property
    def variables(self) -> list[int]:
        return self.sum.variables + variables_of(self.conditions) if self.conditions else self.sum.variables

    def total(self, values: Values) -> int:
        return self.sum.value(values)

    def is_met(self, values: Values) -> bool:
        return contains(self.domain, self.total(values))

    def excess(self, values: Values) -> int:
        """How far the sum is from the domain, if it is outside."""
        total = self.total(values)
        return min((abs(total - end) for end in self.domain), default=1)

    def add_to(self, submodel: Submodel, slack: Any = 0) -> list[cp_model.Constraint]:
        expression, domain = (
            submodel.expression(self._sum_in(submodel)),
            Domain.from_flat_intervals(self.domain),
        )
        return [submodel.cp.add_linear_expression_in_domain(expression + slack, domain)]

    def _sum_in(self, submodel: Submodel) -> Sum:
        return self.sum

    def _body(self, places: Mapping[int, int]) -> Hashable:
        return self.sum.shape(places), *self.domain


class WideLinear(Linear):
    """One with so many terms that they are best gone through in arrays."""

    is_global = True

    @cached_property
    def _terms(self) -> tuple[Ints, Ints]:
        return np.array(self.sum.variables), np.array(self.sum.factors)

    def total(self, values: Values) -> int:
        return int(np.asarray(values)[self._terms[0]] @ self._terms[1]) + self.sum.offset

    def _sum_in(self, submodel: Submodel) -> Sum:
        return self.sum if submodel.values is None else submodel.free_part(*self._terms, self.sum.offset)


def linear(conditions: Literals, total: Sum, domain: list[int]) -> Linear:
    return (WideLinear if len(total.variables) > MOST_TERMS_ONE_BY_ONE else Linear)(conditions, total, domain)


def clause(literals: Literals) -> Linear:
    return Linear([], Sum.of_literals(literals), _COUNTS["bool_or"](len(literals)))


@dataclass(slots=True, eq=False)
class Relation(Constraint):
    """`test` takes the values of the sums, and `post` adds the same to a native model."""

    kind: Hashable
    sums: list[Sum]
    test: Callable[[list[int]], bool]
    post: Callable[[CpModel, list[Any]], cp_model.Constraint]

    @property
    def variables(self) -> list[int]:
        return [index for total in self.sums for index in total.variables] + variables_of(self.conditions)

    def is_met(self, values: Values) -> bool:
        return self.test([total.value(values) for total in self.sums])

    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
        return [self.post(submodel.cp, list(map(submodel.expression, self.sums)))]

    def _body(self, places: Mapping[int, int]) -> Hashable:
        return self.kind, *[total.shape(places) for total in self.sums]


class AllDifferent(Relation):
    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
        # Given the fixed ones as constants, CP-SAT would take time quadratic in their number.
        is_known = submodel.values is not None
        wanted = [s for s in self.sums if is_known or all(i in submodel.variables for i in s.variables)]
        expressions = list(map(submodel.expression, wanted))
        free = [expression for expression in expressions if not isinstance(expression, int)]
        taken = [expression for expression in expressions if isinstance(expression, int)]
        cp, allowed = submodel.cp, Domain.from_values(taken).complement()
        added = [cp.add_linear_expression_in_domain(expression, allowed) for expression in free if taken]
        return [*added, cp.add_all_different(free), cp.add(len(set(taken)) == len(taken))]


def is_true(literal: int, values: Values) -> bool:
    return values[literal] == 1 if literal >= 0 else values[~literal] == 0


def variables_of(literals: Literals) -> list[int]:
    return [literal if literal >= 0 else ~literal for literal in literals]


def contains(domain: list[int], value: int) -> bool:
    if len(domain) == 2:
        return domain[0] <= value <= domain[1]
    return any(low <= value <= high for low, high in zip(domain[::2], domain[1::2], strict=True))


def _quotient(a: int, b: int) -> int:
    """CP-SAT's division rounds towards zero."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _add_element(cp: CpModel, target: Any, index: Any, *entries: Any) -> cp_model.Constraint:
    """Given a constant index, `add_element` would count a negative one from the end, as Python does."""
    if isinstance(index, int) and not 0 <= index < len(entries):
        return cp.add_bool_or([])
    return cp.add_element(index, entries, target)


# For each kind whose first sum is a function of the others: that function, and the way to add it.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], Callable[..., cp_model.Constraint]]] = {
    "lin_max": (lambda *x: max(x), lambda cp, target, *x: cp.add_max_equality(target, x)),
    "int_prod": (lambda *x: math.prod(x), lambda cp, target, *x: cp.add_multiplication_equality(target, x)),
    "int_div": (lambda a, b: _quotient(a, b) if b else None, CpModel.add_division_equality),
    "int_mod": (lambda a, b: a - b * _quotient(a, b) if b else None, CpModel.add_modulo_equality),
    "element": (
        lambda index, *x: x[index] if 0 <= index < len(x) else None,
        _add_element,
    ),
}
# For each kind that counts true literals: the counts that it allows, given how many literals there are.
_COUNTS: dict[str, Callable[[int], list[int]]] = {
    "bool_or": lambda size: [1, max(size, 1)],
    "bool_and": lambda size: [size, size],
    "at_most_one": lambda size: [0, 1],
    "exactly_one": lambda size: [1, 1],
    "bool_xor": lambda size: [odd for odd in range(1, size + 2, 2) for _ in "[]"],
}


def read_constraint(proto: ConstraintProto) -> Constraint | None:
    """None for an empty one. Raises `Unreadable`."""
    if (kind := proto.WhichOneof("constraint")) is None:
        return None
    body, conditions = getattr(proto, kind), proto.enforcement_literal[:]
    if kind == "linear":
        return linear(conditions, Sum(body.vars[:], body.coeffs[:]), body.domain[:])
    if kind in _COUNTS:
        return linear(conditions, Sum.of_literals(body.literals[:]), _COUNTS[kind](len(body.literals)))
    if kind not in (*_FUNCTIONS, "all_diff", "table") or not body.exprs:
        raise Unreadable(kind)
    return _read_relation(kind, body, conditions)


def arguments_of(kind: str, body: Any) -> list[Sum]:
    """Those of a constraint on expressions. A function's target comes first."""
    heads = (
        [body.linear_target, body.linear_index]
        if kind == "element"
        else [body.target]
        if kind in _FUNCTIONS
        else []
    )
    return list(map(Sum.of, (*heads, *body.exprs)))


def _read_relation(kind: str, body: Any, conditions: Literals) -> Relation:
    sums = arguments_of(kind, body)
    if kind == "all_diff":
        return AllDifferent(
            conditions, kind, sums, lambda x: len(set(x)) == len(x), CpModel.add_all_different
        )
    if kind == "table":
        rows, forbids = frozenset(zip(*[iter(body.values[:])] * len(sums), strict=True)), body.negated
        post = CpModel.add_forbidden_assignments if forbids else CpModel.add_allowed_assignments
        return Relation(
            conditions,
            (forbids, rows),
            sums,
            lambda x: (tuple(x) in rows) != forbids,
            lambda cp, x: post(cp, x, sorted(rows)),
        )
    function, add = _FUNCTIONS[kind]
    return Relation(
        conditions, kind, sums, lambda x: bool(x[0] == function(*x[1:])), lambda cp, x: add(cp, *x)
    )
