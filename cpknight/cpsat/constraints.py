"""A model's constraints in Python, so that they can be tested, and restated on a few variables."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from ortools.sat.cp_model_pb2 import ConstraintProto
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, Domain

Values: TypeAlias = Sequence[int] | Mapping[int, int]  # By the variable's index.
# As in CP-SAT, a literal is a variable's index, or the complement of that for its negation.
Literals: TypeAlias = list[int]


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


class Submodel:
    """A model of the `free` variables alone. The others keep their `values`, or else count as absent."""

    def __init__(self, free: dict[int, list[int]], values: Values | None) -> None:
        self.cp, self.values = CpModel(), values
        self.variables = {
            index: self.cp.new_int_var_from_domain(Domain.from_flat_intervals(domain), "")
            for index, domain in free.items()
        }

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

    def require(self, constraint: Constraint, **settings: Any) -> None:
        if self.values is None:  # Any part of an all-different constraint is one too.
            needed = (
                variables_of(constraint.conditions)
                if isinstance(constraint, AllDifferent)
                else constraint.variables
            )
            if not all(index in self.variables for index in needed):
                return
        conditions = list(map(self.literal, constraint.conditions))
        if not any(condition is False for condition in conditions):
            for added in constraint.add_to(self, **settings):
                added.only_enforce_if([condition for condition in conditions if condition is not True])


@dataclass(slots=True, eq=False)
class Constraint:
    """It need only hold when all its `conditions` are true."""

    conditions: Literals

    @property
    def variables(self) -> list[int]:
        raise NotImplementedError

    def is_met(self, values: Values) -> bool:
        raise NotImplementedError

    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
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

    def is_met(self, values: Values) -> bool:
        return contains(self.domain, self.sum.value(values))

    def excess(self, values: Values) -> int:
        """How far the sum is from the domain, if it is outside."""
        total = self.sum.value(values)
        return min((abs(total - end) for end in self.domain), default=1)

    def add_to(self, submodel: Submodel, slack: Any = 0) -> list[cp_model.Constraint]:
        domain = Domain.from_flat_intervals(self.domain)
        return [submodel.cp.add_linear_expression_in_domain(submodel.expression(self.sum) + slack, domain)]


@dataclass(slots=True, eq=False)
class Relation(Constraint):
    """`test` takes the values of the sums, and `post` adds the same to a native model."""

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


@dataclass(slots=True, eq=False)
class CircuitConstraint(Constraint):
    arcs: list[tuple[int, int, int]]  # A tail, a head and a literal.

    @property
    def variables(self) -> list[int]:
        return variables_of([literal for _, _, literal in self.arcs])

    def is_met(self, values: Values) -> bool:
        taken = [(tail, head) for tail, head, literal in self.arcs if is_true(literal, values)]
        following, nodes = dict(taken), {node for tail, head, _ in self.arcs for node in (tail, head)}
        if not len(taken) == len(following) == len(set(following.values())) == len(nodes):
            return False
        visited = [node for node, head in taken if node != head]
        return not visited or len(_stretch(visited[0], following, {visited[0]})) == len(visited)

    def add_to(self, submodel: Submodel) -> list[cp_model.Constraint]:
        """Each stretch of fixed arcs between free ones becomes one arc."""
        free, values = submodel.variables, submodel.values
        arcs = [
            (u, v, submodel.literal(literal))
            for u, v, literal in self.arcs
            if literal in free or ~literal in free
        ]
        following = {
            u: v
            for u, v, literal in self.arcs
            if values and is_true(literal, values) and literal not in free and ~literal not in free
        }
        stops = {node for u, v, _ in arcs for node in (u, v)}
        # A stretch that comes back to its start needs a node on the way, as a loop would mean to skip it.
        starts = sorted(stops & following.keys())
        for between, node in enumerate(starts, max(stops, default=0) + 1):
            end = _stretch(node, following, stops)[-1]
            is_round = end == node != following[node]
            arcs += [(node, between, True), (between, end, True)] if is_round else [(node, end, True)]
        return [submodel.cp.add_circuit(arcs)] if arcs else []


def _stretch(node: int, following: dict[int, int], stops: set[int]) -> list[int]:
    """The nodes after `node`, as far as the next of the `stops`."""
    nodes = [following[node]]
    while nodes[-1] not in stops:
        nodes.append(following[nodes[-1]])
    return nodes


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
        return Linear(conditions, Sum(body.vars[:], body.coeffs[:]), body.domain[:])
    if kind in _COUNTS:
        return Linear(conditions, Sum.of_literals(body.literals[:]), _COUNTS[kind](len(body.literals)))
    if kind == "circuit":
        return CircuitConstraint(
            conditions, list(zip(body.tails[:], body.heads[:], body.literals[:], strict=True))
        )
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
        return AllDifferent(conditions, sums, lambda x: len(set(x)) == len(x), CpModel.add_all_different)
    if kind == "table":
        rows, forbids = set(zip(*[iter(body.values[:])] * len(sums), strict=True)), body.negated
        post = CpModel.add_forbidden_assignments if forbids else CpModel.add_allowed_assignments
        return Relation(
            conditions, sums, lambda x: (tuple(x) in rows) != forbids, lambda cp, x: post(cp, x, sorted(rows))
        )
    function, add = _FUNCTIONS[kind]
    return Relation(conditions, sums, lambda x: bool(x[0] == function(*x[1:])), lambda cp, x: add(cp, *x))
