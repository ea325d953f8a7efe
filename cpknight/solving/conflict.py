"""The one search for the rules that clash, be they keywords or a model's named constraints."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded, quote
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.core.result import Result
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.solving.task import Task
from cpknight.solving.task_search import by_auto

T = TypeVar("T")

# For a model's named rules the search may take all the time left. For keywords, whose user did not ask for a
# conflict, it gets a second and three times what the proof took.
SECONDS, TIMES_THE_PROOF = 1.0, 3
# On a larger problem, a certificate that points at its rules is taken at its word. To see whether each of
# them is needed would take far longer than the certificate did.
MOST_NODES_TO_DOUBT = 1_000


def with_conflict(result: Result, refutation: Refuted, task: Task, options: Options) -> Result:
    """An `infeasible` result that names rules which cannot hold together, with none to spare."""
    if not (rules := task.rule_names):
        return result
    certificate = refutation.certificate
    if not task.is_customised:
        options = options.within(SECONDS + TIMES_THE_PROOF * options.clock.elapsed())

    def is_still_certified(kept: list[str]) -> bool:
        problem = task.keeping(kept).problem
        return problem is not None and problem.accepts(certificate)

    def is_still_refuted(kept: list[str]) -> bool:
        return isinstance(by_auto(task.keeping(kept), options.for_a_part()), Refuted)

    points_at_rules, is_irreducible = False, True
    with options.clock.in_force():
        if certificate is not None and task.problem is not None:
            # Checking is far quicker than searching, so the rules that the certificate can spare go first.
            rules, is_irreducible = irreducible(rules, is_still_certified)
            points_at_rules = certificate["kind"] in task.problem.puzzle.rule_certificates
        if is_doubted := not points_at_rules or task.size <= MOST_NODES_TO_DOUBT:
            rules, is_irreducible = irreducible(rules, is_still_refuted)

    if rules:
        unnamed = " beside the model's unnamed constraints" * task.has_unnamed_rules
        sentences = [_clash(rules) + unnamed, *filter(None, [refutation.reason])]
    elif task.is_customised:
        sentences = [
            f"{refutation.reason or 'a complete search found no solution'}, even without the named rules"
        ]
    else:
        sentences = [str(result.reason)]
    sentences += ["time ran out before it was known whether fewer would clash too"] * (not is_irreducible)
    sentences += ["this argument needs each of them, though another might not"] * (
        not is_doubted and len(rules) > 1
    )
    return replace(result, conflict=tuple(rules), reason="; ".join(sentences))


def _clash(rules: list[str]) -> str:
    if len(rules) == 1:
        return f"the rule {quote(rules[0])} cannot hold"
    if len(rules) > MOST_NAMED:
        return f"{len(rules):,} of the rules cannot hold together"
    return f"the rules {in_words(list(map(quote, rules)))} cannot hold together"


def irreducible(rules: Sequence[T], clash: Callable[[list[T]], bool]) -> tuple[list[T], bool]:
    """Some of these clashing rules that still clash, and whether there was time to see that each is needed.

    It tries dropping all the rules, then each half, and so on down to single ones. A few culprits among many
    rules are thus found in a few trials each.

    >>> irreducible(range(100), lambda rules: 17 in rules and 42 in rules)
    ([17, 42], True)
    """
    kept = set(range(len(rules)))
    suspects = [(range(len(rules)), False, False)] if rules else []
    try:
        while suspects:
            check_time()
            group, is_first_half, is_needed = suspects.pop()
            if not is_needed and clash([rules[index] for index in sorted(kept.difference(group))]):
                kept.difference_update(group)
                if is_first_half:  # The whole could not be dropped, so nor can the other half.
                    suspects[-1] = suspects[-1][0], False, True
            elif len(group) > 1:
                suspects += (group[: len(group) // 2], False, False), (group[len(group) // 2 :], True, False)
    except TimeLimitExceeded:
        return [rules[index] for index in sorted(kept)], False
    return [rules[index] for index in sorted(kept)], True
