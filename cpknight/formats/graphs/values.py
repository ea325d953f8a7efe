"""The numbers and node labels in a file."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import cast

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.formats.source import Source

Number = int | float
Label = int | str

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_THOUSANDS_OR_POINT = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
# Spaces and apostrophes can only mark thousands, and so can a comma or point that the other follows.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([\s'\u2019]|,(?=[\d,]+\.)|\.(?=[\d.]+,))\d{3})+([.,]\d+)?")
_LONGEST_NUMBER = 100
_LARGEST_EXACT_FLOAT = 2**53


@lru_cache(maxsize=4096)
def as_number(text: str) -> Number | None:
    """The finite number that `text` spells beyond doubt, as an int if it is whole.

    >>> [as_number(text) for text in ("7", "7.0e+00", "2,5", "1 234", "1,234", "nan")]
    [7, 7, 2.5, 1234, None, None]
    """
    if len(text) > _LONGEST_NUMBER:
        return None
    text = text.replace("\N{MINUS SIGN}", "-")
    if (text[1:] if text[:1] in "+-" else text).isdecimal():
        return int(text)
    if grouped := _GROUPED.fullmatch(text):
        text = "".join(text.replace(grouped[1], "").split())
    if not _NUMBER.fullmatch(text) or _THOUSANDS_OR_DECIMAL.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() and abs(value) <= _LARGEST_EXACT_FLOAT else value


def is_number(text: str) -> bool:
    return as_number(text) is not None


def as_count(text: str) -> int | None:
    value = as_number(text)
    return value if isinstance(value, int) and value >= 0 else None


def number(source: Source, text: str, line: int | None, role: str = "a number") -> Number:
    value = as_number(text)
    if value is not None:
        return value
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        raise _thousands_or_decimal(source, text, line)
    raise source.error(f"{quote(text)} is not {role}", line)


def numbers(
    source: Source, texts: Sequence[str], lines: Sequence[int], separator: str, role: str = "a number"
) -> list[Number]:
    """Those of one quantity, each with its line. They settle among them what a point or a comma means."""
    values = {text: as_number(text) for text in paced(set(texts))}
    if None in values.values():
        place = next(place for place, text in enumerate(texts) if values[text] is None)
        number(source, texts[place], lines[place], role)
    dotted = {text for text in values if "." in text}
    if doubtful := set(filter(_THOUSANDS_OR_POINT.fullmatch, dotted)):
        # Where semicolons or tabs separate, a point often marks thousands.
        has_whole = any(value and text not in dotted for text, value in values.items())
        is_usual = doubtful == dotted and (separator == ";" or (separator == "\t" and has_whole))
        if is_usual or any("," in text and text not in dotted for text in values):
            place, text = next(pair for pair in enumerate(texts) if pair[1] in doubtful)
            raise _thousands_or_decimal(source, text, lines[place])
    return cast(list[Number], list(map(values.__getitem__, texts)))


def _thousands_or_decimal(source: Source, text: str, line: int | None) -> InputError:
    whole, fraction = re.split("[.,]", text)
    decimal = f"{whole}.{fraction[:-1] if fraction.endswith('0') else fraction + '0'}"
    choices = f"{whole}{fraction} or {decimal}"
    return source.error(f"{quote(text)} could mean {choices}; write it as one of those", line)


def numbered_node(source: Source, text: str, line: int, nodes: range) -> int:
    node = as_count(text)
    if node is None or node not in nodes:
        raise source.error(
            f"{quote(text)} is not a node; they run from {nodes.start} to {nodes.stop - 1}", line
        )
    return node


def labels(names: Iterable[str]) -> dict[str, Label]:
    """The node that each name stands for, in order: an int where that loses nothing.

    "2.0" is the node 2 only among whole numbers, where it is how numpy writes one.

    >>> list(labels(["1", "2.0"]).values()), list(labels(["1", "2.0", "007"]).values())
    ([1, 2], [1, '2.0', '007'])
    """
    values = {name: as_number(name) for name in paced(dict.fromkeys(names))}
    all_whole = all(
        isinstance(value, int) and not re.match(r"0\d|\+|\d+[\s'\u2019]", name)
        for name, value in values.items()
    )
    return {
        name: value if isinstance(value, int) and (all_whole or str(value) == name) else name
        for name, value in values.items()
    }
