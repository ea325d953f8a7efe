"""Split a graph at its 2-edge cuts, into pieces that can be solved one by one.

A Hamiltonian cycle uses both edges of such a cut, and runs through each side in one path. So each side can
be solved alone, with a short chain of new nodes that stands for the other.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency, Ints, grouped
from cpknight.hamilton.elimination.parts import MAX_EDGES, mates_from
from cpknight.hamilton.patching.cycles import Edge, walk_cycle

LABEL_BITS = 64


class Pieces:
    """The whole graph has a cycle just if each of the `graphs` has. They come smallest first."""

    def __init__(self, graph: Adjacency) -> None:
        self.graphs = [graph]
        self._size = len(graph)
        self._nodes: list[Ints] = []  # For each piece, what the whole graph calls its nodes.
        if not 0 < len(graph.heads) <= 2 * MAX_EDGES:
            return
        rings = [ring for ring in _rings(graph) if len(_sides(graph, ring)) > 1]
        self._cut_edges = np.array([edge for ring in rings for edge in ring])
        if not rings:
            return
        apart = _with_chains(graph, rings).without(np.vstack([self._cut_edges, self._cut_edges[:, ::-1]]))
        count, labels = apart.components()
        # The rings were found by random labels. Only true ones, in a connected graph, leave so many pieces.
        if count == 1 + len(self._cut_edges) - len(rings) and len(graph.tree.order) == len(graph):
            self._nodes = sorted((nodes for nodes in grouped(labels) if len(nodes) > 1), key=len)
            self.graphs = [_subgraph(apart, nodes) for nodes in paced(self._nodes)]

    def joined(self, cycles: list[Ints]) -> Ints:
        """A cycle of the whole graph, from one of each piece."""
        if not self._nodes:
            return cycles[0]
        orders = (nodes[cycle] for nodes, cycle in zip(self._nodes, cycles, strict=True))
        edges = np.vstack([self._cut_edges, *(np.column_stack([o, np.roll(o, 1)]) for o in orders)])
        return walk_cycle(mates_from(edges[edges.max(axis=1) < self._size]))


def _rings(graph: Adjacency) -> Iterator[list[Edge]]:
    """Sets of edges of which every two are a cut, each in the order and direction of a walk round them.

    Each back edge of a depth-first search gets a random label, and each tree edge the XOR of the back edges
    that pass over it. Two edges are a cut when they lie on the same cycles, so their labels are equal.
    """
    neighbours, new_label = graph.lists(), random.Random(0).getrandbits
    depths, labels = {0: 0}, [0] * len(graph)
    edges: dict[int, list[Edge]] = defaultdict(list)
    stack = [(0, iter(neighbours[0]))]
    while stack:
        check_time()
        node, others = stack[-1]
        for other in others:
            if other not in depths:
                depths[other] = len(stack)
                stack.append((other, iter(neighbours[other])))
                break
            if depths[other] < depths[node] - 1:
                label = new_label(LABEL_BITS)
                labels[node] ^= label
                labels[other] ^= label
                edges[label].append((other, node))
        else:
            stack.pop()
            if stack:
                labels[parent := stack[-1][0]] ^= labels[node]
                edges[labels[node]].append((node, parent))
    return (ring for label, ring in edges.items() if label and len(ring) > 1)


def _sides(graph: Adjacency, ring: list[Edge]) -> list[Edge]:
    """Where the ring enters and leaves each side, but for the sides that are a single node."""
    doors = ((entering[1], leaving[0]) for entering, leaving in pairwise([*ring, ring[0]]))
    return [(way_in, way_out) for way_in, way_out in doors if way_in != way_out or graph.degrees[way_in] > 2]


def _with_chains(graph: Adjacency, rings: Iterable[list[Edge]]) -> Adjacency:
    """A chain has one node, or two where one would double an edge or spoil the graph's two colours."""
    size, edges, colours = len(graph), list[Edge](), graph.colours
    for way_in, way_out in paced(side for ring in rings for side in _sides(graph, ring)):
        length = 1 + int(way_in == way_out or (colours is not None and colours[way_in] != colours[way_out]))
        edges += pairwise([way_in, *range(size, size + length), way_out])
        size += length
    return graph.with_edges(size, np.array(edges))


def _subgraph(graph: Adjacency, component: Ints) -> Adjacency:
    """The component's nodes must be in order."""
    arcs = graph.arcs_from(component)
    return Adjacency.from_arcs(
        len(component), *component.searchsorted([graph.tails[arcs], graph.heads[arcs]])
    )
