"""Why there is no tour, step by step, for each kind of certificate. The certificate has been checked."""

from __future__ import annotations

import numpy as np

from cpknight.core.certificates import Certificate
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.arguments import Argument, Steps
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.check import argues_as_cycle, price_account
from cpknight.tours.pictures import rule_arguments
from cpknight.tours.pictures.marks import (
    MAX_MOVES,
    mark_colours,
    mark_groups,
    mark_moves,
    named,
    nodes_of,
    touching,
)

# More different prices than this are left to the picture.
MOST_PRICES = 4


def _ends(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    start, end = nodes_of(problem, certificate)
    first, last, moves = named(problem, [start]), named(problem, [end]), problem.network.adjacency
    yield f"The tour must end on {last}, and close with one move from there to {first}."
    if not (targets := moves.neighbours(end)):
        yield f"But there is no move from {last} at all."
        return
    mark_moves(figure, problem, moves.tails == end, svg.BLUE, bold=1)
    figure.dots(np.array(targets), svg.BLUE, size=0.3)
    figure.explain(svg.BLUE, f"the moves from {last}; none leads back to {first}")
    yield f"From {last}, a move leads only to {named(problem, targets)}."
    yield f"So no move leads back to {first}."


def _unreachable(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    origin, target = pair = nodes_of(problem, certificate)
    here, there, word = named(problem, [origin]), named(problem, [target]), problem.node_word
    moves, (start, end) = problem.network.adjacency, problem.numbered_ends
    reached = moves.reachable(origin)

    def mark(side: Bools, colour: str, words: str) -> None:
        mark_moves(figure, problem, side[moves.tails], colour)
        figure.dots(np.flatnonzero(side), colour, size=0.4)
        figure.explain(colour, f"{plural(int(side.sum()), word)} {words} reach of {here}")

    mark(reached, svg.BLUE, "within")
    yield f"Follow every route from {here}. They cover {reached.sum():,} of the {problem.size:,} {word}s."
    mark(~reached, svg.AMBER, "out of")
    figure.rings(pair, svg.INK)
    yield f"None of them leads to {there}."
    if problem.closed:
        yield f"But a round trip through every {word} would lead from {here} to {there}."
    elif origin == start or target == end:
        duty = f"starts at {here}" if origin == start else f"ends at {there}"
        yield f"But the tour {duty}, so it would lead from {here} to {there}."
    else:
        yield f"Nor does a route lead from {there} to {here}, so no tour visits both."


def _degree(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    nodes, moves, word = nodes_of(problem, certificate), problem.network.adjacency, problem.node_word
    start, end = (None, None) if problem.closed else problem.numbered_ends
    faults = [(moves.degrees < 2, "fewer than two moves", "an end", [start, end])]
    if problem.directed:
        entries = np.bincount(moves.heads, minlength=len(moves))
        faults = [
            (entries == 0, "no move in", "the start", [start]),
            (moves.degrees == 0, "no move out", "the end", [end]),
        ]
    for lacking, fault, role, ends in faults:
        culprits = np.array([node for node in nodes[lacking[nodes]] if node not in ends])
        free = 0 if problem.closed else ends.count(None)
        if len(culprits) <= free:
            continue
        is_one = len(culprits) == 1
        yield f"To pass through a {word}, a tour needs one move in and another out."
        mark_moves(figure, problem, touching(problem, culprits), svg.AMBER, bold=1)
        figure.flags(culprits, svg.AMBER, "!")
        figure.explain(svg.AMBER, f"{plural(len(culprits), word)} with too few moves to pass through")
        yield f"{_subject(problem, culprits)} {'has' if is_one else 'each have'} {fault}."
        if problem.closed:
            yield f"But a closed tour passes through every {word}."
        else:
            room = f"only {plural(free, word)} can be" if free else "that place is given to another"
            yield f"So {'it' if is_one else 'each'} would have to be {role} of the tour, but {room}."
        return


def _separator(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    removed, word = nodes_of(problem, certificate), problem.node_word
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
        moves = problem.network.adjacency
        for colour, members in colours.items() if (~inside).sum() <= MAX_MOVES else ():
            mark_moves(figure, problem, ~inside & members[moves.tails], colour, bold=0.8)
        yield f"Each move out of a group lands on {these} can be used only once."
    if argues_as_cycle(problem):
        yield f"A round trip through {groups:,} groups needs {groups:,} such {word}s, and has only {taken:,}."
        return
    ends = [end for end in problem.numbered_ends if end is not None and end in removed]
    spent = f", as {named(problem, ends)} must be {'its ends' if ends[1:] else 'an end'}" if ends else ""
    spare = f"only {taken - len(ends):,}" if taken > len(ends) else "none"
    needed = plural(groups - 1, f"such {word}")
    yield f"A path through {groups:,} groups needs {needed} between them, and has {spare}{spent}."


def _colours(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    moves, word = problem.network.adjacency, problem.node_word
    scarce = np.isin(np.arange(problem.size), nodes_of(problem, certificate))
    if not scarce.any() or (scarce[moves.tails] == scarce[moves.heads]).any():
        yield from _separator(figure, problem, certificate)  # The check asks for no more than that.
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
    start, end = problem.numbered_ends
    ends = [
        (verb, node) for verb, node in (("starts", start), ("ends", end)) if node is not None and scarce[node]
    ]
    if argues_as_cycle(problem):
        tour, most = "A round trip", few
    elif ends:
        duties = " and ".join(f"{verb} on {named(problem, [node])}" for verb, node in ends)
        tour, most = (
            f"A tour that {duties}, {'both' if ends[1:] else 'which is'} {rare},",
            few + 1 - len(ends),
        )
    else:
        tour, most = f"Even a tour that starts and ends on {common}", few + 1
    yield f"{tour} has room for only {most:,} of the {plural(many, f'{common} {word}')}."


def _prices(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    leaving, entering, price, required, owed, most = price_account(problem, certificate)
    word, moves, everyone = problem.node_word, problem.network.adjacency, np.arange(problem.size)
    demands = np.bincount(moves.tails[required], minlength=1)
    if not problem.directed and demands.max() > 2:
        node = np.array([demands.argmax()])
        figure.flags(node, svg.AMBER, "!")
        figure.explain(svg.AMBER, f"a {word} with too many required moves")
        yield f"{_subject(problem, node)} has {demands.max()} required moves."
        yield "But a tour visits it once, so it makes two of its moves at most."
        return
    priced = np.flatnonzero(leaving | entering)
    labels = [f"{leaving[node]}/{entering[node]}" if problem.directed else leaving[node] for node in priced]
    figure.discs(priced, svg.INK, labels)
    figure.explain(svg.INK, f"prices{' for leaving/entering' * problem.directed}; any other {word} has 0")
    prices = "a price for leaving it and one for entering it" if problem.directed else "a price"
    holders = {
        label: priced[np.array(labels) == label] for label in list(dict.fromkeys(labels))[: MOST_PRICES + 1]
    }
    if 0 < len(holders) <= MOST_PRICES:
        prices += ": " + "; ".join(f"{label} for {named(problem, nodes)}" for label, nodes in holders.items())
        prices += "; 0 for the rest" * (len(priced) < problem.size)
    yield f"Give each {word} {prices}."
    rule = "A move costs the sum of the prices at its two ends."
    if argues_as_cycle(problem):
        yield f"{rule} A round trip enters and leaves each {word} once, so it costs {owed:,}."
    else:
        yield f"{rule} A tour enters and leaves all but its ends, so it costs at least {owed:,}."
    if (dear := required | (price > 0)).any():
        mark_moves(figure, problem, dear, svg.RED, bold=1)
        kinds = "the moves that " + "are required or " * bool(required.any()) + "cost more than 0"
        figure.explain(svg.RED, kinds)
        yield f"All {kinds} come to {most:,}, so no tour costs more than that."
    else:
        yield "No move costs more than 0, so no tour does."
    if most < owed:
        yield f"So a tour would cost at least {owed:,} and at most {most:,}, which cannot be."
        return
    yield "That leaves nothing to spare, so a tour has no room for an optional move that costs less than 0."
    strong = problem.directed and argues_as_cycle(problem)
    groups, _ = mark_groups(figure, problem, required | (price >= 0), everyone, strong=strong)
    yield f"Without those moves the {word}s fall into {groups:,} groups, which no tour can join."


def _subject(problem: TourProblem, nodes: Ints) -> str:
    """A name keeps its case, so it cannot open a sentence."""
    return f"{problem.node_word.capitalize()}{'s' * (len(nodes) > 1)} {named(problem, nodes)}"


ARGUMENTS: dict[str, Argument] = {
    "ends": _ends,
    "unreachable": _unreachable,
    "degree": _degree,
    "colours": _colours,
    "separator": _separator,
    "prices": _prices,
    "clues": rule_arguments.clues,
    "symmetry": rule_arguments.symmetry,
}
