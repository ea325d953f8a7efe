"""The symmetries of a graph of parts.

Parts are compared by their tables, so this sees symmetries that the edges inside the gadgets hide.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from cpknight.core.clock import Clock, check_time, paced, seconds_left
from cpknight.core.errors import NotApplicable, TimeLimitExceeded, TooLarge
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.automorphisms import ColouredGraph
from cpknight.hamilton.elimination.parts import Part
from cpknight.hamilton.elimination.tables import COVERED
from cpknight.hamilton.permutations import Orbits

MOST_SYMMETRIES = 8
MOST_SECONDS = 5  # nauty usually takes a tenth of this, but some graphs would hold up the race for minutes.


def row_orbits(parts: Sequence[Part]) -> Iterator[Ints]:
    """For one symmetry of each kind, the orbit of every row. The parts' rows are numbered in turn."""
    nodes = np.unique(np.concatenate([part.frontier for part in parts]))
    parts = [replace(part, frontier=nodes.searchsorted(part.frontier).tolist()) for part in paced(parts)]
    rows = {row: number for number, row in enumerate(_rows(parts, np.arange(len(nodes))))}
    if len(rows) < sum(part.table.size for part in parts):  # Parts on the same nodes cannot be told apart.
        return
    images = (image for image in _symmetries(parts, len(nodes)) if _may_keep_a_cycle(parts, image))
    for image in islice(images, MOST_SYMMETRIES):
        with suppress(KeyError):  # The drawing leaves out details, which its symmetry may not keep.
            yield Orbits(np.array([rows[row] for row in _rows(parts, image)])).numbers


def _symmetries(parts: Sequence[Part], size: int) -> Iterator[Ints]:
    try:
        with Clock(min(MOST_SECONDS, seconds_left())).in_force():
            drawing = _drawing(parts, size)
            try:
                return _one_of_each_kind(drawing.automorphisms())
            except NotApplicable:  # There are too many to list.
                return iter(drawing.generators())
    except (TooLarge, TimeLimitExceeded, OSError):  # nauty runs in another process.
        check_time()
        return iter(())


def _drawing(parts: Sequence[Part], size: int) -> ColouredGraph:
    """A part of two nodes is an edge. A wider one is tied to its rows, and they to their paths' ends."""
    drawing, edges = ColouredGraph(size), []
    for part in paced(parts):
        nodes = np.array(part.frontier)
        if len(nodes) == 2:
            edges.append(nodes[None])
            continue
        hub, rows = drawing.add_nodes(1, "part"), drawing.add_nodes(part.table.size, "row")
        row, column = np.nonzero(part.table.degrees == 1)
        edges += [np.column_stack([hub.repeat(len(rows)), rows]), np.column_stack([rows[row], nodes[column]])]
    tails, heads = np.vstack(edges).T
    drawing.add_arcs(np.append(tails, heads), np.append(heads, tails), "edge")
    return drawing


def _one_of_each_kind(group: Ints) -> Iterator[Ints]:
    """A generator for each class of conjugate cyclic subgroups but the trivial one, smallest first."""
    identity = group[0]
    seen = {identity.tobytes()}
    for orbits in sorted(map(Orbits, group), key=lambda orbits: orbits.order):
        if orbits.image.tobytes() not in seen:
            yield orbits.image
            for power in orbits.powers(identity):
                check_time()
                conjugates = np.empty_like(group)
                np.put_along_axis(conjugates, group, group[:, power], axis=1)
                seen.update(conjugate.tobytes() for conjugate in conjugates)


def _may_keep_a_cycle(parts: Sequence[Part], image: Ints) -> bool:
    """A symmetry keeps at most two places on a cycle, and a part that is crossed once holds one."""
    check_time()
    kept = (part for part in parts if set(image[part.frontier].tolist()) == set(part.frontier))
    return sum(((part.table.degrees == 1).sum(axis=1) == 2).all() for part in kept) <= 2


def _rows(parts: Sequence[Part], image: Ints) -> Iterator[Hashable]:
    """Each row as its nodes' mates, once the nodes have moved to their images."""
    for part in paced(parts):
        nodes = image[part.frontier].tolist()
        mates = dict(enumerate(nodes)) | {COVERED: COVERED}
        for row in part.table.rows.tolist():
            yield frozenset(zip(nodes, map(mates.get, row), strict=True))
