"""Random exchanges: a Markov chain on a graph's Hamiltonian cycles, under which all are equally likely.

An excursion opens the cycle at a random edge. Then, until the two ends happen to join, one of them takes a
random edge to another node, which gives up one of its own two edges. Giving up the one towards that end is a
backbite move, or Pósa rotation. Giving up the other splits off a subtour, which an end later takes back in;
a directed graph, in which no stretch can be reversed, has only this way to change. Where some nodes are
optional, an end may also step out to one that is unvisited, or withdraw from one.

Each step can be undone by an equally likely choice, so an excursion is as likely as its reverse. That stays
true if one is called off for being too long, or goes on past the cycles that break some further rule.

Paths are strings with a character for each node, as Python searches and reverses nothing else so quickly.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Adjacency, Ints

MOST_NODES = sys.maxunicode
STEPS_PER_NODE = 30  # Several times what it takes for a knight's tour to lose all likeness to its start.
SHORT_EXCURSION = 30
STEPS_FOR_LUCK = 30_000
STEPS_PER_EXCURSION = 2  # What its start and its end cost, in steps,
STEPS_PER_CHECK = 20  # and a check of further rules.


class Phase(NamedTuple):
    """One kind of excursion, and the share of the steps that it gets."""

    splitting: bool
    longest: int
    share: float


class Shuffler:
    """Turns any cycle into a random one. `keeps_rules` says which cycles are allowed, if not all.

    The graph may have parallel edges. A cycle is then as likely as all its copies together.
    """

    def __init__(
        self,
        graph: Adjacency,
        rng: random.Random,
        *,
        directed: bool = False,
        optional: Iterable[int] = (),
        keeps_rules: Callable[[Ints], bool] | None = None,
    ) -> None:
        self._rng, self._keeps_rules = rng, keeps_rules
        self._near = {chr(node): _text(graph.neighbours(node)) for node in paced(range(len(graph)))}
        self._optional = set(map(chr, optional))
        # A node of degree two that must be visited needs both its edges.
        self._tied = set(map(chr, np.flatnonzero(graph.degrees == 2).tolist())) - self._optional
        self._steps = STEPS_PER_NODE * len(graph)
        longest = int(self._steps / 4)
        self._phases = [Phase(True, longest, 2)] if directed else [Phase(False, longest, 1)]
        self._phases.append(Phase(True, SHORT_EXCURSION, 0.2))
        if keeps_rules is not None:
            # A long excursion changes much, so it keeps further rules only by luck, and needs many tries.
            lucky = Phase(directed, min(100 * longest, STEPS_FOR_LUCK), min(10, STEPS_FOR_LUCK / self._steps))
            self._phases = [lucky, Phase(directed, SHORT_EXCURSION, 3), self._phases[-1]]
        self._excursions: dict[Phase, int] = {}

    def shuffled(self, cycle: Ints) -> Ints:
        text = _text(cycle.tolist())
        for phase in self._phases:
            # To stop after so many steps would favour the cycles that long excursions end in. So a trial
            # run settles how many excursions those steps come to.
            if phase not in self._excursions:
                self._excursions[phase] = steps = 0
                while steps < phase.share * self._steps:
                    text, taken = self._excursion(text, phase)
                    self._excursions[phase] += 1
                    steps += taken
            for _ in range(self._excursions[phase]):
                text, _ = self._excursion(text, phase)
        return _numbers(text)

    def _excursion(self, cycle: str, phase: Phase) -> tuple[str, int]:
        """The next cycle of the chain, and the work that it took."""
        current, steps = cycle, 0
        while steps < phase.longest:
            check_time()
            # An edge of a short cycle must be no likelier to open than one of a long cycle.
            cut = int(self._rng.random() * len(self._near))
            if cut < len(current) and self._tied.isdisjoint(current[cut] + current[cut - 1]):
                closed, taken = self._wander(
                    current[cut:] + current[:cut], phase.splitting, phase.longest - steps
                )
                steps += taken
                if closed is None:
                    break
                current = closed
            steps += STEPS_PER_EXCURSION
            if current is cycle or self._keeps_rules is None:
                return current, steps
            steps += STEPS_PER_CHECK
            if self._keeps_rules(_numbers(current)):
                return current, steps
        return cycle, steps

    def _wander(self, path: str, splitting: bool, most_steps: int) -> tuple[str | None, int]:
        """Move the ends until they join."""
        near, tied, draw, subtour = self._near, self._tied, self._rng.random, ""
        for step in paced(range(most_steps)):
            options, other_options = near[path[-1]], near[path[0]]
            pick = int(draw() * (len(options) + len(other_options)))
            if pick >= len(options):
                path, options, pick = path[::-1], other_options, pick - len(options)
            at = path.rfind(options[pick])
            splits = splitting and draw() < 0.5
            if at < 0:
                path, subtour = self._step_out(path, subtour, options[pick], splits)
            elif at == len(path) - 2:
                if at and path[-1] in self._optional and path[at] not in tied:
                    path = path[:-1]
            elif at == 0 and not subtour:
                return path, step
            elif at and not splits and path[at + 1] not in tied:
                path = path[: at + 1] + path[:at:-1]
            elif at > 1 and splits and not subtour and path[at - 1] not in tied:
                path, subtour = path[:at], path[at:]
        return None, most_steps

    def _step_out(self, path: str, subtour: str, node: str, forwards: bool) -> tuple[str, str]:
        """The path and the subtour after a step to a node that is not on the path."""
        at = subtour.find(node)
        if at < 0:
            return path + node, subtour
        tail = subtour[at:] + subtour[:at] if forwards else subtour[at::-1] + subtour[:at:-1]
        return (path, subtour) if tail[-1] in self._tied else (path + tail, "")


def _text(nodes: list[int]) -> str:
    return "".join(map(chr, nodes))


def _numbers(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<i4")
