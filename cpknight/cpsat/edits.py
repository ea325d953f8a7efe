"""What a user has changed of a builder's own variables and constraints, through their protos."""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from typing import NamedTuple

from ortools.sat.cp_model_pb2 import CpModelProto
from ortools.sat.python.cp_model import CpModel

from cpknight.core.clock import paced
from cpknight.cpsat import native
from cpknight.cpsat.parts import BOOLEAN, Origin, Parts


class Edits(NamedTuple):
    # Each variable whose domain has changed, with the one that it was made with.
    domains: dict[int, list[int]]
    has_other_constraints: bool

    def __bool__(self) -> bool:
        return bool(self.domains) or self.has_other_constraints


class AsBuilt:
    """A record of a model as its builder left it."""

    def __init__(self, cp: CpModel) -> None:
        self._variables, self._constraints = len(cp.proto.variables), len(cp.proto.constraints)
        self._digests = self._digests_of(native.as_message(cp))

    def edits(self, cp: CpModel, parts: Parts) -> Edits:
        variables, constraints = self._digests_of(native.as_message(cp))
        # There may be a million variables, so they are only gone through if one of them has changed.
        first = self._variables if variables == self._digests[0] else 0
        made_with, now = parts.domains, cp.proto.variables
        changed = {
            index: made_with.get(index, BOOLEAN)
            for part, members in parts.members(cp).items()
            if part.origin is not Origin.USER
            for index in paced(members.variables[bisect_left(members.variables, first) :])
            if list(now[index].domain) != made_with.get(index, BOOLEAN)
        }
        return Edits(changed, constraints != self._digests[1])

    def _digests_of(self, message: CpModelProto) -> tuple[bytes, bytes]:
        """Of the builder's variables, and of its constraints. It uses the message up."""
        del message.variables[self._variables :], message.constraints[self._constraints :]
        for field, _ in message.ListFields():
            if field.name not in ("variables", "constraints"):
                message.ClearField(field.name)  # type: ignore[arg-type]
        both = message.SerializeToString()
        message.ClearField("constraints")
        split = message.ByteSize()  # Fields are written in the order of their numbers.
        return hashlib.sha256(both[:split]).digest(), hashlib.sha256(both[split:]).digest()
