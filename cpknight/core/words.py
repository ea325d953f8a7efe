"""Small pieces of the messages that every layer writes."""

from collections import Counter
from collections.abc import Iterable, Sequence


def plural(number: float, noun: str, irregular: str | None = None) -> str:
    """
    >>> plural(1, "row"), plural(2000, "entry", "entries")
    ('1 row', '2,000 entries')
    """
    return f"{number:,} {noun if number == 1 else irregular or noun + 's'}"


def one_line(text: str) -> str:
    """Without line breaks, or codes that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


MOST_NAMED = 6


def in_words(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names that would be alike, as those of the nodes 1 and "1" are, with a number on the later ones.

    >>> distinct_names(["through 1", "through 2", "through 1"])
    ['through 1', 'through 2', 'through 1 (2)']
    """
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
