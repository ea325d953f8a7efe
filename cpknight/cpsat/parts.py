"""Which variables and constraints of a model belong together, and who added them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from enum import IntEnum, auto
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel

BOOLEAN = [0, 1]  # The domain.


class Origin(IntEnum):
    STATEMENT = auto()  # A builder's own structure, with the variables that it gives a value for each answer.
    FORMULATION = auto()  # The part of that which another formulation would state in another way.
    DEFINITION = auto()  # Its other helper variables. The engines treat these as they do a user's.
    KEYWORD = auto()  # A rule that the problem has as data, such as its clues.
    USER = auto()


class Part(NamedTuple):
    """`words` say what a builder's part means. For a user's part they are the rule's name, if it has one."""

    origin: Origin
    words: str | None = None


DROPPED = Part(Origin.STATEMENT, "no longer in use")


class Members(NamedTuple):
    """Indices in the native model."""

    variables: list[int]
    constraints: list[int]


class Parts:
    """Whatever is added to the native model goes to the innermost open part, or else is the user's."""

    def __init__(self) -> None:
        self._members: dict[Part, Members] = {}
        self._open = Part(Origin.USER)
        self._variables = self._constraints = 0
        self.assumed: list[Part] = []  # The part of each assumption.
        self.domains: dict[int, list[int]] = {}  # With which the integers were made, by their indices.

    def note(self, part: Part, variable: int, constraint: int) -> None:
        """Record a helper that has just been defined. Unlike `adding`, it is quick enough for each edge."""
        self._assign(variable, constraint, self._open)
        self._assign(variable + 1, constraint + 1, part)

    @contextmanager
    def adding(self, cp: CpModel, part: Part) -> Iterator[None]:
        self._catch_up(cp)
        outer, self._open = self._open, part
        try:
            yield
        finally:
            self._catch_up(cp)
            self._open = outer

    def members(self, cp: CpModel) -> dict[Part, Members]:
        self._catch_up(cp)
        return self._members

    def constraints(self, cp: CpModel, *origins: Origin) -> list[int]:
        parts = self.members(cp).items()
        return sorted(
            index for part, members in parts if part.origin in origins for index in members.constraints
        )

    def drop(self, cp: CpModel, origin: Origin) -> Members:
        """Move the members of all such parts to `DROPPED`, and give them."""
        moved = Members([], [])
        for part in [part for part in self.members(cp) if part.origin is origin]:
            for target, source in zip(moved, self._members.pop(part), strict=True):
                target += source
        _file(self._members, DROPPED, moved)
        return moved

    def keep_rules(self, cp: CpModel, names: Collection[str]) -> None:
        """Take away the constraints and assumptions of every other named rule. Its variables stay."""
        members, kept = self.members(cp), {None, *names}
        dropped = {part for part in (*members, *self.assumed) if part.origin is Origin.USER} - {
            Part(Origin.USER, name) for name in kept
        }
        blank, intervals = [], []
        for part in [part for part in members if part in dropped]:
            variables, constraints = members.pop(part)
            _file(members, Part(Origin.USER), Members(variables, []))
            for index in constraints:
                if (constraint := cp.proto.constraints[index]).has_interval():
                    intervals.append(index)
                else:
                    constraint.parse_text_format("")
                    blank.append(index)
        for index in intervals:  # Others may refer to it, so it stays, but is absent.
            cp.proto.constraints[index].enforcement_literal.clear()
            cp.proto.constraints[index].enforcement_literal.append(cp.new_constant(0).index)
        _file(members, Part(Origin.USER), Members([], intervals))
        _file(members, DROPPED, Members([], blank))
        pairs = [
            pair for pair in zip(cp.proto.assumptions, self.assumed, strict=True) if pair[1] not in dropped
        ]
        cp.proto.assumptions.clear()
        cp.proto.assumptions.extend([literal for literal, _ in pairs])
        self.assumed = [part for _, part in pairs]

    def copy(self) -> Parts:
        parts = Parts()
        vars(parts).update(vars(self))
        parts._members = {part: Members(*map(list, members)) for part, members in self._members.items()}
        parts.assumed, parts.domains = list(self.assumed), dict(self.domains)
        return parts

    def _catch_up(self, cp: CpModel) -> None:
        proto = cp.proto
        self._assign(len(proto.variables), len(proto.constraints), self._open)
        del self.assumed[len(proto.assumptions) :]
        self.assumed += [self._open] * (len(proto.assumptions) - len(self.assumed))

    def _assign(self, variables: int, constraints: int, part: Part) -> None:
        if variables > self._variables or constraints > self._constraints:
            members = self._members.get(part) or self._members.setdefault(part, Members([], []))
            members.variables.extend(range(self._variables, variables))
            members.constraints.extend(range(self._constraints, constraints))
        self._variables, self._constraints = variables, constraints


def _file(members: dict[Part, Members], part: Part, added: Members) -> None:
    if any(added):
        variables, constraints = members.get(part, ([], []))
        members[part] = Members(sorted(variables + added.variables), sorted(constraints + added.constraints))
