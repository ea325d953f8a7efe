"""A model in a screenful: a line for each group of variables and constraints."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ortools.sat.cp_model_pb2 import ConstraintProto, CpModelProto, DecisionStrategyProto

from cpknight.core.words import one_line, plural
from cpknight.cpsat.parts import Members, Origin, Part

MOST_LINES = 8  # For each section.
MOST_TERMS = 4
WIDTH = 110

_KINDS = {
    "all_diff": "all-different",
    "bool_or": "at-least-one",
    "bool_and": "all-true",
    "bool_xor": "exclusive-or",
    "lin_max": "maximum",
    "int_prod": "product",
    "int_div": "division",
    "int_mod": "modulo",
}
_VARIABLES = {
    "CHOOSE_FIRST": "in order",
    "CHOOSE_LOWEST_MIN": "by lowest minimum",
    "CHOOSE_HIGHEST_MAX": "by highest maximum",
    "CHOOSE_MIN_DOMAIN_SIZE": "by smallest domain",
    "CHOOSE_MAX_DOMAIN_SIZE": "by largest domain",
}
_VALUES = {
    "SELECT_MIN_VALUE": "the least value",
    "SELECT_MAX_VALUE": "the greatest value",
    "SELECT_LOWER_HALF": "the lower half",
    "SELECT_UPPER_HALF": "the upper half",
    "SELECT_MEDIAN_VALUE": "the median",
    "SELECT_RANDOM_HALF": "a random half",
}
_UNBOUNDED = 2**62


def describe(title: str, proto: CpModelProto, parts: dict[Part, Members], objective: str | None) -> str:
    """`objective` is a builder's words for its own, unless the user has replaced that."""
    writer = _Writer(proto)
    variables, constraints, rules = [], [], []
    unnamed = [
        index for part, members in parts.items() if part.origin is Origin.USER for index in members.variables
    ]
    for part, members in parts.items():
        if part.origin is Origin.USER:
            rules += writer.rule_lines(part.words, members.constraints)
        elif part.words is not None and members.variables:
            variables.append(f"{writer.variables(members.variables)}: {part.words}")
        elif part.words is not None:
            constraints.append(f"{writer.kinds(members.constraints)}: {part.words}")
    variables += map(writer.variables, writer.families(unnamed))
    sections = {"Variables": variables, "Constraints": constraints}
    sections["Your rules" if constraints else "Constraints"] = rules
    sections["Objective"] = list(filter(None, [objective or writer.objective()]))
    sections["Search"] = list(map(writer.search, proto.search_strategy))
    lines = [title]
    for heading, section in sections.items():
        if len(section) > MOST_LINES:
            section = [*section[: MOST_LINES - 1], f"and {len(section) - MOST_LINES + 1:,} more"]
        lines += [heading] * bool(section) + [
            f"  {textwrap.shorten(line, WIDTH, placeholder=' ...')}" for line in section
        ]
    return "\n".join(map(one_line, lines))


class _Writer:
    def __init__(self, proto: CpModelProto) -> None:
        self._proto = proto

    def families(self, indices: Iterable[int]) -> Iterable[list[int]]:
        """Variables whose names differ only in their numbers and squares."""
        families = defaultdict(list)
        for index in indices:
            variable = self._proto.variables[index]
            if variable.name or len(set(variable.domain)) > 1:  # CP-SAT adds nameless constants of its own.
                families[re.sub(r"\b[a-z]{1,2}\d+|[\d\W]+", "", variable.name), _is_boolean(variable)].append(
                    index
                )
        return families.values()

    def variables(self, indices: Sequence[int]) -> str:
        variables = [self._proto.variables[index] for index in indices]
        named = [variable for variable in variables if variable.name] or variables
        if all(map(_is_boolean, named)):
            kind = plural(len(named), "Boolean")
        else:
            ends = [end for variable in named for end in variable.domain]
            kind = (
                f"{plural(len(named), 'integer')} from {min(ends, default=0):,} to {max(ends, default=0):,}"
            )
        names = [variable.name for variable in named[:2] if variable.name]
        return f"{kind} ({', '.join(names + ['...'] * (len(named) > 2))})" if names else kind

    def kinds(self, indices: Iterable[int]) -> str:
        return ", ".join(f"{len(group):,} {kind}" for kind, group in self._by_kind(indices).items())

    def rule_lines(self, name: str | None, indices: Sequence[int]) -> list[str]:
        if name is not None:
            return [f"{self.kinds(indices)}: {name}"] if indices else []
        lines = []
        for kind, group in self._by_kind(indices).items():
            example = self._written(group[0])
            lines.append(
                f"{len(group):,} {kind}" + f"{', such as' * (len(group) > 1)}: {example}" * bool(example)
            )
        return lines

    def objective(self) -> str | None:
        if self._proto.HasField("floating_point_objective"):
            real = self._proto.floating_point_objective
            total = self._sum(real.vars, real.coeffs, real.offset)
            return f"{'maximise' if real.maximize else 'minimise'} {total}"
        if not self._proto.HasField("objective"):
            return None
        whole = self._proto.objective
        scale = whole.scaling_factor or 1
        total = self._sum(whole.vars, [scale * factor for factor in whole.coeffs], scale * whole.offset)
        return f"{'maximise' if scale < 0 else 'minimise'} {total}"

    def search(self, strategy: DecisionStrategyProto) -> str:
        names = [self._sum(each.vars, each.coeffs, each.offset) for each in strategy.exprs[: MOST_TERMS + 1]]
        variable = _VARIABLES[strategy.VariableSelectionStrategy.Name(strategy.variable_selection_strategy)]
        value = _VALUES[strategy.DomainReductionStrategy.Name(strategy.domain_reduction_strategy)]
        return f"{variable}, {value} first: {_abridged(names, ', ') or self._literals(strategy.variables)}"

    def _by_kind(self, indices: Iterable[int]) -> dict[str, list[ConstraintProto]]:
        groups = defaultdict(list)
        for index in indices:
            constraint = self._proto.constraints[index]
            if kind := constraint.WhichOneof("constraint"):
                groups[_KINDS.get(kind, kind.replace("_", "-"))].append(constraint)
        return groups

    def _written(self, constraint: ConstraintProto) -> str:
        body: Any = getattr(constraint, constraint.WhichOneof("constraint") or "")
        if constraint.HasField("linear"):
            text = f"{self._sum(body.vars, body.coeffs)} {_in_domain(body.domain)}"
        elif hasattr(body, "literals"):
            text = self._literals(body.literals)
        else:
            expressions = getattr(body, "exprs", [])
            text = _abridged(
                [self._sum(e.vars, e.coeffs, e.offset) for e in expressions[: MOST_TERMS + 1]], ", "
            )
        return (
            f"{text} if {self._literals(constraint.enforcement_literal)}"
            if text and constraint.enforcement_literal
            else text
        )

    def _name(self, index: int) -> str:
        if index >= len(self._proto.variables):
            return "a variable of another model"
        variable = self._proto.variables[index]
        return variable.name or (
            str(variable.domain[0]) if len(set(variable.domain)) == 1 else f"variable {index}"
        )

    def _literals(self, literals: Sequence[int]) -> str:
        names = [self._name(i) if i >= 0 else f"not {self._name(~i)}" for i in literals[: MOST_TERMS + 1]]
        return _abridged(names, ", ")

    def _sum(self, indices: Sequence[int], factors: Sequence[float], offset: float = 0) -> str:
        terms = [f"{offset:g}"] if offset or not indices else []
        for index, factor in zip(indices[: MOST_TERMS + 1], factors, strict=False):
            terms.append({1: "", -1: "-"}.get(factor, f"{factor:g} * ") + self._name(index))  # type: ignore[call-overload]
        return _abridged(terms, " + ").replace("+ -", "- ")


def _abridged(terms: list[str], joint: str) -> str:
    return joint.join(terms if len(terms) <= MOST_TERMS else [*terms[: MOST_TERMS - 1], "..."])


def _is_boolean(variable: Any) -> bool:
    return set(variable.domain) <= {0, 1}


def _in_domain(domain: Sequence[int]) -> str:
    match list(domain):
        case [low, high] if low == high:
            return f"== {low}"
        case [low, high] if low < -_UNBOUNDED:
            return f"<= {high}"
        case [low, high] if high > _UNBOUNDED:
            return f">= {low}"
        case [low, below, above, high] if low < -_UNBOUNDED and high > _UNBOUNDED and above == below + 2:
            return f"!= {below + 1}"
    return "in " + _abridged(
        [f"{low}..{high}" for low, high in zip(domain[::2], domain[1::2], strict=True)], ", "
    )
