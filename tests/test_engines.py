"""The contract of an engine. Every one that a policy lists is held to it here, alone, against brute force.

- What it offers as a solution is one, unless it says that it is a relaxation.
- If it refutes a task, there is no solution.
- No solution costs less than its bound, so what it calls best is best.
- If it finishes a list, that has every solution, or every best one, once.
"""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from cpknight import Options
from cpknight.core.outcomes import Found, GaveUp, Refuted
from cpknight.meeting.puzzle import MEETINGS
from cpknight.queens.puzzle import QUEENS
from cpknight.solving import listing
from cpknight.solving.driver import drive
from cpknight.solving.engine import Engine, Fit
from cpknight.solving.policy import Favoured, InTurn, Race, Repaired, When
from cpknight.solving.task import Task
from cpknight.solving.task_search import TaskSearch
from cpknight.tours.engines.hard_graphs import ByPieces
from cpknight.tours.engines.relaxed import Relaxed
from cpknight.tours.policy import FIRST_TOUR
from cpknight.tours.puzzle import TOURS
from tests.cases import cases

PUZZLES = {"tours": TOURS, "queens": QUEENS, "meetings": MEETINGS}
CASES_OF_EACH_KIND = 12
MOST_STEPS = 25  # A heuristic would never stop on a task that has no solution.


def single_engines(plan):
    """The name of each engine in a plan, and a plan that runs it alone."""
    match plan:
        case InTurn() | Race():
            for member in plan.plans:
                yield from single_engines(member)
        case When() | Favoured():
            yield from single_engines(plan.plan)
        case Repaired():
            yield f"{type(plan.engine).__name__} repaired", plan
        case ByPieces():
            yield from ((name, ByPieces(inner)) for name, inner in single_engines(plan.plan))
        case Relaxed():
            yield (
                f"{type(plan).__name__} {' '.join(name for name, _ in single_engines(plan.plan))[:40]}",
                InTurn(Relaxed(FIRST_TOUR), plan),
            )
        case Engine():
            settings = "".join(f" {name}={value}" for name, value in vars(plan).items())
            yield type(plan).__name__ + settings, plan
        case _:
            raise AssertionError(f"{plan} is no plan")


def listed(engines_of):
    """Each engine with the first policy that lists it, and once more for each other formulation."""
    found = {}
    for kind, puzzle in PUZZLES.items():
        for strategy, policy in puzzle.policies.items():
            for name, plan in engines_of(policy):
                label = f"{kind}: {name}" + f" as {strategy}" * (policy.formulation is not None)
                found.setdefault(label, pytest.param(kind, policy, plan, id=label))
    return list(found.values())


def tasks(kind, policy):
    for number, case in enumerate(cases(kind, CASES_OF_EACH_KIND)):
        if (task := Task(case.subject)).refusal(policy) is None:
            yield case, task, Options(seed=number % 3, workers=1).running()


class WatchedSearch(TaskSearch):
    """It looks up every answer that is offered, before the model could turn a wrong one away."""

    def __init__(self, case, task, policy, options):
        super().__init__(task, policy, options)
        self.case, self.task, self.offers = case, task, 0

    def offer(self, found):
        assert self.case.key(self.task.solution(found)) in self.case.costs, self.case.subject
        self.offers += 1
        super().offer(found)

    def prefer(self, found):
        self.offer(found)
        assert self.case.costs[self.case.key(self.task.solution(found))] == pytest.approx(self.case.least)

    def start_from(self, key, *, is_best=False):
        problem = self.task.problem
        super().offer(Found(problem.puzzle.encode(problem, self.case.solution(key)), is_best=is_best))


def claims(plan, search):
    """Run a plan, check all that it claims, and say whether that was anything."""
    case, incumbent = search.case, search.incumbent
    before, verdict = (search.offers, incumbent.bound), None
    try:
        with closing(drive(plan, search)) as steps, suppress(GaveUp):
            for _ in range(MOST_STEPS):
                next(steps)
    except StopIteration as stop:
        verdict = stop.value
    assert not (isinstance(verdict, Refuted) and case.costs), case.subject
    if case.costs:
        assert incumbent.bound <= case.least + 1e-9, case.subject
    if incumbent.best is not None:
        cost = case.costs[case.key(search.task.solution(incumbent.best))]
        assert incumbent.cost == pytest.approx(cost), case.subject
    return verdict is not None or (search.offers, incumbent.bound) != before


@pytest.mark.parametrize(("kind", "policy", "plan"), listed(lambda policy: single_engines(policy.plan)))
def test_what_an_engine_claims_is_true(kind, policy, plan):
    """It runs from nothing, from a hint, from the worst solution and from the best."""
    claimed = 0
    for case, task, options in tasks(kind, policy):
        with options.clock.in_force():
            claimed += claims(plan, WatchedSearch(case, task, policy, options))
            if not case.costs or case.solution is None:
                continue
            worst = max(case.costs, key=case.costs.get)
            if options.seed == 0:
                hinted = replace(options, hint=case.solution(worst))
                claimed += claims(plan, WatchedSearch(case, task, policy, hinted))
            if task.goal is not None:
                search = WatchedSearch(case, task, policy, options)
                search.start_from(worst)
                claimed += claims(plan, search)
                search.start_from(min(case.costs, key=case.costs.get), is_best=True)
                claimed += claims(plan, search)
    assert claimed, "no task in tests/cases.py brings this engine into play"


@pytest.mark.parametrize(
    ("kind", "policy", "engine"),
    listed(lambda policy: [(type(engine).__name__, engine) for engine in policy.listers]),
)
def test_a_finished_list_has_each_best_solution_once(kind, policy, engine):
    finished_lists, alone = 0, replace(policy, listers=(engine,), lists_by_solving=False)
    for case, task, options in tasks(kind, policy):
        best = [key for key, cost in case.costs.items() if cost == pytest.approx(case.least)]
        if len(best) > 100 or (engine is not policy.listers[-1] and not fits(engine, task)):
            continue
        with suppress(GaveUp):
            solutions = [result.solution for result in listing.results(task, alone, options)]
            assert set(map(case.key, solutions)) <= set(best), case.subject
            # A tour that is written backwards, or from another start, may be the same solution.
            same = case.key if case.solution is None else task.identity
            expected = best if case.solution is None else {same(case.solution(key)) for key in best}
            assert Counter(map(same, solutions)) == Counter(expected), case.subject
            finished_lists += bool(solutions)
    assert finished_lists, "no task in tests/cases.py brings this engine into play"


def fits(engine, task):
    return not task.has_own_identity and engine.fit(task.form) is Fit.EXACT
