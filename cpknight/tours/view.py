"""Tours in text, in pictures and in replays."""

from __future__ import annotations

from importlib.resources import files
from typing import Any

import numpy as np

from cpknight.boards import Piece
from cpknight.core.result import Result
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.cases import Case
from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure, detours
from cpknight.drawing.grid import grid_text
from cpknight.drawing.layout import Layout
from cpknight.drawing.layouts import layout_of
from cpknight.drawing.picture_view import Data, PictureView
from cpknight.drawing.wording import names, number_text
from cpknight.drawing.writer import Writer
from cpknight.refutation.certificates import Certificate
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.kinds import OBSTACLES
from cpknight.tours.pictures import cases, givens, signposts
from cpknight.tours.solution import Tour

# A tour changes colour as it goes, so that its course shows even where numbers do not fit.
COLOURS = ("#0f8b8d", svg.BLUE, "#7b3fa0", "#c2417a", "#d9730d")
SHADES = 64
_STEPS = {Piece.leaper(0, 1): "side by side with"}


def _explain(figure: Figure, problem: TourProblem, certificate: Certificate) -> Sentences:
    if forbidden := problem.forbidden:
        yield f"Leave out the {plural(len(forbidden), 'forbidden move')}."
    yield from OBSTACLES[certificate["kind"]].read(problem, certificate).steps(figure, problem)


class TourView(PictureView[TourProblem]):
    solution_type = Tour
    explanations = dict.fromkeys(OBSTACLES, _explain)
    scene_script = files(__package__) / "scene.js"

    @property
    def verdict(self) -> str:
        problem = self.problem
        ends = (("from", problem.start), ("to", problem.end))
        where = "".join(f" {word} {problem.name(node)}" for word, node in ends if node is not None)
        if not problem.visits_all:
            kind = "cycle" if problem.closed else "path"
        elif problem.board is None:
            kind = "Hamiltonian cycle" if problem.closed else "Hamiltonian path"
        else:
            kind = "closed tour" if problem.closed else "tour"
        has_rules = problem.required or problem.forbidden or problem.through or problem.has_global_rules
        return f"There is no {kind}{where}{' that keeps the rules' if has_rules else ''}"

    @property
    def task(self) -> str:
        problem, word = self.problem, self.problem.node_word
        step = (
            ("at the head of an arrow from" if problem.directed else "joined to")
            if problem.board is None
            else _STEPS.get(problem.piece, f"a {problem.piece}'s move from")
        )
        if problem.visits_all:
            task = f"Number the {word}s from 1 to {problem.size:,}"
        else:
            task = f"Number some of the {word}s from 1 up"
        back = f", and 1 is {step} the last" * problem.closed
        aim = f", for the {'most' if problem.maximises else 'least'} length" * problem.has_objective
        return f"{task}, so that each is {step} the one before{back}{aim}."

    @property
    def has_clues(self) -> bool:
        return bool(self.problem.clues)

    def first_case(self) -> Case:
        return cases.first_case(self.problem)

    @property
    def _is_in_kilometres(self) -> bool:
        return self.problem.distances is not None and self.problem.distances.is_on_the_globe

    def rounded(self, objective: float) -> float:
        if self._is_in_kilometres and objective >= 1:
            return round(objective, None if objective >= 100 else 1)
        return super().rounded(objective)

    def stops(self, result: Result) -> list[str]:
        tour = result.solution
        if self.problem.board is not None or not isinstance(tour, Tour):
            return []
        return names(None, tour.nodes + tour.nodes[: tour.closed])

    def solution_text(self, solution: Tour, writer: Writer) -> str:
        board, nodes = self.problem.board, solution.nodes
        if board is not None and writer.suits_grid(board, len(nodes)):
            return grid_text(board, nodes, range(1, len(nodes) + 1))
        return writer.listing(board, nodes + nodes[:1] if solution.closed else nodes)

    def objective_text(self, objective: float) -> str:
        name = "moves" if self.problem.weight is None else "weight" if self.problem.is_longest else "cost"
        return f"{name} {number_text(objective)}{' km' * self._is_in_kilometres}"

    def attempt_text(self, partial: Tour) -> str:
        whole = plural(self.problem.size, self.problem.node_word)
        return f"the best attempt visits {len(partial.nodes):,} of {whole}"

    @property
    def place(self) -> Any:
        return self.problem.place

    def layout(self, solution: Any = None) -> Layout:
        return layout_of(
            self.place, self.problem.weight, solution.nodes if isinstance(solution, Tour) else ()
        )

    def mark_givens(self, figure: Figure) -> None:
        givens.mark_rules(figure, self.problem)
        givens.mark_clues(figure, self.problem)

    def mark_problem(self, figure: Figure) -> None:
        if self.problem.clues:
            givens.mark_rules(figure, self.problem)
            givens.mark_clue_sheet(figure, self.problem)
        else:
            super().mark_problem(figure)

    def mark_solution(self, figure: Figure, solution: Tour) -> None:
        self._mark_tour(figure, solution, "ends")

    def mark_attempt(self, figure: Figure, partial: Tour) -> None:
        self._mark_tour(figure, partial, "stops")
        if len(missed := np.setdiff1d(np.arange(self.problem.size), figure.layout.indices(partial.nodes))):
            figure.crosses(missed, svg.MUTED)
            figure.explain(svg.MUTED, f"{self.problem.node_word}s not visited: {len(missed):,}")

    def mark_unsolved(self, figure: Figure) -> None:
        self._mark_ends(figure, self.problem.start, self.problem.end, "ends")

    def _mark_tour(self, figure: Figure, tour: Tour, ending: str) -> None:
        if not tour.nodes:
            return
        order = figure.layout.indices(tour.nodes)
        following = np.roll(order, -1)[: len(order) if tour.closed else -1]
        stretches = np.array_split(np.arange(len(order)), min(len(order), SHADES))
        colours = _shades(len(stretches))
        for steps, colour in zip(stretches, colours, strict=True):
            moves = steps[steps < len(following)]
            figure.lines(order[moves], following[moves], colour, self.problem.piece)
        if figure.layout.is_legible:
            for steps, colour in zip(stretches, colours, strict=True):
                figure.discs(order[steps], colour, (steps + 1).tolist())
            signposts.mark(figure, order, following, self.problem.piece)
            if self.problem.board is None:
                figure.explain(svg.BLUE, "steps are numbered in discs, beside the labels of the nodes")
        last = None if tour.closed or len(order) == 1 else tour.nodes[-1]
        self._mark_ends(figure, tour.nodes[0], last, ending)

    def _mark_ends(self, figure: Figure, start: Any, end: Any, ending: str) -> None:
        board = self.problem.board
        # A tile's bare number would be taken for that of a step.
        kind = "tile " if board is not None and not board.has_frame else ""
        for node, colour, role in ((start, svg.GREEN, "starts"), (end, svg.RED, ending)):
            if node is not None:
                figure.rings(figure.layout.indices([node]), colour)
                figure.explain(colour, f"{role} at {kind}{names(board, [node])[0]}")

    def replay_of(self, layout: Layout, result: Result, search: list[int]) -> Data:
        shown = result.solution or result.partial
        order = layout.indices(shown.nodes).tolist() if isinstance(shown, Tour) else []
        events = search or order
        trail, _ = _walk(events)
        is_whole = not (search and result.stats.get("search_capped"))
        closes = bool(
            is_whole and order and result.solution is not None and shown.closed and len(trail) == len(order)
        )
        is_stuck = is_whole and result.solution is None and self._is_dead_end(trail)
        return {
            "events": events,
            "order": order if search else None,
            "steps": len(events) + closes,
            "closing": [trail[-1], trail[0]] if closes else None,
            "stuck": is_stuck,
            "restarts": bool(result.stats.get("restarts")),
            "legend": {"a cross: a move taken back from there": svg.RED}
            if min(events, default=0) < 0
            else {},
        }

    def _is_dead_end(self, trail: list[int]) -> bool:
        if not trail or self.problem.distances is not None:  # Their moves may be too many to list.
            return False
        return set(self.problem.network.adjacency.neighbours(trail[-1])) <= set(trail)

    def scene_data(self, layout: Layout, runs: list[Data]) -> Data:
        moves = {move for run in runs for move in _walk(run["events"])[1]}
        moves |= {tuple(run["closing"]) for run in runs if run["closing"]}
        return {"shades": _shades(SHADES), "detours": detours(layout, sorted(moves), self.problem.piece)}


def _shades(count: int) -> list[str]:
    return [svg.blend(COLOURS, share) for share in np.linspace(0, 1, count)]


def _walk(events: list[int]) -> tuple[list[int], set[tuple[int, int]]]:
    """The trail that these events leave, and every move made on the way."""
    trail: list[int] = []
    moves = set()
    for event in events:
        if event < 0:
            del trail[-1:]
            continue
        if trail:
            moves.add((trail[-1], event))
        trail.append(event)
    return trail, moves
