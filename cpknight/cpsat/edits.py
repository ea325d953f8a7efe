"""What a user has changed of a builder's own variables and constraints, through their protos."""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel

from cpknight.core.clock import paced
from cpknight.cpsat import native
from cpknight.cpsat.parts import BOOLEAN, Origin, Parts

# How protobuf's binary form marks the first three fields of a model, which it writes in this order.
_NAME, _VARIABLES, _CONSTRAINTS = 0x0A, 0x12, 0x1A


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
        self._digests = self._digests_of(cp)

    def edits(self, cp: CpModel, parts: Parts) -> Edits:
        variables, constraints = self._digests_of(cp)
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

    def _digests_of(self, cp: CpModel) -> tuple[bytes, bytes]:
        """Of the builder's variables, and of its constraints."""
        data = memoryview(native.as_bytes(cp))
        variables = _after(data, 0, _NAME, 1)
        added = _after(data, variables, _VARIABLES, self._variables)
        constraints = _after(data, added, _VARIABLES, len(data))
        spans = (
            data[variables:added],
            data[constraints : _after(data, constraints, _CONSTRAINTS, self._constraints)],
        )
        return hashlib.sha256(spans[0]).digest(), hashlib.sha256(spans[1]).digest()


def _after(data: memoryview, place: int, tag: int, most: int) -> int:
    """The place after so many records with this tag. To parse a large model would take far more memory."""
    for _ in paced(range(most)):
        if place == len(data) or data[place] != tag:
            break
        length = shift = 0
        while (digit := data[place := place + 1]) > 127:  # The length is in base 128, lowest digit first.
            length, shift = length | (digit - 128) << shift, shift + 7
        place += 1 + (length | digit << shift)
    return place
