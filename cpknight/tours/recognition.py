"""Which kind of rule each of a user's constraints is. Whatever is not recognised becomes `Opaque`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

import numpy as np

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.garbage import collector_paused
from cpknight.cpsat.constraints import Constraint, Linear, Sum, Unreadable
from cpknight.cpsat.frozen import FrozenModel
from cpknight.cpsat.parsed import ParsedModel
from cpknight.graphs.adjacency import Ints
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.rules import (
    Arc,
    AtStep,
    Before,
    BoundedSum,
    Budget,
    Cardinality,
    Forbidden,
    Invariant,
    MoveSum,
    Opaque,
    Required,
    Rule,
    StepRule,
    StepSum,
    Through,
)
from cpknight.tours.turns import TURNS, turned_cells


def users_rules(model: FrozenModel[Ints]) -> list[Rule]:
    if isinstance(model.parsed, Unreadable):
        return [Opaque(None)]
    with collector_paused():
        rules = _Recogniser(cast(TourEncoding, model.encoding), model.parsed).rules(model.reduction.rules)
    return rules + [Opaque(None)] * model.reduction.is_overlooked


class _Recogniser:
    def __init__(self, encoding: TourEncoding, parsed: ParsedModel) -> None:
        self._problem, self._parsed, self._meanings = encoding.problem, parsed, encoding.meanings()
        self._size = encoding.problem.size

    def rules(self, constraints: Mapping[Constraint, str | None]) -> list[Rule]:
        rules: list[Rule] = []
        others: dict[Constraint, str | None] = {}
        for constraint, name in paced(constraints.items()):
            forced = self._parsed.forced_by(constraint)
            fixed = [
                rule for index, value in (forced or {}).items() for rule in self._fixing(index, value, name)
            ]
            rules += fixed
            if forced is not None and len(fixed) == len(forced) and self._has_no_direction(forced):
                continue
            if (on_steps := self._on_steps(constraint, name)) is not None:
                rules.append(on_steps)
            else:
                others[constraint] = name
        if (invariant := self._invariant(others)) is not None:
            rules.append(invariant)
            others = {
                each: name for each, name in paced(others.items()) if not self._follows(each, invariant)
            }
        return rules + [
            self._on_moves(each, name) or Opaque(name, each) for each, name in paced(others.items())
        ]

    def _fixing(self, index: int, value: int, name: str | None) -> Iterator[Rule]:
        """The rule that follows from a variable's having this value, if there is one."""
        meanings = self._meanings
        if self._size in meanings.arcs.get(index, ()):  # The depot's arcs are no moves.
            return
        if index in meanings.moves:
            yield (Required if value else Forbidden)(name, meanings.moves[index])
        elif index in meanings.arcs and value:  # An arc that is not taken leaves the other direction free.
            yield Required(name, meanings.arcs[index])
        elif index in meanings.visits and value:
            yield Through(name, meanings.visits[index])
        elif index in meanings.positions and self._problem.visits_all and value >= 0:
            yield AtStep(name, meanings.positions[index], value)

    def _has_no_direction(self, forced: dict[int, int]) -> bool:
        """In an undirected graph, to fix an arc is to say more than that its edge is required."""
        return all(index in self._meanings.moves or index not in self._meanings.arcs for index in forced)

    def _plain_sum(self, constraint: Constraint) -> Sum | None:
        """The sum of a linear constraint that always holds, without its constants."""
        if isinstance(constraint, Linear) and not constraint.conditions:
            return self._parsed.without_constants(constraint.sum)
        return None

    def _on_steps(self, constraint: Constraint, name: str | None) -> StepRule | None:
        positions = self._meanings.positions
        if not positions or not self._problem.visits_all or (total := self._plain_sum(constraint)) is None:
            return None
        domain, distinct = cast(Linear, constraint).domain, set(total.variables)
        if (
            len(domain) != 2
            or not 0 < len(distinct) == len(total.variables)
            or not distinct <= positions.keys()
        ):
            return None
        factors = {
            positions[index]: factor for index, factor in zip(total.variables, total.factors, strict=True)
        }
        low, high = (end - total.offset for end in domain)
        if sorted(factors.values()) == [-1, 1]:
            minus, plus = sorted(factors, key=factors.__getitem__)
            # Two nodes never share a step, so "no later" is "earlier".
            if low in (0, 1) and high >= self._size - 1:
                return Before(name, minus, plus)
            if high in (-1, 0) and low <= 1 - self._size:
                return Before(name, plus, minus)
        return StepSum(name, BoundedSum(factors, low, high))

    def _on_moves(self, constraint: Constraint, name: str | None) -> Cardinality | Budget | None:
        if (total := self._plain_sum(constraint)) is None or (terms := self._as_moves(total)) is None:
            return None
        (moves, factors), domain = terms, cast(Linear, constraint).domain
        if not all(abs(factor) == 1 for factor in factors):
            shifted = [end - total.offset for end in domain]
            intervals = list(zip(shifted[::2], shifted[1::2], strict=True))
            return Budget(name, constraint, sum=MoveSum(np.array(moves), np.array(factors), intervals))
        made, avoided = (
            [move for move, factor in zip(*terms, strict=True) if factor == sign] for sign in (1, -1)
        )
        shift = len(avoided) - total.offset
        ends = (
            (max(low + shift, 0), min(high + shift, len(moves)))
            for low, high in zip(domain[::2], domain[1::2], strict=True)
        )
        return Cardinality(name, made, avoided, [(low, high) for low, high in ends if low <= high])

    def _as_moves(self, total: Sum) -> tuple[list[Arc], list[int]] | None:
        """The moves and their factors, if the sum has nothing else, and is the same in both directions."""
        arcs, moves, _, _ = self._meanings
        if all(index in moves for index in total.variables):
            pairs = list(map(moves.__getitem__, total.variables))
            return (
                None if any(self._size in pair for pair in pairs if moves is arcs) else (pairs, total.factors)
            )
        if moves is arcs or not all(index in arcs for index in total.variables):
            return None
        factors = dict(zip(map(arcs.__getitem__, paced(total.variables)), total.factors, strict=True))
        if len(factors) < len(total.factors) or any(
            self._size in arc or factors.get(arc[::-1]) != factor for arc, factor in paced(factors.items())
        ):
            return None
        edges = [(u, v) for u, v in factors if u < v]
        return edges, list(map(factors.__getitem__, edges))

    def _invariant(self, constraints: dict[Constraint, str | None]) -> Invariant | None:
        """The largest turn under which these constraints tie every move to its image."""
        problem, moves = self._problem, self._meanings.moves
        if (
            problem.symmetry
            or problem.directed
            or not moves
            or 2 * len(moves) < len(problem.as_circuit.graph.heads)
        ):
            return None
        ties = self._parsed.equivalences(constraints)
        classes = {move: ties[index] for index, move in moves.items()}
        for turn in sorted(TURNS, key=TURNS.__getitem__, reverse=True):
            with suppress(InputError):
                image = turned_cells(problem.board, turn)
                turned = image.tolist()
                if all(classes.get(_edge(turned[u], turned[v])) == tie for (u, v), tie in classes.items()):
                    rule = problem.invariant_rule(None, turn, image)
                    name = next(
                        (name for each, name in constraints.items() if self._follows(each, rule)), None
                    )
                    return problem.invariant_rule(name, turn, image)
        return None

    def _follows(self, constraint: Constraint, invariant: Invariant) -> bool:
        """Whether every symmetric tour keeps it: a move and its image may be both in or both out."""
        pair, moves = constraint.variables, self._meanings.moves
        if len(pair) != 2 or not all(index in moves for index in pair):
            return False
        (u, v), other = moves[pair[0]], moves[pair[1]]
        for _ in range(TURNS[invariant.turn]):
            if _edge(u := int(invariant.image[u]), v := int(invariant.image[v])) == other:
                return all(constraint.holds(dict.fromkeys(pair, value)) for value in (0, 1))
        return False


def _edge(u: int, v: int) -> Arc:
    return (u, v) if u < v else (v, u)
