"""Which of a tour's keyword rules clash."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from immutabledict import immutabledict

from cpknight.core.blame import irreducible
from cpknight.core.clock import clock_in_force
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.words import in_words
from cpknight.tours.base import TourProblem

# Naming the culprits is a courtesy, so it gets a second and a few times what the search took.
SECONDS, TIMES_THE_SEARCH = 1.0, 3
MOST_NAMED = 12


class _Rule(NamedTuple):
    keyword: str
    value: Any


def with_blame(
    result: Result, problem: TourProblem, solve: Callable[[TourProblem, Options], Result], options: Options
) -> Result:
    """If the result is `infeasible`, with a reason that names rules which alone rule out a tour."""
    rules = [
        _Rule(keyword, value)
        for keyword in ("required", "forbidden", "order")
        for value in getattr(problem, keyword)
    ]
    rules += [
        _Rule("clues", clue)
        for clue in problem.clues.items()
        if clue[1] != 1 or not problem.closed or problem.start is not None
    ]
    rules += [_Rule("symmetry", problem.symmetry)] * bool(problem.symmetry)
    names_them = (result.certificate or {}).get("kind") in ("clues", "symmetry")
    if result.status is not Status.INFEASIBLE or not rules or names_them:
        return result
    clock = clock_in_force()
    seconds = min(SECONDS + TIMES_THE_SEARCH * options.clock.elapsed(), clock.remaining())
    brief = replace(options.for_a_part(), time_limit=seconds, _started=None).running()

    def clash(kept: list[_Rule]) -> bool:
        easier = _with_only(kept, problem)
        if result.certificate is not None and easier.accepts(result.certificate):
            return True
        if (answer := solve(easier, brief)).status is Status.UNKNOWN:
            raise TimeLimitExceeded(answer.reason)
        return answer.status is Status.INFEASIBLE

    with brief.clock.in_force():
        culprits, _ = irreducible(rules, clash)
    if not culprits:
        return result
    names = _names(culprits, problem)
    shown = names if len(names) <= MOST_NAMED else [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED:,} more"]
    claim = f"no tour meets {'this rule' if len(shown) == 1 else 'these rules together'}: {in_words(shown)}"
    return replace(result, reason=claim if result.certificate is None else f"{claim}; {result.reason}")


def _with_only(rules: list[_Rule], problem: TourProblem) -> TourProblem:
    def values(keyword: str) -> tuple[Any, ...]:
        return tuple(rule.value for rule in rules if rule.keyword == keyword)

    return problem.with_rules(
        **{keyword: values(keyword) for keyword in ("required", "forbidden", "order")},
        start=problem.first if problem.closed else problem.start,
        clues=immutabledict(values("clues")),
        symmetry=problem.symmetry if values("symmetry") else None,
        weight=None,
    )


def _names(rules: list[_Rule], problem: TourProblem) -> list[str]:
    names, order = [], [problem.name(rule.value) for rule in rules if rule.keyword == "order"]
    for keyword, value in rules:
        if keyword in ("required", "forbidden"):
            names.append(f"the {keyword} move {'-'.join(map(problem.name, value))}")
        elif keyword == "clues":
            names.append(f"the clue {value[1]} on {problem.name(value[0])}")
        elif keyword == "symmetry":
            names.append(f"the {value} symmetry")
    return names + [
        f"the order {' then '.join(order[:MOST_NAMED])}{' ...' * (len(order) > MOST_NAMED)}"
    ] * bool(order)
