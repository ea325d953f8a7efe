"""The one translation of a CP-SAT model into CPMpy, for every solver and file format."""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import Any

import cpmpy as cp
from cpmpy.expressions.core import Operator

# Choco's integers have 32 bits, and beyond that the tolerances of integer programming swallow whole units.
LARGEST = 2**30
# For most solvers CPMpy makes a Boolean for every value of a variable that is compared with a number, or is
# in a global constraint. A wider one than this is kept from that.
WIDE = 2_000


class Untranslatable(Exception):
    """Its text completes "it cannot take"."""


class Translation:
    """`variables` has a variable or a constant for each of the model's.

    The model must be restated: it has no division, modulo, element or reservoir, and no enforced circuit.
    """

    def __init__(self, proto: Any, names: Sequence[str], *, is_for_a_file: bool) -> None:
        self._proto, self._names, self._is_for_a_file = proto, names, is_for_a_file
        self._bounds = [[each.domain[0], each.domain[-1]] for each in proto.variables]
        self._narrow()
        self.constraints: list[Any] = []
        self.variables = list(map(self._variable, range(len(names))))
        for constraint in proto.constraints:
            if kind := constraint.WhichOneof("constraint"):
                if not hasattr(self, f"_{kind}"):
                    raise Untranslatable(f"a {kind.replace('_', '-')} constraint")
                conditions = self._literals(constraint.enforcement_literal)
                if not any(each is False for each in conditions):
                    enforced = [each for each in conditions if each is not True]
                    for stated in getattr(self, f"_{kind}")(getattr(constraint, kind)):
                        self.constraints.append(_implied(enforced, stated))

    def named(self) -> list[Any]:
        """Every variable that has a name of its own, a fixed one too, as a file is read back by those."""
        variables = []
        for name, variable, original in zip(self._names, self.variables, self._proto.variables, strict=True):
            if original.name and isinstance(value := variable, int):
                is_boolean = list(original.domain) == [0, 1]
                variables.append(
                    cp.boolvar(name=name) if is_boolean else cp.intvar(value, value + 1, name=name)
                )
                self.constraints.append(variables[-1] == value)
            elif original.name:
                variables.append(variable)
        return variables

    def sum(self, indices: Iterable[int], factors: Iterable[int], offset: int = 0) -> Any:
        terms = []
        if (reach := abs(offset)) > LARGEST:
            raise Untranslatable(f"the number {offset}, or any sum that can pass {LARGEST:,}")
        for index, factor in zip(indices, factors, strict=True):
            if (reach := reach + abs(factor) * max(map(abs, self._bounds[index]))) > 2 * LARGEST:
                raise Untranslatable(f'a sum with "{self._name(index)}" that can pass {2 * LARGEST:,}')
            if isinstance(variable := self.variables[index], int):
                offset += factor * variable
            elif factor:
                terms.append((factor, variable))
        if not terms:
            return offset
        factors, variables = map(list, zip(*terms, strict=True))
        is_plain = factors == [1] and not _is_wide(*variables)
        total = variables[0] if is_plain else Operator("wsum", [factors, variables])
        return total + offset if offset else total

    def _narrow(self) -> None:
        """A wide domain is often narrowed by a plain constraint, as by a time window."""
        for constraint in self._proto.constraints:
            linear = constraint.linear
            if list(linear.coeffs) == [1] and linear.domain and not constraint.enforcement_literal:
                low, high = self._bounds[linear.vars[0]]
                if high - low > 1 and max(low, linear.domain[0]) <= min(high, linear.domain[-1]):
                    self._bounds[linear.vars[0]] = [max(low, linear.domain[0]), min(high, linear.domain[-1])]

    def _name(self, index: int) -> str:
        return str(self._proto.variables[index].name or f"variable {index}")

    def _variable(self, index: int) -> Any:
        (low, high), domain = self._bounds[index], self._proto.variables[index].domain
        if max(-low, high) > LARGEST:
            raise Untranslatable(f'"{self._name(index)}" unless its domain is narrowed to within {LARGEST:,}')
        if low == high:
            self.constraints.append(_within(low, domain))
            return low
        name = self._names[index]
        variable = cp.boolvar(name=name) if (low, high) == (0, 1) else cp.intvar(low, high, name=name)
        self.constraints += [_within(variable, domain)] * (len(domain) > 2)
        return variable

    def _literals(self, literals: Iterable[int]) -> list[Any]:
        variables = [(self.variables[max(literal, ~literal)], literal >= 0) for literal in literals]
        return [
            bool(each) == is_plain if isinstance(each, int) else each if is_plain else ~each
            for each, is_plain in variables
        ]

    def _sums(self, expressions: Iterable[Any]) -> list[Any]:
        return [self.sum(each.vars, each.coeffs, each.offset) for each in expressions]

    def _as_variable(self, expression: Any) -> Any:
        """As a variable, which some of CPMpy's global constraints insist on."""
        if hasattr(expression, "lb") and not expression.is_bool():
            return expression
        variable = cp.intvar(*_ends(expression))
        self.constraints.append(variable == expression)
        return variable

    def _among(self, columns: list[Any], rows: list[list[int]], negated: bool = False) -> Any:
        ends = list(map(_ends, columns))
        rows = [
            row for row in rows if all(low <= v <= high for v, (low, high) in zip(row, ends, strict=True))
        ]
        if rows and not any(map(_is_wide, columns)):
            return (cp.NegativeTable if negated else cp.Table)(list(map(self._as_variable, columns)), rows)
        is_among = _boolean(cp.any([cp.all(list(map(operator.eq, columns, row))) for row in rows]))
        return ~is_among if negated else is_among

    # Each kind of constraint, under its name in the proto, as a list of CPMpy's.

    def _linear(self, body: Any) -> list[Any]:
        return [_within(self.sum(body.vars, body.coeffs), body.domain)]

    def _bool_or(self, body: Any) -> list[Any]:
        return [cp.any(self._literals(body.literals))]

    def _bool_and(self, body: Any) -> list[Any]:
        return self._literals(body.literals)

    def _at_most_one(self, body: Any) -> list[Any]:
        return [_count(self._literals(body.literals)) <= 1]

    def _exactly_one(self, body: Any) -> list[Any]:
        return [_count(self._literals(body.literals)) == 1]

    def _bool_xor(self, body: Any) -> list[Any]:
        count, half = _count(self._literals(body.literals)), cp.intvar(0, len(body.literals))
        self.constraints += [2 * half <= count, count <= 2 * half + 1]
        return [count == 2 * half + 1]

    def _all_diff(self, body: Any) -> list[Any]:
        if len(sums := self._sums(body.exprs)) < 2 or _is_wide(*sums):
            return [one != other for one, other in combinations(sums, 2)]
        return [cp.AllDifferent(list(map(self._as_variable, sums)))]

    def _table(self, body: Any) -> list[Any]:
        columns = self._sums(body.exprs)
        rows = list(map(list, zip(*[iter(body.values)] * len(columns), strict=True)))
        return [self._among(columns, rows, body.negated)]

    def _lin_max(self, body: Any) -> list[Any]:
        target, *sums = self._sums([body.target, *body.exprs])
        return [*(target >= each for each in sums), cp.any([target <= each for each in sums])]

    def _int_prod(self, body: Any) -> list[Any]:
        target, *factors = self._sums([body.target, *body.exprs])
        if sum(map(_is_wide, factors)) > 1:
            raise Untranslatable(f"a product of factors with over {WIDE:,} values, unless they are narrowed")
        return [target == math.prod(factors)]

    def _inverse(self, body: Any) -> list[Any]:
        there, back = ([self.variables[index] for index in each] for each in (body.f_direct, body.f_inverse))
        ranges = [_within(each, [0, len(there) - 1]) for each in (*there, *back)]
        return ranges + [
            _implied([_boolean(one)], other)
            for i, forward in enumerate(there)
            for j, backward in enumerate(back)
            for one, other in ((forward == j, backward == i), (backward == i, forward == j))
        ]

    def _automaton(self, body: Any) -> list[Any]:
        every = dict.fromkeys([body.starting_state, *body.transition_tail, *body.transition_head])
        numbers = {state: number for number, state in enumerate(every)}
        transitions = zip(body.transition_tail, body.transition_label, body.transition_head, strict=True)
        rows = [[numbers[tail], label, numbers[head]] for tail, label, head in transitions]
        states = [0, *(cp.intvar(0, len(numbers)) for _ in body.exprs)]
        steps = zip(pairwise(states), self._sums(body.exprs), strict=True)
        moves = [self._among([state, label, after], rows) for (state, after), label in steps]
        return [
            *moves,
            cp.any([states[-1] == numbers[each] for each in body.final_states if each in numbers]),
        ]

    def _interval(self, body: Any) -> list[Any]:
        start, size, end = self._sums([body.start, body.size, body.end])
        return [start + size == end, size >= 0]

    def _no_overlap(self, body: Any) -> list[Any]:
        spans = [
            (self._literals(each.enforcement_literal), *self._sums([each.interval.start, each.interval.end]))
            for each in map(self._proto.constraints.__getitem__, body.intervals)
        ]
        return [
            _implied(list(map(_boolean, present + too)), cp.any([end <= later, last <= start]))
            for (present, start, end), (too, later, last) in combinations(spans, 2)
        ]

    def _circuit(self, body: Any) -> list[Any]:
        numbers = {node: number for number, node in enumerate(sorted({*body.tails, *body.heads}))}
        arcs = [
            (numbers[u], numbers[v], taken)
            for u, v, taken in zip(body.tails, body.heads, self._literals(body.literals), strict=True)
            if taken is not False
        ]
        sides: dict[tuple[int, int], list[Any]] = defaultdict(list)
        for u, v, taken in arcs:
            sides[0, u].append(taken)
            sides[1, v].append(taken)
        stated = [_count(sides[side, node]) == 1 for side in (0, 1) for node in range(len(numbers))]
        visits_all = len(numbers) > 1 and all(u != v for u, v, _ in arcs)
        if visits_all and not self._is_for_a_file:  # There it would be huge, and lose the names of the arcs.
            successors = [cp.intvar(0, len(numbers) - 1) for _ in numbers]
            return [*stated, *self._as_successors(successors, arcs), cp.Circuit(successors)]
        # CPMpy has no circuit that may skip nodes. So each move raises a rank, unless it leads to the root.
        ranks = [cp.intvar(0, len(numbers)) for _ in numbers]
        if visits_all:
            return stated + [_implied([_boolean(taken)], ranks[v] > ranks[u]) for u, v, taken in arcs if v]
        roots = [cp.boolvar() for _ in numbers]
        raised = [
            _implied([_boolean(taken), ~roots[v]], ranks[v] > ranks[u]) for u, v, taken in arcs if u != v
        ]
        return [*stated, *raised, _count(roots) <= 1]

    def _as_successors(self, successors: list[Any], arcs: list[tuple[int, int, Any]]) -> list[Any]:
        ways: list[dict[int, list[Any]]] = [defaultdict(list) for _ in successors]
        for u, v, taken in arcs:
            ways[u][v].append(taken)
        return [
            (successor == v) == _boolean(cp.any(ways[u][v])) if v in ways[u] else successor != v
            for u, successor in enumerate(successors)
            for v in range(len(successors))
        ]


def _boolean(truth: Any) -> Any:
    return cp.BoolVal(truth) if isinstance(truth, bool) else truth


def _implied(conditions: list[Any], constraint: Any) -> Any:
    return _boolean(cp.all(conditions)).implies(_boolean(constraint)) if conditions else _boolean(constraint)


def _count(literals: list[Any]) -> Any:
    return cp.sum([each for each in literals if not isinstance(each, bool)] or [0]) + sum(
        each is True for each in literals
    )


def _ends(expression: Any) -> tuple[int, int]:
    low, high = (expression, expression) if isinstance(expression, int) else expression.get_bounds()
    return int(low), int(high)


def _is_wide(*expressions: Any) -> bool:
    lows, highs = zip(*map(_ends, expressions), strict=True)
    return bool(max(highs) - min(lows) > WIDE + 2 * len(expressions))


def _within(expression: Any, domain: Sequence[int]) -> Any:
    """`domain` has the two ends of each of its intervals."""
    least, most = _ends(expression)
    ends = [(max(low, least), min(high, most)) for low, high in zip(domain[::2], domain[1::2], strict=True)]
    if not (intervals := [(low, high) for low, high in ends if low <= high]):
        return cp.BoolVal(False)
    low, high = intervals[0][0], intervals[-1][1]
    if low == high:
        return _boolean(expression == low)
    tests = [expression >= low] * (low > least) + [expression <= high] * (high < most)
    for (_, below), (above, _) in pairwise(intervals):
        tests.append(
            expression != below + 1 if above == below + 2 else (expression <= below) | (expression >= above)
        )
    return _boolean(cp.all(tests))
