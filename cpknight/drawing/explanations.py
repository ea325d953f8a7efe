"""A certificate told as an argument: a few plain steps, each with its marks.

An argument is a generator. It marks the figure, yields the sentence that those marks show, and goes on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Sized
from typing import Any, TypeAlias

from cpknight.core.words import in_words, plural
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import printable
from cpknight.graphs.adjacency import Ints
from cpknight.refutation.certificates import Certificate

Sentences: TypeAlias = Iterator[str]
Explanation: TypeAlias = Callable[[Figure, Any, Certificate], Sentences]

MOST_LISTED = 12


def listed(nodes: Sequence[int] | Ints, name: Callable[[int], str]) -> str:
    """Such as "a1, b2 and c3". Of many nodes only the first few are named."""
    shown = nodes if len(nodes) <= MOST_LISTED else nodes[:3]
    rest = [f"{len(nodes) - len(shown):,} more"] * (len(shown) < len(nodes))
    return in_words([printable(name(int(node))) for node in shown] + rest)


def worked_sum(numbers: Sequence[int] | Ints) -> str:
    """Such as "3 \N{MULTIPLICATION SIGN} 2 + (-1) = 5". Of many different numbers, only the total."""
    uses = Counter(int(number) for number in numbers if number)
    terms = [
        f"{times:,} \N{MULTIPLICATION SIGN} " * (times > 1)
        + (f"({number:,})" if number < 0 else f"{number:,}")
        for number, times in sorted(uses.items(), reverse=True)
    ]
    is_worked = uses.total() > 1 and len(uses) <= MOST_LISTED
    return f"{' + '.join(terms)} = " * is_worked + f"{sum(map(int, numbers)):,}"


def refutation_steps(certificate: Certificate) -> Sentences:
    """A refutation has nothing to draw and may take long to check, so it is only described."""
    lemmas = certificate.get("lemmas")
    if isinstance(lemmas, Sized):
        yield "Write the rules as clauses: lists of conditions, of which every solution meets at least one."
        yield f"The certificate adds {plural(len(lemmas), 'clause')}, each to follow from those before it."
        yield "They end in a contradiction. That is for a machine to check, and `cpknight verify` does."
