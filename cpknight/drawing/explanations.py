"""A certificate told as an argument: a few plain steps, each with its marks.

An argument is a generator. It marks the figure, yields the sentence that those marks show, and goes on.
"""

from __future__ import annotations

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


def refutation_steps(certificate: Certificate) -> Sentences:
    """A refutation has nothing to draw and may take long to check, so it is only described."""
    lemmas = certificate.get("lemmas")
    if isinstance(lemmas, Sized):
        yield "Write the rules as clauses: lists of conditions, of which every solution meets at least one."
        yield f"The certificate adds {plural(len(lemmas), 'clause')}, each to follow from those before it."
        yield "They end in a contradiction. That is for a machine to check, and `cpknight verify` does."
