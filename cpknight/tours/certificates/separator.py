"""Certificates that a few nodes are all that joins many parts."""

from __future__ import annotations

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Bools
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.obstacle import Obstacle, argues_as_cycle, briefly
from cpknight.tours.circuit import Circuit
from cpknight.tours.pictures.marks import (
    MAX_MOVES,
    colour_names,
    mark_colours,
    mark_groups,
    mark_moves,
    named,
    touching,
)


class Separator(Obstacle):
    """Nodes whose removal leaves more parts than a tour could join by passing through them."""

    kind = "separator"

    def _parts(self, circuit: Circuit) -> int:
        moves, removed = circuit.graph, np.zeros(circuit.size, dtype=bool)
        removed[self.nodes] = True
        return moves.keeping(~(removed[moves.tails] | removed[moves.heads])).components()[0] - len(self.nodes)

    def _ends_among(self, circuit: Circuit) -> dict[str, int]:
        """A node that is an end of the tour joins no two parts."""
        ends = zip(("start", "end"), circuit.ends, strict=True)
        return {verb: end for verb, end in ends if end is not None and end in self.nodes}

    def _most_joined(self, circuit: Circuit) -> int:
        count = len(self.nodes)
        return max(count, 1) if argues_as_cycle(circuit) else count + 1 - len(self._ends_among(circuit))

    def check(self, circuit: Circuit) -> None:
        if (parts := self._parts(circuit)) <= max(most := self._most_joined(circuit), 0):
            raise InvalidSolution(
                f"removing these {len(self.nodes)} nodes leaves {parts} parts, and a tour could join {most}"
            )

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        subject = briefly(problem, self.nodes) if len(self.nodes) else "nothing"
        reason = (
            f"removing {subject} leaves {plural(self._parts(circuit), 'separate part')}, "
            f"more than a tour could join by passing through {'it' if len(self.nodes) == 1 else 'them'}"
        )
        duties = [f"{verb} at {briefly(problem, [end])}" for verb, end in self._ends_among(circuit).items()]
        return (
            f"{reason}, as it must {' and '.join(duties)}"
            if duties and not argues_as_cycle(circuit)
            else reason
        )

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        circuit = problem.as_circuit
        removed, word = self.nodes, problem.node_word
        inside, left = ~touching(problem, removed), np.setdiff1d(np.arange(problem.size), removed)
        if taken := len(removed):
            figure.flags(removed, svg.INK, "\N{MULTIPLICATION X}")
            figure.explain(svg.INK, f"{plural(taken, word)} taken out")
            yield f"Take out {f'these {taken:,} {word}s: ' * (taken > 1)}{named(problem, removed)}."
        groups, colours = mark_groups(figure, problem, inside, left)
        subject = "The rest falls" if taken else f"The {word}s fall"
        yield f"{subject} into {groups:,} groups, with no move from one to another."
        if not taken:
            yield "So a tour could never leave the group in which it starts."
            return
        these = f"{named(problem, removed)}, which" if taken == 1 else f"one of the {taken:,}, and each"
        with figure.for_one_step():
            moves = circuit.graph
            for colour, members in colours.items() if (~inside).sum() <= MAX_MOVES else ():
                mark_moves(figure, problem, ~inside & members[moves.tails], colour, bold=0.8)
            yield f"Each move out of a group lands on {these} can be used only once."
        if argues_as_cycle(circuit):
            yield (
                f"A round trip through {groups:,} groups needs {groups:,} such {word}s, "
                f"and has only {taken:,}."
            )
            return
        ends = list(self._ends_among(circuit).values())
        spent = f", as {named(problem, ends)} must be {'its ends' if ends[1:] else 'an end'}" if ends else ""
        spare = f"only {taken - len(ends):,}" if taken > len(ends) else "none"
        needed = plural(groups - 1, f"such {word}")
        yield f"A path through {groups:,} groups needs {needed} between them, and has {spare}{spent}."


class Colours(Separator):
    """The scarcer of two colours. Without it every other node is alone, so the check is a separator's."""

    kind = "colours"

    def _mask(self, circuit: Circuit) -> Bools:
        mask = np.zeros(circuit.size, dtype=bool)
        mask[self.nodes] = True
        return mask

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        count, word, taken = len(self.nodes), problem.node_word, list(self._ends_among(circuit))
        others = problem.size - count
        verb = " and ".join(taken) if len(taken) < 2 else "both start and end"
        shade, other = colour_names(problem, self._mask(circuit))
        if shade in ("dark", "light"):
            ours, theirs = plural(count, f"{shade} one"), plural(others, f"{other} {word}")
            fact = f"a tour alternates colours, but there are {theirs} and {ours}"
            consequence = f"so it cannot {verb} on a {shade} one"
        else:
            fact = f"every move crosses between two groups, of {others:,} and {plural(count, word)}"
            consequence = f"so a tour cannot {verb} in the {'smaller' if count < others else 'same'} group"
        if problem.closed and count != others:
            consequence = "and a closed tour needs as many of each"
        elif others > count + 1:
            consequence = "and a tour needs them to differ by one at most"
        return f"{fact}, {consequence}"

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        circuit = problem.as_circuit
        moves, word = circuit.graph, problem.node_word
        scarce = self._mask(circuit)
        if not scarce.any() or (scarce[moves.tails] == scarce[moves.heads]).any():
            yield from super().steps(figure, problem)  # The check asks for no more than that.
            return
        few, many = int(scarce.sum()), int((~scarce).sum())
        rare, common = mark_colours(figure, problem, scarce)
        counts = f"{plural(many, f'{common} {word}')} and {plural(few, f'{rare} one')}"
        if rare == "amber":
            yield f"Colour {named(problem, np.flatnonzero(scarce))} amber and the rest blue: {counts}."
        else:
            yield f"The board has {counts}."
        with figure.for_one_step():
            mark_moves(figure, problem, np.ones(len(moves.heads), dtype=bool), svg.MUTED)
            yield f"Every move changes colour, so a tour takes {common} and {rare} {word}s by turns."
        ends = self._ends_among(circuit)
        if argues_as_cycle(circuit):
            tour, most = "A round trip", few
        elif ends:
            duties = " and ".join(f"{verb}s on {named(problem, [node])}" for verb, node in ends.items())
            tour, most = (
                f"A tour that {duties}, {'both' if len(ends) > 1 else 'which is'} {rare},",
                few + 1 - len(ends),
            )
        else:
            tour, most = f"Even a tour that starts and ends on {common}", few + 1
        yield f"{tour} has room for only {most:,} of the {plural(many, f'{common} {word}')}."
