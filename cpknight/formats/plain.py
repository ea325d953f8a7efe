"""Python values as strict JSON, and back.

What JSON has no word for becomes an object with one key that begins with "$", such as {"$set": [1, 2]}.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from cpknight.core.errors import InputError, quote
from cpknight.formats.source import Source

_VISIBLE = re.compile(r"\S")

_ORDINARY = {int, str, bool, type(None)}
_NON_FINITE = {"inf": math.inf, "-inf": -math.inf, "nan": math.nan}
# An address, or the order in which a set is printed, differs from one process to the next.
_UNSTABLE_TEXT = re.compile(r" at 0x|\{")
_KIND_NAMES = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    type(None): "null",
}


@dataclass(frozen=True, repr=False)
class StandIn:
    """What an object of the user's own class is loaded as, since making a real one would run code."""

    text: str

    def __repr__(self) -> str:
        return self.text


class Encoder:
    """Turns values into plain data. One encoder serves a whole file, so that an object keeps its text.

    >>> Encoder().plain({(0, 3): np.int64(7), "colours": {"red"}})
    {'$pairs': [[[0, 3], 7], ['colours', {'$set': ['red']}]]}
    """

    def __init__(self) -> None:
        self._texts: dict[Hashable, str] = {}
        self._uses: Counter[str] = Counter()

    def plain(self, value: Any) -> Any:
        if type(value) in _ORDINARY:
            return value
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, int | np.integer) and not isinstance(value, np.timedelta64):
            return int(value)
        if isinstance(value, float | np.floating):
            return float(value) if math.isfinite(value) else {"$float": str(float(value))}
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, bytes):
            return {"$bytes": value.hex()}
        if isinstance(value, np.ndarray):
            return self.plain(value.tolist())
        if isinstance(value, Mapping):
            return self._mapping(value)
        if isinstance(value, Set):
            return {"$set": sorted(map(self.plain, value), key=json.dumps)}
        if isinstance(value, list | tuple):
            return list(map(list, value)) if _are_cells(value) else list(map(self.plain, value))
        return {"$object": self._text(value)}

    def _mapping(self, mapping: Mapping[Any, Any]) -> dict[str, Any]:
        if all(isinstance(key, str) for key in mapping) and not _is_tagged(mapping):
            return {self.plain(key): self.plain(value) for key, value in mapping.items()}
        return {"$pairs": [[self.plain(key), self.plain(value)] for key, value in mapping.items()]}

    def _text(self, value: object) -> str:
        """The object's repr, numbered if a different object has had the same."""
        with suppress(KeyError, TypeError):
            return self._texts[value]
        stem = text = type(value).__name__ if _UNSTABLE_TEXT.search(repr(value)) else repr(value)
        while self._uses[text]:
            self._uses[stem] += 1
            text = f"{stem} #{self._uses[stem]}"
        self._uses[text] += 1
        with suppress(TypeError):
            self._texts[value] = text
        return text


def value_from_plain(data: Any) -> Any:
    """The value that plain data stands for. Its lists stay lists.

    >>> value_from_plain({"$pairs": [[[0, 3], [1, 2]]]})
    {(0, 3): [1, 2]}
    """
    if isinstance(data, list):
        return list(map(list, data)) if _are_cells(data) else list(map(value_from_plain, data))
    if not isinstance(data, dict):
        return data
    if not _is_tagged(data):
        return {key: value_from_plain(value) for key, value in data.items()}
    match next(iter(data.items())):
        case "$pairs", list(pairs) if all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            return {label_from_plain(key): value_from_plain(value) for key, value in pairs}
        case "$set", list(members):
            return frozenset(map(label_from_plain, members))
        case "$float", str(text) if text in _NON_FINITE:
            return _NON_FINITE[text]
        case "$bytes", str(text) if len(text) % 2 == 0 and re.fullmatch("[0-9a-f]*", text):
            return bytes.fromhex(text)
        case "$object", str(text):
            return StandIn(text)
    raise InputError(f"{quote(data)} is not a saved value")


def label_from_plain(data: Any) -> Any:
    """The node, cell or key that plain data stands for, or a tuple of them. Its lists become tuples.

    >>> label_from_plain([[0, 3], {"$set": ["a"]}])
    ((0, 3), frozenset({'a'}))
    """
    if isinstance(data, list):
        return tuple(map(tuple if _are_cells(data) else label_from_plain, data))
    label = value_from_plain(data)
    if isinstance(label, dict):
        raise InputError(f"{quote(data)} is not a node or a cell")
    return label


def _is_tagged(mapping: Mapping[str, Any]) -> bool:
    return len(mapping) == 1 and str(next(iter(mapping))).startswith("$")


def _are_cells(items: Sequence[Any]) -> bool:
    """Whether the items are rows of ints, of which a million can be copied without a look at each."""
    return set(map(type, items)) <= {tuple, list} and set(map(type, chain.from_iterable(items))) <= {int}


class Fields:
    """A JSON object from a file that may be damaged. `subject` names it in errors."""

    def __init__(self, data: Any, subject: str) -> None:
        if not isinstance(data, dict):
            raise InputError(f"{subject} must be a JSON object, not {quote(data)}")
        self.data, self.subject = data, subject

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def get(self, key: str, *kinds: type) -> Any:
        """The value at `key`, which must be there, and be of one of the `kinds` if any are given."""
        if key not in self.data:
            raise InputError(f"{self.subject} has no {quote(key)}")
        value = self.data[key]
        if kinds and type(value) not in kinds:
            raise self.error(
                key, " or ".join(_KIND_NAMES[kind] for kind in kinds if kind is not int or float not in kinds)
            )
        return value

    def whole_numbers(self, key: str, length: int | None = None) -> list[int]:
        numbers: list[int] = self.get(key, list)
        if set(map(type, numbers)) != {int} or length not in (None, len(numbers)):
            raise self.error(key, f"a list of {f'{length} ' if length else ''}whole numbers")
        if max(map(abs, numbers)).bit_length() > 63:
            raise self.error(key, "within the limit of 64 bits")
        return numbers

    def choice(self, key: str, choices: Collection[str]) -> str:
        if (value := self.get(key, str)) not in choices:
            raise self.error(key, f"one of {', '.join(choices)}")
        return str(value)

    def allow_only(self, *keys: str) -> None:
        """An unknown key may be a rule, and to skip it would be to check a different problem."""
        for key in self.data:
            if key not in keys:
                raise InputError(f"{self.subject} cannot have {quote(key)}; its keys are {', '.join(keys)}")

    def error(self, key: str, wanted: str) -> InputError:
        return InputError(f"{quote(key)} in {self.subject} must be {wanted}, not {quote(self.data[key])}")


@contextmanager
def limited_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("the data is nested too deeply, or holds itself") from None


def json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each JSON value in a file, after the number of its first line. Several answers are several values.

    >>> list(json_values(Source("answers.json", '{"format": 1}\\n[2]')))
    [(1, {'format': 1}), (2, [2])]
    """
    decoder, end, line, counted = json.JSONDecoder(parse_constant=_refuse_constant), 0, 1, 0
    while found := _VISIBLE.search(source.text, end):
        line, counted = line + source.text.count("\n", counted, found.start()), found.start()
        try:
            with limited_depth():
                data, end = decoder.raw_decode(source.text, found.start())
        except json.JSONDecodeError as error:
            raise source.error(f"this is not valid JSON ({error.msg})", error.lineno) from None
        except InputError as error:
            raise source.error(str(error), line if line > 1 else None) from None
        except ValueError:
            raise source.error("a number in it has too many digits", line if line > 1 else None) from None
        yield line, data


def _refuse_constant(name: str) -> None:
    raise InputError(f"{name} is not valid JSON")
