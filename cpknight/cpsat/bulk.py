"""Many variables or constraints at once, several times as fast as through `CpModel`'s methods."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from google.protobuf.text_encoding import CEscape
from ortools.sat.python.cp_model import CpModel

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Ints

_AT_A_TIME = 20_000
UNBOUNDED = 2**63 - 1


def escaped(name: str) -> str:
    """A name, or a part of one, as `new_booleans` takes it."""
    return (
        name if name.isascii() and name.isalnum() else CEscape(name.encode(errors="replace"), as_utf8=False)
    )


def new_booleans(cp: CpModel, escaped_names: Iterable[str]) -> Ints:
    """Gives their indices."""
    first = len(cp.proto.variables)
    _merge(cp, (f'variables{{name:"{name}" domain:[0,1]}}' for name in escaped_names))
    return np.arange(first, len(cp.proto.variables))


def add_differences(
    cp: CpModel, conditions: Ints, later: Ints, earlier: Ints, gaps: Ints, *, at_least: bool = False
) -> None:
    """Wherever a condition is true, one variable exceeds another by a gap. All are given by their indices."""
    rows = zip(conditions.data, later.data, earlier.data, gaps.data, strict=True)
    _merge(
        cp,
        (
            f"constraints{{enforcement_literal:{condition} linear{{vars:[{plus},{minus}] coeffs:[1,-1] "
            f"domain:[{gap},{UNBOUNDED if at_least else gap}]}}}}"
            for condition, plus, minus, gap in rows
        ),
    )


def add_linear(cp: CpModel, indices: Ints, factors: Ints, low: int, high: int) -> None:
    linear = cp.proto.constraints.add().linear
    extend(linear.vars, indices)
    extend(linear.coeffs, factors)
    linear.domain.extend([low, high])


def add_conjunction(cp: CpModel, target: int, booleans: list[int]) -> None:
    """The target is true just when they all are."""
    implied = cp.proto.constraints.add()
    implied.enforcement_literal.append(target)
    implied.bool_and.literals.extend(booleans)
    cp.proto.constraints.add().bool_or.literals.extend([target, *[~index for index in booleans]])


def add_circuit(cp: CpModel, arcs: Ints, literals: Ints) -> None:
    """`arcs` has a row of two nodes for each literal."""
    circuit = cp.proto.constraints.add().circuit
    for field, numbers in zip(
        (circuit.tails, circuit.heads, circuit.literals), (*arcs.T, literals), strict=True
    ):
        extend(field, numbers)


def extend(field: Any, numbers: Ints) -> None:
    """A repeated field of a proto."""
    for first in range(0, len(numbers), _AT_A_TIME):
        check_time()
        field.extend(numbers[first : first + _AT_A_TIME].tolist())


def _merge(cp: CpModel, texts: Iterable[str]) -> None:
    """The text format is the only one that OR-Tools' proto reads."""
    texts = iter(texts)
    while batch := "".join(islice(texts, _AT_A_TIME)):
        check_time()
        is_read = cp.proto.merge_text_format(batch)
        assert is_read
