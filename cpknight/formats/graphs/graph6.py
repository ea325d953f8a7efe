"""graph6, sparse6 and digraph6: one graph a line, six bits a character, nodes numbered from 0."""

import re
from collections.abc import Iterator
from itertools import islice

import networkx as nx

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import build_graph, check_size
from cpknight.formats.source import Line, Source, has_words

_MARKER = re.compile(">>(?:graph|sparse|digraph)6<<")
_STRAY_CHARACTER = re.compile("[^?-~]")
_UNLIKE_A_TITLE = re.compile(r"^[:&]|[?@\\^`{|}~]")
_PLAIN_WORD = re.compile("[A-Z][a-z]{2,}|[A-Z]{3,}")
_SIZE = re.compile("~~(.{6})|~([^~].{2})|([^~])")
_KINDS = {":": "sparse6", "&": "digraph6"}
_ZERO = ord("?")


def code_of(source: Source) -> str | None:
    """The code of the graph with which the file begins, unless that is a title that happens to spell one."""
    texts = [line.text for line in islice(_lines(source), 5)]
    codes = [text for text in texts if _is_graph(text)]
    is_table = sum(text[-1].isdigit() for text in texts) > 1
    if codes and ((codes[-1] == texts[-1] and not is_table) or not all(map(_PLAIN_WORD.fullmatch, codes))):
        return _split_kind(codes[-1])[0]
    return None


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


def _split_kind(text: str) -> tuple[str, str]:
    """Which of the three codes a line is in, and the line without the character that says so."""
    return (_KINDS[text[0]], text[1:]) if text[0] in _KINDS else ("graph6", text)


def _length(kind: str, size: int) -> int:
    """The characters that it takes to give a bit to each pair of nodes."""
    pairs = size * size if kind == "digraph6" else size * (size - 1) // 2
    return (pairs + 5) // 6


def _is_graph(text: str) -> bool:
    kind, code = _split_kind(text)
    if _STRAY_CHARACTER.search(code) or (parts := _split_size(code)) is None:
        return False
    return kind == "sparse6" or len(parts[1]) == _length(kind, parts[0])


def _graph(source: Source, line: Line) -> nx.Graph:
    kind, code = _split_kind(line.text)
    if stray := _STRAY_CHARACTER.search(code):
        raise source.error(f"{quote(stray[0])} cannot be part of a {kind} graph", line.number)
    if (parts := _split_size(code)) is None:
        raise source.error(f"{quote(line.text)} is cut short", line.number)
    size, bits = parts
    if kind == "sparse6":
        edge_bits = max(size - 1, 1).bit_length() + 1
        # Beside its edges, the code has at most one jump to each node.
        check_size(source, size, 6 * len(bits) // edge_bits - size, line.number)
        return nx.Graph(nx.from_sparse6_bytes(line.text.encode()))
    check_size(source, size, line=line.number)
    if missing := _length(kind, size) - len(bits):
        found = f"{quote(line.text)} has {plural(len(line.text), 'character')}"
        needed = f"a {kind} graph of {plural(size, 'node')} has {len(line.text) + missing:,}"
        raise source.error(f"{found}, but {needed}", line.number)
    edges = sum(bits.count(character) * (ord(character) - _ZERO).bit_count() for character in set(bits))
    check_size(source, edges=edges, line=line.number)
    return _digraph(source, size, bits) if kind == "digraph6" else nx.from_graph6_bytes(code.encode())


def _digraph(source: Source, size: int, bits: str) -> nx.Graph:
    """The bits are the adjacency matrix, row by row. networkx has no reader for this code."""
    places = (
        6 * i + bit
        for i, character in enumerate(paced(bits))
        for bit in range(6)
        if (ord(character) - _ZERO) >> (5 - bit) & 1
    )
    arcs = ((*divmod(place, size), None) for place in places if place < size * size)
    return build_graph(source, range(size), arcs, directed=True)
