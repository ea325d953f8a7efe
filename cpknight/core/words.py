"""Small pieces of the messages that every layer writes."""

from collections.abc import Sequence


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
