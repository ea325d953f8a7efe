"""One automorphism of a graph, given as each node's image."""

from __future__ import annotations

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.joiner import scrambled

LONGEST_GADGET = 6


class Orbits:
    """A node is the image of its orbit's least node after so many `turns`. The longest orbit has `order`."""

    def __init__(self, image: Ints) -> None:
        self.image = image
        nodes = np.arange(len(image))
        least, moved, is_back, self.order = nodes, image, image == nodes, 1
        turns_to_least = np.zeros(len(image), dtype=np.int32)
        while not is_back.all():
            check_time()
            turns_to_least[moved < least] = self.order
            least, moved = np.minimum(least, moved), image[moved]
            is_back |= moved == nodes
            self.order += 1
        self.numbers = (np.cumsum(least == nodes, dtype=np.int32) - 1)[least]
        self.sizes = np.bincount(self.numbers)
        self.turns = -turns_to_least % self.sizes[self.numbers]

    def __len__(self) -> int:
        return len(self.sizes)

    def powers(self, nodes: Ints) -> list[Ints]:
        """The nodes, their images, the images of those, and so on."""
        images = [nodes]
        for _ in range(1, self.order):
            images.append(self.image[images[-1]])
        return images


def extend_automorphism(graph: Adjacency, image: Ints) -> Ints | None:
    """From an automorphism of the graph on the first nodes, one of the whole; or None.

    The other nodes must be told apart by where they hang on the first, as are the gadgets that hold a
    problem's rules. Colour refinement finds where each of them goes.
    """
    size = len(image)
    if size == len(graph):
        return image
    tails, heads = graph.tails[graph.starts[size] :], graph.heads[graph.starts[size] :]
    colours = np.zeros((2, len(graph)), dtype=np.int64)
    colours[0, :size] = colours[1, image] = scrambled(np.arange(size))
    for side in list(colours) * LONGEST_GADGET:
        check_time()
        around = 7 * side[size:]
        np.add.at(around, tails - size, scrambled(side[heads]))
        side[size:] = scrambled(around)
    extended = np.append(image, np.empty(len(graph) - size, dtype=int))
    extended[size + np.argsort(colours[0, size:])] = size + np.argsort(colours[1, size:])
    before, after = tails * np.int64(len(graph)) + heads, extended[tails] * len(graph) + extended[heads]
    return extended if np.array_equal(np.sort(before), np.sort(after)) else None
