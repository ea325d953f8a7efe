"""Linear expressions whose values are read from raw assignments, many at a time."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from ortools.sat.python import cp_model, cp_model_helper

from cpknight.core.errors import InputError, quote
from cpknight.graphs.adjacency import Ints

Assignment: TypeAlias = Sequence[int] | Ints  # The value of every variable, by its index.


class Assigned(NamedTuple):
    """The values of some variables."""

    indices: Ints
    values: Ints

    @classmethod
    def of(cls, values: Mapping[int, int]) -> "Assigned":
        return cls(
            np.fromiter(values, np.int64, len(values)), np.fromiter(values.values(), np.int64, len(values))
        )


class Expressions:
    """Variables, negated literals, whole numbers, or sums of them."""

    def __init__(self, expressions: Iterable[Any]) -> None:
        indices: list[int] = []
        factors: list[int] = []
        offsets, ends = [], [0]
        for expression in expressions:
            flat = flatten(expression)
            indices += (variable.index for variable in flat.vars)
            factors += flat.coeffs
            offsets.append(flat.offset)
            ends.append(len(indices))
        self._indices, self._factors, self._offsets, self._ends = (
            np.array(numbers, dtype=np.int64) for numbers in (indices, factors, offsets, ends)
        )
        self._sizes = np.abs(self._factors.astype(float))
        self._largest_offset = float(max(map(abs, offsets), default=0))

    def values(self, assignment: Assignment) -> Ints:
        """Python's own ints, in an array of objects, if 64 bits might not hold them."""
        amounts = np.asarray(assignment, dtype=np.int64)[self._indices]
        if np.abs(amounts) @ self._sizes + self._largest_offset > 2**62:
            amounts = amounts.astype(object)
        running_sum = np.zeros(len(amounts) + 1, dtype=amounts.dtype)
        np.cumsum(amounts * self._factors, out=running_sum[1:])
        sums = running_sum[self._ends]
        return np.asarray(sums[1:] - sums[:-1] + self._offsets)

    def key(self, assignment: Assignment) -> bytes:
        values = self.values(assignment)
        return (values if values.dtype != object else np.array(list(map(within_64_bits, values)))).tobytes()

    def as_variables(self, cp: cp_model.CpModel) -> list[cp_model.IntVar]:
        """A variable of `cp` that equals each expression."""
        variables = []
        for (first, last), offset in zip(pairwise(self._ends.tolist()), self._offsets.tolist(), strict=True):
            terms = [cp.get_int_var_from_proto_index(index) for index in self._indices[first:last].tolist()]
            factors = self._factors[first:last].tolist()
            if factors == [1] and not offset:
                variables += terms
                continue
            reach = sum(abs(factor) * largest(term) for term, factor in zip(terms, factors, strict=True))
            variables.append(cp.new_int_var(offset - reach, offset + reach, ""))
            cp.add(variables[-1] == cp_model.LinearExpr.weighted_sum(terms, factors) + offset)
        return variables


def within_64_bits(value: int) -> int:
    if not -(2**63) < value < 2**63:
        raise InputError(
            f"a tracked value is {value:,}, and CP-SAT cannot tell solutions apart by one beyond 64 bits; "
            "track its variables instead"
        )
    return value


def largest(variable: cp_model.IntVar) -> int:
    """The largest absolute value that the variable can take."""
    return int(max(map(abs, variable.proto.domain), default=0))


def flatten(expression: Any) -> cp_model_helper.FlatIntExpr:
    if isinstance(expression, int | np.integer):
        expression = cp_model.LinearExpr.constant(int(expression))
    if not isinstance(expression, cp_model.LinearExpr) or not expression.is_integer():
        raise InputError(f"{quote(expression)} is neither a variable nor a whole-number sum of variables")
    return cp_model_helper.FlatIntExpr(expression)


def has_wrapped(expression: Any) -> bool:
    """Whether OR-Tools' sums of 64 bits have overflowed in multiplying the expression out."""
    if isinstance(expression, int | np.integer):
        return not -(2**63) <= expression < 2**63
    if isinstance(expression, cp_model.IntVar) or not isinstance(expression, cp_model.LinearExpr):
        return False
    real = cp_model_helper.FlatFloatExpr(expression)
    return any(abs(number) >= 2**63 for number in (*real.coeffs, real.offset))


def nested(variables: Any) -> Any:
    """A variable, or a copy of a collection of them as plain lists and dicts."""
    if isinstance(variables, Mapping) or hasattr(variables, "to_dict"):
        return {key: nested(part) for key, part in variables.items()}
    if isinstance(variables, np.ndarray):
        return nested(variables.tolist())
    if isinstance(variables, Iterable) and not isinstance(variables, str | bytes):
        return [nested(part) for part in variables]
    return variables


def leaves(tree: Any) -> list[Any]:
    if not isinstance(tree, dict | list):
        return [tree]
    return [leaf for part in (tree.values() if isinstance(tree, dict) else tree) for leaf in leaves(part)]


def with_leaves(tree: Any, values: Iterable[int]) -> Any:
    """The same nesting, with the next of `values` in place of each leaf."""
    values = iter(values)
    if isinstance(tree, dict):
        return {key: with_leaves(part, values) for key, part in tree.items()}
    return [with_leaves(part, values) for part in tree] if isinstance(tree, list) else next(values)


def paired(tree: Any, given: Any, *, whole: bool = False) -> list[tuple[Any, int]]:
    """The tree's leaves, each with its value in `given`, which may lack keys unless `whole`."""
    if isinstance(tree, dict):
        if whole and len(given) != len(tree):
            raise KeyError
        return [pair for key in given for pair in paired(tree[key], given[key], whole=whole)]
    if isinstance(tree, list):
        return [
            pair for part, value in zip(tree, given, strict=True) for pair in paired(part, value, whole=whole)
        ]
    return [(tree, int(given) if isinstance(given, np.bool_) else within_64_bits(operator.index(given)))]


def matched(tree: Any, given: Any) -> list[tuple[cp_model.IntVar, int]]:
    """The variables whose values follow. A value fixes that of `~x` or `x + 1`, but none of a longer sum."""
    return [
        (flat.vars[0], (value - flat.offset) // flat.coeffs[0])
        for leaf, value in paired(tree, given)
        if len((flat := flatten(leaf)).vars) == 1 and not (value - flat.offset) % flat.coeffs[0]
    ]
