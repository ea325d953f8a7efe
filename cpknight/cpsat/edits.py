"""What a user has changed of a builder's own variables and constraints, through their protos."""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from ortools.sat.cp_model_pb2 import CpModelProto
from ortools.sat.python.cp_model import CpModel

from cpknight.core.clock import paced
from cpknight.cpsat import native
from cpknight.cpsat.parts import Origin, Parts

_BOOLEAN = [0, 1]


class Edits(NamedTuple):
    domains: dict[
        int, list[int]
    ]  # Each variable whose domain has changed, with the one that it was made with.
    has_other_constraints: bool

    def __bool__(self) -> bool:
        return bool(self.domains) or self.has_other_constraints


class AsBuilt:
    """A record of a model as its builder left it."""

    def __init__(self, cp: CpModel) -> None:
        self._constraints = len(cp.proto.constraints)
        self._digest = self._digest_of(native.as_message(cp))

    def edits(self, cp: CpModel, parts: Parts) -> Edits:
        message, made_with = native.as_message(cp), parts.domains
        domains = [variable.domain[:] for variable in paced(message.variables)]
        changed = {
            index: made_with.get(index, _BOOLEAN)
            for part, members in parts.members(cp).items()
            if part.origin is not Origin.USER
            for index in members.variables
            if domains[index] != made_with.get(index, _BOOLEAN)
        }
        return Edits(changed, self._digest_of(message) != self._digest)

    def _digest_of(self, message: CpModelProto) -> bytes:
        """It uses the message up."""
        del message.constraints[self._constraints :]
        for field, _ in message.ListFields():
            if field.name != "constraints":
                message.ClearField(field.name)  # type: ignore[arg-type]
        return hashlib.sha256(message.SerializeToString()).digest()
