"""A certificate by linear programming duality: prices on the nodes, at which no tour could pay its way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.drawing import svg
from cpknight.drawing.explanations import Sentences, listed, worked_sum
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.refutation.certificates import Certificate, entry, numbered_nodes
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.obstacle import Obstacle, argues_as_cycle, briefly
from cpknight.tours.circuit import Circuit
from cpknight.tours.pictures.marks import mark_groups, mark_moves, named, named_move, subject_of

# Small enough that no sum of prices overflows.
MAX_PRICE = 2**32
# More different prices than this are left to the picture.
MOST_PRICES = 4


class _Account(NamedTuple):
    leaving: Ints  # By node.
    entering: Ints
    price: Ints  # Of each arc.
    required: Bools
    owed: int  # The least that any tour must pay.
    most: int  # The most that any tour could pay.

    @property
    def affordable(self) -> Bools:
        """With nothing to spare, a tour can use no optional move of negative price."""
        return np.asarray(self.required | (self.price >= 0))


@dataclass(frozen=True, eq=False)
class Prices(Obstacle):
    """A price for leaving and one for entering each of the nodes. A move costs those of its two ends."""

    kind = "prices"
    leaving: Ints
    entering: Ints

    @classmethod
    def read(cls, problem: TourProblem, certificate: Certificate) -> Self:
        nodes, prices = numbered_nodes(problem.network, entry(certificate, "nodes")), []
        for key in ("leaving", "entering"):
            listed = entry(certificate, key)
            if len(listed) != len(nodes) or any(
                type(price) is not int or abs(price) > MAX_PRICE for price in listed
            ):
                raise InvalidSolution(f'"{key}" must hold a whole number up to {MAX_PRICE:,} for each node')
            prices.append(np.array(listed, dtype=np.int64))
        return cls(nodes, *prices)

    def evidence(self, problem: TourProblem) -> dict[str, Any]:
        return super().evidence(problem) | {
            "leaving": self.leaving.tolist(),
            "entering": self.entering.tolist(),
        }

    def _account(self, circuit: Circuit) -> _Account:
        moves, (leaving, entering) = circuit.graph, np.zeros((2, circuit.size), dtype=np.int64)
        leaving[self.nodes], entering[self.nodes] = self.leaving, self.entering
        if not circuit.directed and not np.array_equal(leaving, entering):
            raise InvalidSolution("on an undirected graph a node has one price for leaving and entering")

        # Every tour pays each node's two prices, but for the two that its ends leave unpaid.
        owed = int(leaving.sum()) + int(entering.sum())
        if not argues_as_cycle(circuit):
            owed -= _most_unpaid(circuit, leaving, entering)
        # No tour pays more than the required moves and all the others of positive price.
        price, required = leaving[moves.tails] + entering[moves.heads], _required_arcs(circuit)
        most = int(price[required | (price > 0)].sum()) // (1 if circuit.directed else 2)
        return _Account(leaving, entering, price, required, owed, most)

    def check(self, circuit: Circuit) -> None:
        account = self._account(circuit)
        if account.most > account.owed:
            raise InvalidSolution(f"a tour must pay {account.owed}, and the moves could pay {account.most}")
        if account.most == account.owed and _affordable_parts(circuit, account)[0] == 1:
            raise InvalidSolution("the moves that a tour could afford still hold the graph together")

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        node, demands = _most_in_demand(circuit)
        if demands > 2:
            return f"{briefly(problem, [node])} has {demands} required edges, and a tour uses two at most"
        account, given = self._account(circuit), _givens(circuit)
        if account.most < account.owed:
            moves = "arcs" if circuit.directed else "moves"
            return (
                f"no choice of {moves} leads into and out of each {problem.node_word} as a tour must{given}"
            )
        parts = _affordable_parts(circuit, account)[1]
        cut_off = np.flatnonzero(parts == np.bincount(parts).argmin())
        verb = "is" if len(cut_off) == 1 else "are"
        return (
            f"some moves fit into no tour{given}, and without them {briefly(problem, cut_off)} {verb} cut off"
        )

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        circuit = problem.as_circuit
        leaving, entering, price, required, owed, most = account = self._account(circuit)
        word, everyone = problem.node_word, np.arange(problem.size)
        busiest, demands = _most_in_demand(circuit)
        if demands > 2:
            node = np.array([busiest])
            figure.flags(node, svg.AMBER, "!")
            figure.explain(svg.AMBER, f"a {word} with too many required moves")
            yield f"{subject_of(problem, node)} has {demands} required moves."
            yield "But a tour visits it once, so it makes two of its moves at most."
            return
        priced = np.flatnonzero(leaving | entering)
        labels = [
            f"{leaving[node]}/{entering[node]}" if problem.directed else leaving[node] for node in priced
        ]
        figure.figures(priced, svg.INK, labels)
        figure.explain(svg.INK, f"prices{' for leaving/entering' * problem.directed}; any other {word} has 0")
        prices = "a price for leaving it and one for entering it" if problem.directed else "a price"
        holders = {
            label: priced[np.array(labels) == label]
            for label in list(dict.fromkeys(labels))[: MOST_PRICES + 1]
        }
        if 0 < len(holders) <= MOST_PRICES:
            prices += ": " + "; ".join(
                f"{label} for {named(problem, nodes)}" for label, nodes in holders.items()
            )
            prices += "; 0 for the rest" * (len(priced) < problem.size)
        yield f"Give each {word} {prices}."
        yield f"A move costs the sum of the prices at its two ends. {_what_is_owed(circuit, account, word)}"
        if (dear := required | (price > 0)).any():
            costs = _mark_costs(figure, problem, account, dear, svg.RED)
            kinds = "the moves that " + "are required or " * bool(required.any()) + "cost more than 0"
            figure.explain(svg.RED, f"{kinds}, with their costs")
            total = worked_sum(price[_each_once(problem, dear)])
            yield f"These are all {kinds}: {costs}. They come to {total}, so no tour costs more than that."
        else:
            yield "No move costs more than 0, so no tour does."
        if most < owed:
            yield f"So a tour would cost at least {owed:,} and at most {most:,}, which cannot be."
            return
        with figure.for_one_step():
            costs = _mark_costs(figure, problem, account, ~account.affordable, svg.BLUE)
            yield (
                "That leaves nothing to spare, so a tour has no room for an optional move "
                f"that costs less than 0{f': {costs}' * bool(costs)}."
            )
        strong = problem.directed and argues_as_cycle(circuit)
        groups, _ = mark_groups(figure, problem, account.affordable, everyone, strong=strong)
        yield f"Without those moves the {word}s fall into {groups:,} groups, which no tour can join."


def _what_is_owed(circuit: Circuit, account: _Account, word: str) -> str:
    paid = int(account.leaving.sum() + account.entering.sum())
    if circuit.directed:
        total = f"All the prices add up to {worked_sum(np.concatenate([account.leaving, account.entering]))}."
    else:
        total = f"The prices add up to {worked_sum(account.leaving)}, and twice that is {paid:,}."
    if argues_as_cycle(circuit):
        return f"{total} A round trip enters and leaves each {word} once, so it costs {account.owed:,}."
    return (
        f"{total} A tour enters and leaves all but its ends, whose two prices come to "
        f"{paid - account.owed:,} at most. So it costs at least {account.owed:,}."
    )


def _each_once(problem: TourProblem, arcs: Bools) -> Ints:
    moves = problem.as_circuit.graph
    return np.flatnonzero(arcs & (problem.directed | (moves.tails < moves.heads)))


def _mark_costs(figure: Figure, problem: TourProblem, account: _Account, arcs: Bools, colour: str) -> str:
    """Draw these moves with their costs, and list them."""
    moves, chosen = problem.as_circuit.graph, _each_once(problem, arcs)
    mark_moves(figure, problem, arcs, colour, bold=1 if colour == svg.RED else 0.5)
    figure.on_moves(
        moves.tails[chosen], moves.heads[chosen], account.price[chosen].tolist(), colour, problem.piece
    )

    def cost(arc: int) -> str:
        return f"{named_move(problem, moves.tails[arc], moves.heads[arc])} costs {account.price[arc]:,}"

    return listed(chosen, cost) if len(chosen) else ""


def _most_unpaid(circuit: Circuit, leaving: Ints, entering: Ints) -> int:
    start, end = circuit.ends
    firsts = np.argsort(entering)[-2:].tolist() if start is None else [start]
    lasts = np.argsort(leaving)[-2:].tolist() if end is None else [end]
    return max(
        int(entering[first]) + int(leaving[last])
        for first in firsts
        for last in lasts
        if first != last or circuit.size == 1
    )


def _required_arcs(circuit: Circuit) -> Bools:
    moves = circuit.graph
    required = np.zeros(len(moves.heads), dtype=bool)
    for u, v in circuit.required.tolist():
        for tail, head in [(u, v)] if circuit.directed else [(u, v), (v, u)]:
            if head in (heads := moves.neighbours(tail)):  # It may be forbidden too.
                required[moves.starts[tail] + heads.index(head)] = True
    return required


def _most_in_demand(circuit: Circuit) -> tuple[int, int]:
    """The node of an undirected graph with most required edges, and their number."""
    demands = np.bincount(circuit.required.ravel(), minlength=1)
    return int(demands.argmax()), 0 if circuit.directed else int(demands.max())


def _affordable_parts(circuit: Circuit, account: _Account) -> tuple[int, Ints]:
    return circuit.graph.keeping(account.affordable).components(strong=argues_as_cycle(circuit))


def _givens(circuit: Circuit) -> str:
    """What a reason must mention in order to be true."""
    is_given = [end is not None for end in circuit.ends]
    rules = ["the required edges"] * bool(len(circuit.required))
    if all(is_given) or (any(is_given) and not circuit.closed):
        rules.append(
            "the given ends" if all(is_given) else "the given start" if is_given[0] else "the given end"
        )
    return f" with {' and '.join(rules)}" if rules else ""
