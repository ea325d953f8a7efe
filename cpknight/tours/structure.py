"""Which of the methods for tours a model's rules allow."""

from __future__ import annotations

import random
from collections import deque
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from immutabledict import immutabledict

from cpknight.core.clock import paced
from cpknight.core.errors import InputError
from cpknight.core.garbage import collector_paused
from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps, at_once
from cpknight.core.result import Result, Status
from cpknight.cpsat.constraints import Constraint, Linear, Values
from cpknight.cpsat.reading import Reading
from cpknight.cpsat.structure import Answer, Structure
from cpknight.cpsat.windows import Windows
from cpknight.hamilton.ruled_cuts import ruled_cut_steps
from cpknight.tours import methods
from cpknight.tours.base import TourProblem
from cpknight.tours.reasons.from_rules import refute_by_the_rules
from cpknight.tours.rules import search
from cpknight.tours.rules.clauses import Translation
from cpknight.tours.rules.keywords import TURNS, turned_cells
from cpknight.tours.rules.stepped import StepRule, by_annealing

if TYPE_CHECKING:
    from cpknight.tours.builder import TourBuilder

NO_TOUR = Result(status=Status.INFEASIBLE, reason="a complete search found no tour that keeps all the rules")
# A quick tour that breaks no more rules than this is mended sooner than clauses are even stated.
FEW_BROKEN = 12
WORK_TO_READ = 1e-5  # For each constraint.
MOST_NEIGHBOURS = 12  # That a window takes in from one node.
DELAY, DELAY_PER_NODE = 0.2, 2e-4  # The work for which windows wait otherwise.


class TourStructure(Structure):
    """It sorts the rules into fixed moves, bounds on positions, and the rest."""

    def __init__(self, model: TourBuilder, reading: Reading, options: Options) -> None:
        self._model, self._reading, self._options = model, reading, options
        self._arcs = {variable.index: move for move, variable in model._arcs.items()}
        edges = {variable.index: move for move, variable in model._edges.items()}
        self._moves = self._arcs if model.problem.directed else edges
        self._positions = {variable.index: node for node, variable in model._positions.items()}
        self._visits = (
            {}
            if model.problem.visits_all
            else {variable.index: node for node, variable in enumerate(model._visits)}
        )
        self.variables = dict.fromkeys([*self._moves, *self._arcs, *self._positions, *self._visits])
        self._fixed: list[tuple[int, int]] = []  # A variable and its value.
        self._step_rules: list[StepRule] = []
        self._others: list[Constraint] = []
        for rule in paced(reading.rules):
            self._sort(rule)

    def _sort(self, rule: Constraint) -> None:
        forced = self._reading.forced_by(rule)
        self._fixed += (forced or {}).items()
        if forced is not None and forced.keys() <= self._moves.keys():
            return
        if isinstance(rule, Linear) and not rule.conditions and len(rule.domain) == 2:
            total = self._reading.without_constants(rule.sum)
            if total.variables and all(index in self._positions for index in total.variables):
                factors = {
                    self._positions[i]: factor
                    for i, factor in zip(total.variables, total.factors, strict=True)
                }
                self._step_rules.append((factors, *(end - total.offset for end in rule.domain)))  # type: ignore[arg-type]
                return
        self._others.append(rule)

    @cached_property
    def _relaxed(self) -> TourProblem:
        """The problem with those rules that can be said as required and forbidden moves, and as clues."""
        problem, nodes = self._model.problem, self._model._nodes
        moves: dict[int, dict[Any, Any]] = {0: {}, 1: {}}
        clues = {}
        for index, value in self._fixed:
            # An arc that is taken fixes its edge, but one that is not leaves the other direction.
            move = self._moves.get(index) or (self._arcs.get(index) if value else None)
            if move is not None and max(move) < problem.size:
                moves[value][move if problem.directed else frozenset(move)] = nodes[move[0]], nodes[move[1]]
            elif index in self._positions and problem.visits_all and value >= 0:
                clues[nodes[self._positions[index]]] = value + 1
        return search.without_global_rules(problem).with_rules(
            required=tuple(moves[1].values()),
            forbidden=(*problem.forbidden, *moves[0].values()),
            clues=immutabledict(sorted(clues.items(), key=lambda clue: clue[1])),
        )

    @cached_property
    def _symmetry(self) -> str | None:
        """The largest turn under which the rules tie every move to its image."""
        problem = self._model.problem
        if problem.directed or 2 * len(self._moves) < len(problem.network.adjacency.heads):
            return None
        ties = self._reading.equivalences(self._others)
        classes = {move: ties[index] for index, move in self._moves.items()}
        for symmetry in sorted(TURNS, key=TURNS.__getitem__, reverse=True):
            with suppress(InputError):
                turned = turned_cells(problem.board, symmetry).tolist()
                images = ((*sorted((turned[u], turned[v])),) for u, v in classes)
                if all(
                    classes.get(image) == tie for image, tie in zip(images, classes.values(), strict=True)
                ):
                    return symmetry
        return None

    def as_a_problem(self) -> TourProblem | None:
        is_exact = not self._others and not self._step_rules and not self._model._has_direction
        return self._relaxed if is_exact and self._model.problem.visits_all else None

    def searches(self, windows: Windows) -> dict[str, Steps[Answer]]:
        """The policy of `auto` for a tour's model."""
        problem = self._model.problem
        if not problem.visits_all:
            return {"cuts": self._by_cuts(windows)}
        if (proof := refute_by_the_rules(self._relaxed)) is not None:
            return {"inspection": at_once(proof)}
        if not self._others and not self._step_rules:
            return {"patch": self._by_any_method(windows)}
        searches = {"patch": self._by_patching(windows)}
        delay = DELAY + DELAY_PER_NODE * problem.size
        if self._relaxed.clues:
            searches["numbering"] = self._by_numbering(windows)
        if self._step_rules and not problem.directed:
            searches["annealing"] = self._mended(
                by_annealing(self._plain, self._step_rules, self._options), windows
            )
        if self._symmetry and not self._step_rules:
            symmetric = self._plain.with_rules(symmetry=self._symmetry)
            searches["quotient"] = self._mended(search.symmetric_tour(symmetric, self._options), windows)
        if self._others:
            searches["cuts"] = self._by_cuts(windows)
        return searches | {"windows": self._by_windows(windows, delay)}

    @cached_property
    def _plain(self) -> TourProblem:
        return search.without_global_rules(self._relaxed)

    @cached_property
    def _quick(self) -> Result:
        return search.quick_tour(self._plain, self._options)

    @cached_property
    def _start(self) -> tuple[dict[int, int], int]:
        """The quick tour's values, and how many rules they are seen to break."""
        known = self._best_way_round(self._order(self._quick))
        return known, self._broken(known)

    def _by_any_method(self, windows: Windows) -> Steps[Answer]:
        yield 0
        result = methods.by_the_quickest(self._plain, self._options)
        return (yield from self._mended_result(result, windows))

    def _by_patching(self, windows: Windows) -> Steps[Answer]:
        """A quick tour may keep the rules as it is, or there may be none at all."""
        if self._quick.solution is None:
            return self._quick
        known, broken = self._start
        if not broken and isinstance(values := windows.completed(known), list):
            return values
        yield 0
        raise GaveUp

    def _by_windows(self, windows: Windows, delay: float) -> Steps[Answer]:
        if self._quick.solution is None:
            return self._quick
        known, broken = self._start
        # With none seen to be broken, the fault lies in rules with helper variables, and may be any number.
        if self._step_rules or not 0 < broken <= FEW_BROKEN:
            yield delay
        return (yield from windows.mended(known))

    def _by_cuts(self, windows: Windows) -> Steps[Answer]:
        yield WORK_TO_READ * len(self._reading.rules)
        with collector_paused():
            translation = Translation(self._model, self._reading)
        if (
            translation.left_out == len(self._reading.rules)
            and self._model.problem.visits_all
            and self._has_a_quick_tour()
        ):
            raise GaveUp
        cover = yield from ruled_cut_steps(translation.graph, self._options.seed)
        if cover is None:
            return NO_TOUR
        order = translation.order(cover)
        known = (
            self._values(self._turned(order)) if translation.graph.directed else self._best_way_round(order)
        )
        return (yield from windows.mended(translation.values(cover) | known))

    def _has_a_quick_tour(self) -> bool:
        try:
            return self._quick.solution is not None
        except GaveUp:
            return False

    def _by_numbering(self, windows: Windows) -> Steps[Answer]:
        """Each tour that keeps the clues. That is complete while each is proved to break another rule."""
        tours = search.numbered_tours(self._relaxed, self._options)
        for step in tours:
            if not isinstance(step, list):
                yield step
            elif isinstance(values := windows.completed(self._values(step)), list):
                return values
            elif values is not Status.INFEASIBLE:
                raise GaveUp
            else:
                yield WORK_TO_READ * len(self._reading.constraints)
        return NO_TOUR

    def _mended(self, steps: Steps[Result], windows: Windows) -> Steps[Answer]:
        return (yield from self._mended_result((yield from steps), windows))

    def _mended_result(self, result: Result, windows: Windows) -> Steps[Answer]:
        if result.status is Status.UNKNOWN:
            raise GaveUp
        if result.solution is None:
            return result
        return (yield from windows.mended(self._best_way_round(self._order(result))))

    def _order(self, result: Result) -> list[int]:
        return list(map(self._model._number, result.solution.nodes))

    def _turned(self, order: list[int]) -> list[int]:
        """A closed tour from its start."""
        problem = self._model.problem
        if not problem.closed or problem.first is None:
            return order
        first = order.index(self._model._number(problem.first))
        return order[first:] + order[:first]

    def _best_way_round(self, order: list[int]) -> dict[int, int]:
        """The values for a tour, in whichever direction keeps its ends and breaks fewer rules."""
        problem, (start, end) = self._model.problem, self._model.problem.numbered_ends
        ways = [self._turned(order), *([] if problem.directed else [self._turned(order[::-1])])]
        is_free = problem.closed and start is None
        allowed = [
            way for way in ways if is_free or (start in (None, way[0]) and end in (None, way[-1]))
        ] or ways
        if len(allowed) == 1 or not (self._model._has_direction or self._positions):
            return self._values(allowed[0])
        return min(map(self._values, allowed), key=self._broken)

    def _values(self, order: list[int]) -> dict[int, int]:
        values = dict.fromkeys(self.variables, 0) | dict.fromkeys(self._positions, -1)
        return values | {variable.index: value for variable, value in self._model._values_on(order)}

    def _broken(self, known: dict[int, int]) -> int:
        """How many of the rules that have no helper variables."""
        return sum(
            not rule.holds(known)
            for rule in paced(self._reading.rules)
            if all(index in known for index in rule.variables)
        )

    def window(self, values: Values, focus: list[int], size: int, chance: random.Random) -> list[int]:
        model, problem = self._model, self._model.problem
        centres = [node for index in focus for node in self._nodes_of(index) if node < problem.size]
        nodes = self._nodes_near(centres or [chance.randrange(problem.size)], size, chance)
        pairs = [
            (u, v)
            for u in nodes
            for v in (*self._neighbours[u], problem.size)
            if v in nodes or v == problem.size
        ]
        pairs += [(problem.size, node) for node in nodes]
        variables = [moves[pair] for moves in (model._arcs, model._edges) for pair in pairs if pair in moves]
        variables += [] if problem.visits_all else [model._visits[node] for node in nodes]
        # A change anywhere can shift the position of every node.
        return [variable.index for variable in variables] + list(self._positions)

    @cached_property
    def _neighbours(self) -> list[list[int]]:
        return self._model.problem.network.adjacency.lists()

    def _nodes_of(self, index: int) -> tuple[int, ...]:
        return (
            self._moves.get(index)
            or self._arcs.get(index)
            or (self._positions.get(index, self._visits.get(index, 0)),)
        )

    def _nodes_near(self, centres: list[int], size: int, chance: random.Random) -> dict[int, None]:
        nodes, queue = dict.fromkeys(centres), deque(centres)
        while queue and len(nodes) < size:
            neighbours = self._neighbours[queue.popleft()]
            for node in chance.sample(neighbours, min(len(neighbours), MOST_NEIGHBOURS)):
                if node not in nodes:
                    nodes[node] = None
                    queue.append(node)
        return nodes
