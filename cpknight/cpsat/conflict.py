"""Which of a model's named rules cannot hold together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cpknight.core.blame import irreducible
from cpknight.core.errors import TimeLimitExceeded, quote
from cpknight.core.options import Options
from cpknight.core.result import Result, Status
from cpknight.core.words import MOST_NAMED, in_words
from cpknight.cpsat import auto

if TYPE_CHECKING:
    from cpknight.cpsat.model import Model


def with_conflict(result: Result, model: Model, options: Options) -> Result:
    """If the result is `infeasible`, with the names of rules that clash, none of which can be dropped."""
    rules = model._named_rules()
    if result.status is not Status.INFEASIBLE or not rules:
        return result

    def clash(names: Sequence[str]) -> bool:
        easier = model._copy()
        easier.cp.clear_objective()  # type: ignore[no-untyped-call]
        constraints = easier.cp.proto.constraints
        for name in rules.keys() - set(names):
            for index in rules[name]:
                # Other constraints refer to an interval, as they would to a variable.
                if not constraints[index].has_interval():
                    constraints[index].parse_text_format("")
        answer = auto.search(easier, options.for_a_part())
        if answer.status is Status.UNKNOWN:
            raise TimeLimitExceeded(answer.reason)
        return answer.status is Status.INFEASIBLE

    with options.clock.in_force():
        conflict, is_irreducible = irreducible(list(rules), clash)
    if not conflict:
        reason = f"{result.reason}, even without the named rules".replace(
            " all the model's rules", " the model's constraints"
        )
    else:
        names = in_words(list(map(quote, conflict))) if len(conflict) <= MOST_NAMED else None
        subject = (
            f"{len(conflict):,} of the rules"
            if names is None
            else f"the rule{'s' * (len(conflict) > 1)} {names}"
        )
        reason = f"{subject} cannot hold{' together' * (len(conflict) > 1)}"
        reason += "" if is_irreducible else "; time ran out before it was known whether fewer would clash too"
    return replace(result, conflict=tuple(conflict), reason=reason, seconds=options.clock.elapsed())
