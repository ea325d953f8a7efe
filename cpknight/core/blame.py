"""Narrowing down which rules are to blame when there is no solution."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded

T = TypeVar("T")


def irreducible(rules: Sequence[T], clash: Callable[[list[T]], bool]) -> tuple[list[T], bool]:
    """Some of these clashing rules that still clash, and whether there was time to see that each is needed.

    It tries dropping all the rules, then each half, and so on down to single ones. A few culprits among many
    rules are thus found in a few trials each.

    >>> irreducible(range(100), lambda rules: 17 in rules and 42 in rules)
    ([17, 42], True)
    """
    kept = set(range(len(rules)))
    suspects = [range(len(rules))] if rules else []
    try:
        while suspects:
            check_time()
            group = suspects.pop()
            if clash([rules[index] for index in sorted(kept.difference(group))]):
                kept.difference_update(group)
            elif len(group) > 1:
                suspects += group[: len(group) // 2], group[len(group) // 2 :]
    except TimeLimitExceeded:
        return [rules[index] for index in sorted(kept)], False
    return [rules[index] for index in sorted(kept)], True
