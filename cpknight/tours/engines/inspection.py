"""Necessary conditions: reasons for there being no tour that take a pass or two over the graph."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp, Outcome, Refuted
from cpknight.graphs.adjacency import Ints
from cpknight.solving.search import Search
from cpknight.tours.certificates.clues import Clues, pinned_steps
from cpknight.tours.certificates.obstacle import Obstacle
from cpknight.tours.certificates.prices import Prices
from cpknight.tours.certificates.reach import Degree, Ends, Unreachable
from cpknight.tours.certificates.separator import Colours
from cpknight.tours.certificates.symmetry import Symmetry
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.base import OneShotTourEngine
from cpknight.tours.rules import AtStep

MOST_SEARCHED = 5_000_000  # Nodes in all, as each pair of clues takes a breadth-first search.


class Inspection(OneShotTourEngine):
    name = "inspection"
    handles = ()

    def suits(self, circuit: Circuit) -> bool:
        return circuit.visits_all

    def attempt(self, circuit: Circuit, search: Search[Ints]) -> Outcome[Ints]:
        return first_of(obstacles(circuit))


def first_of(found: Iterator[Obstacle]) -> Refuted:
    for obstacle in found:
        return Refuted(obstacle=obstacle)
    raise GaveUp


def obstacles(circuit: Circuit) -> Iterator[Obstacle]:
    """For a tour of every node. Each is sought only if the one before is not enough."""
    if circuit.directed:
        yield from (guess for guess in _one_way_guesses(circuit) if guess.holds(circuit))
    else:
        for condition in (
            _ends_apart,
            _disconnected,
            _too_few_neighbours,
            _too_many_required,
            _unequal_colours,
        ):
            yield from condition(circuit)
    yield from (guess for guess in _guesses_at_rules(circuit) if guess.holds(circuit))


def _ends_apart(circuit: Circuit) -> Iterator[Obstacle]:
    start, end = circuit.ends
    if circuit.closed and start is not None and end not in (None, start, *circuit.graph.neighbours(start)):
        yield Ends(np.array([start, end]))


def _disconnected(circuit: Circuit) -> Iterator[Obstacle]:
    if len((tree := circuit.graph.tree).order) < circuit.size:
        yield Unreachable(np.array([0, tree.reached().argmin()]))


def _too_few_neighbours(circuit: Circuit) -> Iterator[Obstacle]:
    given, free_ends = ((), 0) if circuit.closed else (circuit.ends, circuit.ends.count(None))
    dead_ends = [node for node in np.flatnonzero(circuit.graph.degrees < 2)[:5].tolist() if node not in given]
    if len(dead_ends) > free_ends:
        yield Degree(np.array(dead_ends[: free_ends + 1]))


def _too_many_required(circuit: Circuit) -> Iterator[Obstacle]:
    if len(circuit.required) < 3:
        return
    demands, price = np.bincount(circuit.required.ravel()), np.array([-1])
    if demands.max() > 2 and (guess := Prices(np.array([demands.argmax()]), price, price)).holds(circuit):
        yield guess


def _unequal_colours(circuit: Circuit) -> Iterator[Obstacle]:
    """Between the nodes of one colour, and beyond them at free ends, a tour has room for the rest."""
    if (colours := circuit.colours) is None:
        return
    is_cycle = circuit.closed and None in circuit.ends
    for own in sorted((colours, ~colours), key=np.count_nonzero):
        count, taken = np.count_nonzero(own), sum(bool(own[end]) for end in circuit.ends if end is not None)
        if circuit.size - count > (count if is_cycle else count + 1 - taken):
            yield Colours(np.flatnonzero(own))


def _one_way_guesses(circuit: Circuit) -> Iterator[Obstacle]:
    start, end = circuit.ends
    if circuit.closed and circuit.size == 1:
        yield Degree(np.array([0]))
    count, parts = circuit.graph.components(strong=True)
    if count == 1:
        return
    members = np.unique(parts, return_index=True)[1].tolist()
    pairs = [(members[0], members[-1])] * circuit.closed + [(start, members[-1]), (members[0], end)]
    tails, heads = parts[circuit.graph.tails], parts[circuit.graph.heads]
    linked = set(heads[tails == heads + 1].tolist())
    pairs += [pair for part, pair in enumerate(pairwise(members)) if part not in linked][:1]
    yield from (Unreachable(np.array(pair)) for pair in pairs if None not in pair)


def _guesses_at_rules(circuit: Circuit) -> Iterator[Obstacle]:
    """A clue or two at a time. If any two clash by colour or by distance, so do two that are consecutive."""
    if circuit.invariant is not None:
        yield Symmetry()
    if not circuit.rules_of(AtStep):
        return
    clues, colours = sorted(pinned_steps(circuit), key=lambda clue: clue[1]), circuit.colours
    pairs = [*pairwise(clues), *([(clues[0], clues[-1])] if circuit.closed and len(clues) > 2 else [])]
    for (u, earlier), (v, later) in pairs:
        check_time()
        is_off_colour = colours is not None and (colours[u] == colours[v]) != (earlier % 2 == later % 2)
        if is_off_colour or len(clues) * circuit.size <= MOST_SEARCHED:
            yield Clues.of([(u, earlier), (v, later)])
    yield Clues.of(clues[:1])
