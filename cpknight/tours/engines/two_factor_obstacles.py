"""Reasons for there being no tour that a search for a 2-factor brings to light.

The search yields a dual value for each node of the cycle form. These become guesses at an obstacle in the
circuit itself, and only one that passes its check is ever used.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.patching.cycles import VACANT
from cpknight.hamilton.patching.residual import Residual
from cpknight.hamilton.patching.two_factor import augment, short_nodes
from cpknight.tours.certificates.obstacle import Obstacle
from cpknight.tours.certificates.prices import Prices
from cpknight.tours.certificates.separator import Separator
from cpknight.tours.circuit import Circuit
from cpknight.tours.cycle_form import CycleForm

TRIES_PER_COLOUR = 2


def without_a_two_factor(form: CycleForm, mates: Ints, seed: int) -> Iterator[Obstacle]:
    """Given a partial 2-factor that cannot be completed: a set of nodes that ask for too many edges."""
    graph, colours, size = form.graph, form.graph.colours, len(form.graph)
    if colours is None:
        # Odd cycles can stall the search. A graph of two copies, with each edge crossing over, has none.
        crossing = np.column_stack([graph.tails, graph.heads + size])
        graph, colours = Adjacency.from_edges(2 * size, crossing), np.arange(2 * size) < size
        mates = np.concatenate([np.where(mates == VACANT, VACANT, mates + size), mates])
        augment(graph, mates, colours, seed)
    residual, short = Residual(graph, mates), short_nodes(mates)
    sources = [node for side in (False, True) for node in short[colours[short] == side][:TRIES_PER_COLOUR]]
    guesses = []
    for source in sources:
        check_time()
        adding, dropping = residual.reach(source)
        guesses.append((adding.astype(np.int64) - dropping).reshape(-1, size).sum(axis=0))
    # What one colour reaches is often tiny where what the other reaches is nearly all.
    guesses.sort(key=np.count_nonzero)
    return _that_hold(form, [duals < 0 for duals in guesses], guesses)


def without_unusable_edges(form: CycleForm, mates: Ints) -> tuple[CycleForm, Iterator[Obstacle]]:
    """Given a 2-factor: the form less the edges that are in no 2-factor, and obstacles if it falls apart."""
    graph, (adding, dropping) = form.graph, Residual(form.graph, mates).levels()
    duals = adding - dropping
    usable = graph.keeping(duals.repeat(graph.degrees) + duals[graph.heads] >= 0)
    count, parts = usable.components(strong=True)
    if count == 1:
        return replace(form, graph=usable), iter(())
    smallest = parts == np.bincount(parts).argmin()
    separators = [] if graph.colours is None else [smallest & graph.colours, smallest & ~graph.colours]
    return form, _that_hold(form, separators, [duals])


def bottlenecks(circuit: Circuit) -> Iterator[Obstacle]:
    """The neighbours of the nodes that have only two are in demand, and may be too few to go round."""
    moves = circuit.graph
    in_demand = np.unique(moves.heads[moves.arcs_from(np.flatnonzero(moves.degrees <= 2))])
    if len(in_demand) and (guess := Separator(in_demand)).holds(circuit):
        yield guess


def cut_nodes(circuit: Circuit) -> Iterator[Obstacle]:
    import networkx as nx

    graph = nx.Graph()
    graph.add_edges_from(paced(zip(circuit.graph.tails.data, circuit.graph.heads.data, strict=True)))
    memberships = [node for block in paced(nx.biconnected_components(graph)) for node in block]
    # Removing a node leaves a part for each block that it is in, and an open tour can join two.
    surplus = np.bincount(np.array(memberships, dtype=np.int64), minlength=circuit.size)
    surplus[[node for node in circuit.ends if node is not None]] += not circuit.closed
    if surplus.max() > (1 if circuit.closed else 2) and (
        guess := Separator(np.array([surplus.argmax()]))
    ).holds(circuit):
        yield guess


def _that_hold(form: CycleForm, separators: list[Bools], guesses: list[Ints]) -> Iterator[Obstacle]:
    """A separator comes first, as anyone can check that by eye."""
    circuit = form.circuit
    for removed in () if circuit.directed else separators:
        check_time()
        if (separator := Separator(np.flatnonzero(removed[: circuit.size]))).holds(circuit):
            yield separator
    for duals in guesses:
        for leaving, entering in _prices(form, duals):
            check_time()
            priced = np.flatnonzero(leaving | entering)
            if (prices := Prices(priced, leaving[priced], entering[priced])).holds(circuit):
                yield prices


def _prices(form: CycleForm, duals: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The prices of leaving and entering the circuit's own nodes, adjusted for what the form left out."""
    circuit, size = form.circuit, form.circuit.size
    plenty = 4 * int(abs(duals).max()) + 1
    if form.split:
        leaving, entering = duals[3 * form.split :][:size].copy(), duals[:size].copy()
        # The form has no rivals to a required arc. Here they are priced out.
        leaving[circuit.required[:, 0]] -= plenty
        yield leaving, entering
        return
    own, colours = duals[:size], circuit.graph.colours
    yield own, own
    if colours is not None and not circuit.closed:
        # The form allows ends of the right colours only. Raising one colour and lowering the other leaves
        # the price of each move alone, and makes the wrong ends no use.
        level = int(own[~colours].max() - own[colours].max())
        for shift in (level, plenty, -plenty):
            shifted = 2 * own + np.where(colours, shift, -shift)
            yield shifted, shifted
