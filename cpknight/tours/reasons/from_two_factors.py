"""Reasons for there being no tour that a search for a 2-factor brings to light.

The search yields a price for each node of the cycle form (the dual of the matching problem). These become
guesses at a certificate for the problem itself, and only one that the problem accepts is ever used.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cpknight.core.certificates import first_that_holds
from cpknight.core.clock import check_time, paced
from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.patching.cycles import VACANT
from cpknight.hamilton.patching.residual import Residual
from cpknight.hamilton.patching.two_factor import augment, short_nodes
from cpknight.tours.base import TourProblem
from cpknight.tours.cycle_form import CycleForm, required_pairs
from cpknight.tours.reasons.claims import claim, named

TRIES_PER_COLOUR = 2


def refute_without_a_two_factor(form: CycleForm, mates: Ints, options: Options) -> Result | None:
    """Given a partial 2-factor that cannot be completed: a set of nodes that ask for too many edges."""
    graph, colours, size = form.graph, form.graph.colours, len(form.graph)
    if colours is None:
        # Odd cycles can stall the search. A graph of two copies, with each edge crossing over, has none.
        crossing = np.column_stack([graph.tails, graph.heads + size])
        graph, colours = Adjacency.from_edges(2 * size, crossing), np.arange(2 * size) < size
        mates = np.concatenate([np.where(mates == VACANT, VACANT, mates + size), mates])
        augment(graph, mates, colours, options)
    residual, short = Residual(graph, mates), short_nodes(mates)
    sources = [node for side in (False, True) for node in short[colours[short] == side][:TRIES_PER_COLOUR]]
    guesses = []
    for source in sources:
        check_time()
        adding, dropping = residual.reach(source)
        guesses.append((adding.astype(np.int64) - dropping).reshape(-1, size).sum(axis=0))
    # What one colour reaches is often tiny where what the other reaches is nearly all.
    guesses.sort(key=np.count_nonzero)
    moves = "arcs" if form.problem.directed else "moves"
    reason = f"no choice of {moves} leads into and out of each {form.problem.node_word} as a tour must"
    reason += _rules(form.problem)
    return _best_certificate(form, [prices < 0 for prices in guesses], guesses, reason)


def _rules(problem: TourProblem) -> str:
    """What a reason must mention in order to be true."""
    is_given = [end is not None for end in problem.numbered_ends]
    rules = ["the required edges"] * bool(problem.required)
    if all(is_given) or (any(is_given) and not problem.closed):
        rules.append(
            "the given ends" if all(is_given) else "the given start" if is_given[0] else "the given end"
        )
    return f" with {' and '.join(rules)}" if rules else ""


def without_unusable_edges(form: CycleForm, mates: Ints) -> tuple[CycleForm, Result | None]:
    """Given a 2-factor: the form less the edges that are in no 2-factor, and a proof if it falls apart."""
    graph, (adding, dropping) = form.graph, Residual(form.graph, mates).levels()
    prices = adding - dropping
    usable = graph.keeping(prices.repeat(graph.degrees) + prices[graph.heads] >= 0)
    count, parts = usable.components(strong=True)
    if count == 1:
        return replace(form, graph=usable), None
    smallest = parts == np.bincount(parts).argmin()
    cut_off = np.flatnonzero(smallest[: form.problem.size])
    outcome = f"{named(form.problem, cut_off)} are cut off" if len(cut_off) else "the rest fall apart"
    reason = f"some moves fit into no tour{_rules(form.problem)}, and without them {outcome}"
    separators = [] if graph.colours is None else [smallest & graph.colours, smallest & ~graph.colours]
    return form, _best_certificate(form, separators, [prices], reason)


def refute_by_bottleneck(problem: TourProblem) -> Result | None:
    """The neighbours of the nodes that have only two are in demand, and may be too few to go round."""
    moves = problem.network.adjacency
    in_demand = np.zeros(problem.size, dtype=bool)
    in_demand[moves.heads[moves.arcs_from(np.flatnonzero(moves.degrees <= 2))]] = True
    return first_that_holds(problem, [_separator(problem, in_demand)]) if in_demand.any() else None


def refute_by_cut_node(problem: TourProblem) -> Result | None:
    import networkx as nx

    graph = problem.graph.to_undirected(as_view=True)
    blocks = nx.biconnected_components(graph)
    memberships = problem.network.indices([node for block in paced(blocks) for node in block])
    # Removing a node leaves a part for each block that it is in, and an open tour can join two.
    surplus = np.bincount(memberships, minlength=problem.size)
    surplus[[node for node in problem.numbered_ends if node is not None]] += not problem.closed
    if surplus.max() <= (1 if problem.closed else 2):
        return None
    return first_that_holds(problem, [_separator(problem, np.arange(problem.size) == surplus.argmax())])


def _best_certificate(
    form: CycleForm, separators: list[Bools], guesses: list[Ints], reason: str
) -> Result | None:
    """A separator if there is one, as anyone can check that by eye."""
    problem = form.problem

    def claims() -> Iterator[Result]:
        if not problem.directed:
            for removed in separators:
                check_time()
                yield _separator(problem, removed[: problem.size])
        for prices in guesses:
            for leaving, entering in _prices_for_the_problem(form, prices):
                check_time()
                priced = np.flatnonzero(leaving | entering)
                yield claim(
                    problem,
                    reason,
                    "prices",
                    priced,
                    leaving=leaving[priced].tolist(),
                    entering=entering[priced].tolist(),
                )

    return first_that_holds(problem, claims())


def _separator(problem: TourProblem, removed: Bools) -> Result:
    moves, nodes = problem.network.adjacency, np.flatnonzero(removed)
    parts = moves.keeping(~(removed[moves.tails] | removed[moves.heads])).components()[0] - len(nodes)
    subject = named(problem, nodes) if len(nodes) else "nothing"
    reason = (
        f"removing {subject} leaves {plural(parts, 'separate part')}, "
        f"more than a tour could join by passing through {'it' if len(nodes) == 1 else 'them'}"
    )
    if not problem.closed or None not in problem.numbered_ends:
        ends = zip(("start", "end"), problem.numbered_ends, strict=True)
        if duties := [
            f"{verb} at {named(problem, [end])}" for verb, end in ends if end is not None and removed[end]
        ]:
            reason += f", as it must {' and '.join(duties)}"
    return claim(problem, reason, "separator", nodes)


def _prices_for_the_problem(form: CycleForm, prices: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The prices of leaving and entering the problem's own nodes, adjusted for what the form left out."""
    problem, size = form.problem, form.problem.size
    plenty = 4 * int(abs(prices).max()) + 1
    if form.split:
        leaving, entering = prices[3 * form.split :][:size].copy(), prices[:size].copy()
        # The form has no rivals to a required arc. Here they are priced out.
        leaving[required_pairs(problem)[:, 0]] -= plenty
        yield leaving, entering
        return
    own, colours = prices[:size], problem.network.adjacency.colours
    yield own, own
    if colours is not None and not problem.closed:
        # The form allows ends of the right colours only. Raising one colour and lowering the other leaves
        # the price of each move alone, and makes the wrong ends no use.
        level = int(own[~colours].max() - own[colours].max())
        for shift in (level, plenty, -plenty):
            shifted = 2 * own + np.where(colours, shift, -shift)
            yield shifted, shifted
