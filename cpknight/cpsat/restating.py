"""Constraints on which CP-SAT goes wrong, restated by those on which it does not.

When they are enforced, or their arguments share a variable, it can lose solutions, abort the process or
never end. Each becomes linear constraints, with at most an unenforced one of its kind on fresh variables.
The old variables settle every new one, so no solution is repeated.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from ortools.sat.cp_model_pb2 import ConstraintProto
from ortools.sat.python.cp_model import CpModel, Domain, LinearExpr

from cpknight.core.clock import paced
from cpknight.cpsat import native
from cpknight.cpsat.constraints import Sum, arguments_of
from cpknight.cpsat.expressions import flatten
from cpknight.cpsat.parameters import Parameters
from cpknight.graphs.adjacency import grouped

# Reading every constraint of a large model is slow, and CP-SAT's own summary says whether there is any need.
_TO_RESTATE = re.compile(
    r"#k(IntDiv|IntMod|IntProd|Element|Reservoir|Routes|NoOverlap2D)|#k(Circuit|Cumulative).*#enforced"
)
# With optional intervals, the presolve of these loses solutions. Spelt out, they would propagate far less.
_NOT_TO_PRESOLVE = re.compile(r"#k(Cumulative|NoOverlap2D)")
_LARGE_PRODUCT = 2**30  # Past 32 bits, a product loses solutions, and so does the presolve of its parts.
_FEW_VALUES = 256  # With no more, a factor is taken case by case, which propagates better than its digits.


def restated(cp: CpModel, *, presolves: bool) -> tuple[CpModel, Parameters]:
    """A valid model's equal, which begins with the same variables, and any parameters that it needs."""
    summary = cp.model_stats()
    may_presolve = not _NOT_TO_PRESOLVE.search(summary)
    if _TO_RESTATE.search(summary):
        constraints = native.as_message(cp).constraints
        restater = Restater(cp := cp.clone(), constraints)
        for index, constraint in paced(enumerate(constraints)):
            if restater.restates(constraint):
                cp.proto.constraints[index].parse_text_format("")
        may_presolve &= not restater.has_large_product
    if presolves and "#kCircuit" in summary and (groups := list(_ways_out_of_optional_nodes(cp))):
        cp = cp.clone()
        for literals in paced(groups):
            cp.proto.constraints.add().exactly_one.literals.extend(literals)
    return cp, {} if may_presolve else {"cp_model_presolve": False}


def _ways_out_of_optional_nodes(cp: CpModel) -> Iterator[list[int]]:
    """Just one of each list is true. Once the presolve has fixed a whole circuit, it may forget the loops."""
    variables = cp.proto.variables
    for constraint in paced(cp.proto.constraints):
        if constraint.has_circuit():
            circuit = constraint.circuit
            tails, heads, literals = (
                np.fromiter(each, np.int64) for each in (circuit.tails, circuit.heads, circuit.literals)
            )
            loops = zip(tails[tails == heads].tolist(), literals[tails == heads].tolist(), strict=True)
            optional = {
                node for node, loop in paced(loops) if len(set(variables[max(loop, ~loop)].domain)) > 1
            }
            nodes, numbers = np.unique(tails, return_inverse=True)
            for node, arcs in zip(nodes.tolist(), grouped(numbers), strict=True) if optional else ():
                if node in optional:
                    yield literals[arcs].tolist()


class _Term(NamedTuple):
    """An expression, and the least and the most that it can be."""

    value: Any
    low: int
    high: int

    @property
    def reach(self) -> int:
        return max(-self.low, self.high)


class Restater:
    def __init__(self, cp: CpModel, constraints: Sequence[ConstraintProto]) -> None:
        self.cp, self._constraints, self._true = cp, constraints, cp.new_constant(1)
        self.has_large_product = False
        self._tests: dict[tuple[str, str], Any] = {}
        self._methods = {
            "int_div": self._division,
            "int_mod": self._modulo,
            "int_prod": self._multiplication,
            "element": self._element,
            "reservoir": self._reservoir,
            "circuit": self._circuit,
            "routes": self._routes,
            "no_overlap_2d": self._boxes,
            "cumulative": self._cumulative,
        }

    def restates(self, constraint: ConstraintProto) -> bool:
        """Whether it has added the same in another form."""
        kind, conditions = constraint.WhichOneof("constraint"), constraint.enforcement_literal
        if kind not in self._methods or (kind in ("circuit", "cumulative") and not conditions):
            return False
        body = getattr(constraint, kind)
        if kind == "element" and not body.exprs:  # An old form, which only a hand-made proto has.
            return False
        self._methods[kind](body, self._all(map(self._literal, conditions)))
        return True

    def _division(self, body: Any, enforced: Any) -> None:
        target, dividend, divisor = map(self._term, arguments_of("int_div", body))
        self.cp.add(target.value == self._divided(dividend, divisor)[0]).only_enforce_if(enforced)

    def _modulo(self, body: Any, enforced: Any) -> None:
        target, dividend, divisor = map(self._term, arguments_of("int_mod", body))
        self.cp.add(target.value == self._divided(dividend, divisor)[1]).only_enforce_if(enforced)

    def _divided(self, dividend: _Term, divisor: _Term) -> tuple[Any, Any]:
        """The quotient, rounded towards zero, and the remainder. A valid divisor cannot be 0."""
        cp, reach = self.cp, dividend.reach // max(1, divisor.low, -divisor.high)
        is_natural = dividend.low >= 0 and divisor.low > 0
        quotient = self._fresh(0 if is_natural else -reach, reach)
        most = min(divisor.reach - 1, dividend.reach)
        remainder = cp.new_int_var(-most * (dividend.low < 0), most * (dividend.high > 0), "")
        cp.add(self._product([quotient, divisor], dividend.reach) + remainder == dividend.value)
        is_positive = self._test(dividend, Domain(0, dividend.reach))
        cp.add(remainder >= 0).only_enforce_if(is_positive)
        cp.add(remainder <= 0).only_enforce_if(~is_positive)
        if divisor.low < divisor.high:
            is_positive = self._test(divisor, Domain(0, divisor.reach))
            for size, case in ((divisor.value, is_positive), (-divisor.value, ~is_positive)):
                cp.add(remainder < size).only_enforce_if(case)
                cp.add(-remainder < size).only_enforce_if(case)
        return quotient.value, remainder

    def _multiplication(self, body: Any, enforced: Any) -> None:
        target, *factors = map(self._term, arguments_of("int_prod", body))
        self.cp.add(target.value == self._product(factors)).only_enforce_if(enforced)

    def _product(self, factors: list[_Term], reach: float = math.inf) -> Any:
        """It is known not to pass `reach`."""
        constant = math.prod(factor.low for factor in factors if factor.low == factor.high)
        product, *others = [factor for factor in factors if factor.low < factor.high] or [_Term(1, 1, 1)]
        for factor in others if constant else ():
            corners = [a * b for a in product[1:] for b in factor[1:]]
            pair = sorted([product, factor], key=lambda term: term.high - term.low)
            product = self._fresh(int(max(min(corners), -reach)), int(min(max(corners), reach)))
            if max(map(abs, corners)) < _LARGE_PRODUCT:
                self.cp.add_multiplication_equality(product.value, list(map(self._copy, pair)))
            else:
                self._large_product(product.value, *pair)
        return constant * product.value

    def _large_product(self, product: Any, narrow: _Term, wide: _Term) -> None:
        self.has_large_product = True
        if len(values := self._values(narrow)) > _FEW_VALUES:
            self.cp.add(product == self._long_multiplication(narrow, wide))
            return
        for value in values:
            is_so = self._test(narrow, Domain(value, value))
            self.cp.add(product == value * wide.value).only_enforce_if(is_so)

    def _values(self, term: _Term) -> Sequence[int]:
        """They include all that it can take."""
        flat = flatten(term.value)
        if len(flat.vars) == 1 and (domain := flat.vars[0].domain).size() <= _FEW_VALUES:
            ends = domain.flattened_intervals()
            spans = (range(low, high + 1) for low, high in zip(ends[::2], ends[1::2], strict=True))
            return [flat.coeffs[0] * value + flat.offset for span in spans for value in span]
        return range(term.low, term.high + 1)

    def _long_multiplication(self, narrow: _Term, wide: _Term) -> Any:
        cp, total = self.cp, narrow.low * wide.value
        digits = [cp.new_bool_var("") for _ in range((narrow.high - narrow.low).bit_length())]
        cp.add(narrow.value == narrow.low + sum(2**place * digit for place, digit in enumerate(digits)))
        for place, digit in enumerate(digits):
            part = self._fresh(min(wide.low, 0), max(wide.high, 0)).value
            cp.add(part == wide.value).only_enforce_if(digit)
            cp.add(part == 0).only_enforce_if(~digit)
            total += 2**place * part
        return total

    def _element(self, body: Any, enforced: Any) -> None:
        target, index, *entries = map(self._term, arguments_of("element", body))
        places = range(max(0, index.low), min(len(entries), index.high + 1))
        choices = [self._test(index, Domain(place, place)) for place in paced(places)]
        self.cp.add_bool_or(choices).only_enforce_if(enforced)
        for place, chosen in zip(places, choices, strict=True):
            self.cp.add(target.value == entries[place].value).only_enforce_if(chosen, enforced)

    def _reservoir(self, body: Any, enforced: Any) -> None:
        times, changes = (
            [self._term(Sum.of(each)) for each in part] for part in (body.time_exprs, body.level_changes)
        )
        actives = list(map(self._literal, body.active_literals)) or [self._true] * len(times)
        for now, is_event in zip(times, actives, strict=True):
            level = []
            for then, change, active in paced(zip(times, changes, actives, strict=True)):
                wait = _Term(now.value - then.value, now.low - then.high, now.high - then.low)
                is_past = self._all([active, self._test(wait, Domain(0, wait.reach))])
                level.append(self._product([change, _Term(is_past, 0, 1)]))
            bounded = self.cp.add_linear_constraint(sum(level), body.min_level, body.max_level)
            bounded.only_enforce_if(is_event, enforced)

    def _boxes(self, body: Any, enforced: Any) -> None:
        boxes = [
            self._intervals(pair, enforced) for pair in zip(body.x_intervals, body.y_intervals, strict=True)
        ]
        self.cp.add_no_overlap_2d([across for across, _ in boxes], [down for _, down in boxes])

    def _cumulative(self, body: Any, enforced: Any) -> None:
        tasks = [self._intervals([index], enforced)[0] for index in body.intervals]
        capacity, *demands = (self._term(Sum.of(each)) for each in (body.capacity, *body.demands))
        room = self._fresh(0, max(capacity.high, 0)).value
        self.cp.add(room == capacity.value).only_enforce_if(enforced)
        self.cp.add(room == 0).only_enforce_if(~enforced)
        self.cp.add_cumulative(tasks, [demand.value for demand in demands], room)

    def _intervals(self, indices: Iterable[int], enforced: Any) -> list[Any]:
        """Copies that are present together: if all these are, and the constraint is enforced."""
        given = [self._constraints[index] for index in indices]
        present = self._all(
            [enforced, *(self._literal(i) for each in given for i in each.enforcement_literal)]
        )
        spans = ((each.interval.start, each.interval.size, each.interval.end) for each in given)
        return [
            self.cp.new_optional_interval_var(start, size, end, present, "")
            for start, size, end in ([self._term(Sum.of(part)).value for part in span] for span in spans)
        ]

    def _circuit(self, body: Any, enforced: Any) -> None:
        self.cp.add_circuit(self._arcs(body, enforced, {*body.tails, *body.heads}))

    def _routes(self, body: Any, enforced: Any) -> None:
        nodes = {*body.tails, *body.heads}
        # The presolve takes a depot without a route for a contradiction, so it gets one of its own.
        spare = [(0, max(nodes) + 1, True), (max(nodes) + 1, 0, True)]
        self.cp.add_multiple_circuit([*self._arcs(body, enforced, nodes - {0}), *spare])

    def _arcs(self, body: Any, enforced: Any, nodes: set[int]) -> list[Any]:
        """Where the constraint is not enforced, none is taken, and each of the `nodes` is skipped."""
        arcs = list(zip(body.tails, body.heads, map(self._literal, body.literals), strict=True))
        visits = {u: ~skipped for u, v, skipped in arcs if u == v}
        moves = [(u, v, self._all([taken, enforced])) for u, v, taken in paced(arcs) if u != v]
        return moves + [(u, u, ~self._all([visits.get(u, self._true), enforced])) for u in sorted(nodes)]

    def _term(self, total: Sum) -> _Term:
        variables = list(map(self.cp.get_int_var_from_proto_index, total.variables))
        low = high = total.offset
        for variable, factor in zip(variables, total.factors, strict=True):
            ends = [factor * end for end in variable.proto.domain]
            low, high = low + min(ends), high + max(ends)
        return _Term(
            LinearExpr.weighted_sum(variables, total.factors) + total.offset if low < high else low, low, high
        )

    def _fresh(self, low: int, high: int) -> _Term:
        return _Term(self.cp.new_int_var(low, high, ""), low, high)

    def _copy(self, term: _Term) -> Any:
        copy = self._fresh(term.low, term.high).value
        self.cp.add(copy == term.value)
        return copy

    def _test(self, term: _Term, domain: Domain) -> Any:
        """A literal that is true just when the term lies in the domain."""
        if (possible := Domain(term.low, term.high)).is_included_in(domain):
            return self._true
        if possible.intersection_with(domain).is_empty():
            return ~self._true
        flat = flatten(term.value)
        key = str(([each.index for each in flat.vars], flat.coeffs, flat.offset)), str(domain)
        if key not in self._tests:
            holds = self._tests[key] = self.cp.new_bool_var("")
            self.cp.add_linear_expression_in_domain(term.value, domain).only_enforce_if(holds)
            self.cp.add_linear_expression_in_domain(term.value, domain.complement()).only_enforce_if(~holds)
        return self._tests[key]

    def _all(self, literals: Iterable[Any]) -> Any:
        """A literal that is true just when all these are."""
        terms = [literal for literal in literals if literal.index != self._true.index]
        if len(terms) <= 1:
            return terms[0] if terms else self._true
        every = self.cp.new_bool_var("")
        self.cp.add_bool_and(terms).only_enforce_if(every)
        self.cp.add_bool_or([every, *(~term for term in terms)])
        return every

    def _literal(self, literal: int) -> Any:
        variable = self.cp.get_int_var_from_proto_index(max(literal, ~literal))
        return variable if literal >= 0 else ~variable
