"""graph6 and sparse6: one graph a line, six bits a character, nodes numbered from 0."""

import re
from collections.abc import Iterator
from itertools import islice

import networkx as nx

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import check_size
from cpknight.formats.source import Line, Source, has_words

_MARKER = re.compile(">>(?:graph|sparse)6<<")
_STRAY_CHARACTER = re.compile("[^?-~]")
_UNLIKE_A_TITLE = re.compile(r"^:|[?@\\^`{|}~]")
_PLAIN_WORD = re.compile("[A-Z][a-z]{2,}|[A-Z]{3,}")
_SIZE = re.compile("~~(.{6})|~([^~].{2})|([^~])")
_ZERO = ord("?")


def matches(source: Source) -> bool:
    """Whether the file begins with a graph in either code, and not with a title that happens to spell one."""
    texts = [line.text for line in islice(_lines(source), 5)]
    codes = [text for text in texts if _is_graph(text)]
    return bool(codes) and (codes[-1] == texts[-1] or not all(map(_PLAIN_WORD.fullmatch, codes)))


def read(source: Source) -> Iterator[nx.Graph]:
    lines = list(_lines(source))
    first = next((i for i, line in enumerate(lines) if _is_graph(line.text)), 0)
    for i, line in enumerate(lines):
        # Graphs of one size begin alike, which gives away a damaged one.
        is_title = i < first and has_words(line.text) and not _UNLIKE_A_TITLE.search(line.text)
        if not is_title or (line.text[0] == lines[first].text[0] and " " not in line.text):
            yield _graph(source, line)


def _lines(source: Source) -> Iterator[Line]:
    for number, text in source.lines():
        if (code := _MARKER.sub("", text).strip()) and not code.startswith("#"):
            yield Line(number, code)


def _split_size(code: str) -> tuple[int, str] | None:
    """The number of nodes with which a code begins, and the rest of it."""
    found = _SIZE.match(code)
    if found is None:
        return None
    size = 0
    for character in found[found.lastindex or 0]:
        size = 64 * size + ord(character) - _ZERO
    return size, code[found.end() :]


def _graph6_length(size: int) -> int:
    return (size * (size - 1) // 2 + 5) // 6


def _is_graph(text: str) -> bool:
    code = text.removeprefix(":")
    if _STRAY_CHARACTER.search(code) or (parts := _split_size(code)) is None:
        return False
    return code != text or len(parts[1]) == _graph6_length(parts[0])


def _graph(source: Source, line: Line) -> nx.Graph:
    code = line.text.removeprefix(":")
    is_sparse = code != line.text
    if stray := _STRAY_CHARACTER.search(code):
        raise source.error(f"{quote(stray[0])} cannot be part of a graph6 or sparse6 graph", line.number)
    if (parts := _split_size(code)) is None:
        raise source.error(f"{quote(line.text)} is cut short", line.number)
    size, bits = parts
    if is_sparse:
        edge_bits = max(size - 1, 1).bit_length() + 1
        # Beside its edges, the code has at most one jump to each node.
        check_size(source, size, 6 * len(bits) // edge_bits - size, line.number)
        return nx.Graph(nx.from_sparse6_bytes(line.text.encode()))
    check_size(source, size, line=line.number)
    if len(bits) != _graph6_length(size):
        needed = (
            f"a graph6 graph of {plural(size, 'node')} has {len(code) - len(bits) + _graph6_length(size):,}"
        )
        raise source.error(f"{quote(code)} has {plural(len(code), 'character')}, but {needed}", line.number)
    edges = sum(bits.count(character) * (ord(character) - _ZERO).bit_count() for character in set(bits))
    check_size(source, edges=edges, line=line.number)
    return nx.from_graph6_bytes(code.encode())
