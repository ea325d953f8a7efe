"""Matrix Market files. SciPy's reader takes "7,5" for 7, and passes over a field too many."""

import re
from collections.abc import Iterator

import networkx as nx

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import Edge, build_graph, check_size
from cpknight.formats.graphs.values import Number, as_count, number, numbered_node
from cpknight.formats.source import Line, Source

# Some archives write one percent sign.
SIGNATURE = re.compile(r"^[ \t]*+%%?[ \t]*+MatrixMarket[ \t,;]++matrix\b(.*)", re.IGNORECASE | re.MULTILINE)

_DECIMAL_COMMA = re.compile(r"(\d+\s+\d+\s+)?-?\d+,\d+")
_FIELD = re.compile(r"[^\s,;]+")


def read(source: Source) -> Iterator[nx.Graph]:
    layout, values, symmetry, lines = _banner(source)
    nodes = range(1, _size(source, lines, layout, symmetry) + 1)
    entries = (_entry(source, line, layout, values, nodes) for line in paced(lines[1:]))
    if layout == "array":  # It goes column by column. Of a symmetric one, only the lower triangle is given.
        skipped = symmetry != "symmetric"  # A skew one has no diagonal.
        tops = {column: 1 if symmetry == "general" else column + skipped for column in nodes}
        places = ((row, column) for column in nodes for row in range(tops[column], nodes.stop))
        entries = ([*place, *entry] for place, entry in zip(places, entries, strict=True) if entry[0])
    arcs: list[Edge] = [(int(u), int(v), weight[0] if weight else None) for u, v, *weight in entries]
    if symmetry != "general":
        sign = 1 if symmetry == "symmetric" else -1
        arcs += [(v, u, weight and sign * weight) for u, v, weight in arcs if u != v]
    is_symmetric = set(arcs) == {(v, u, weight) for u, v, weight in arcs}
    yield build_graph(source, nodes, arcs, directed=not is_symmetric)


def _banner(source: Source) -> tuple[str, str, str, list[Line]]:
    """The three words that say what the matrix is, and the lines of numbers below them."""
    found = SIGNATURE.search(source.text)
    if found is None:
        raise source.error('the file has no "%%MatrixMarket matrix" line')
    first = source.line_at(found.start())
    match _FIELD.findall(found[1].lower()):
        case [
            "coordinate" | "array" as layout,
            "pattern" | "integer" | "real" | "double" as values,
            "general" | "symmetric" | "skew-symmetric" as symmetry,
        ] if (layout, values) != ("array", "pattern"):
            lines = [line for line in source.lines() if line.number > first and not line.text.startswith("%")]
            return layout, values, symmetry, [line for line in lines if _FIELD.search(line.text)]
    raise source.error(
        f'{quote(found[1].strip())} is no graph\'s matrix, as "coordinate real general" is', first
    )


def _size(source: Source, lines: list[Line], layout: str, symmetry: str) -> int:
    if not lines:
        raise source.error("the file ends before the size of its matrix")
    line, fields = lines[0], _FIELD.findall(lines[0].text)
    counts = [count for count in map(as_count, fields) if count is not None]
    form = "ROWS COLUMNS ENTRIES" if layout == "coordinate" else "ROWS COLUMNS"
    if not len(counts) == len(fields) == len(form.split()) or 0 in counts[:2]:
        raise source.error(f'{quote(line.text)} is not of the form "{form}"', line.number)
    size = counts[0]
    if size != counts[1]:
        raise source.error(f"the matrix is {size}x{counts[1]}, but a graph's is square", line.number)
    triangles = {"symmetric": size * (size + 1) // 2, "skew-symmetric": size * (size - 1) // 2}
    entries = counts[2] if layout == "coordinate" else triangles.get(symmetry, size * size)
    check_size(source, size, entries, line.number)
    if len(lines) - 1 != entries:
        promise = plural(entries, "entry", "entries")
        raise source.error(f"this promises {promise}, but the file has {len(lines) - 1:,}", line.number)
    return size


def _entry(source: Source, line: Line, layout: str, values: str, nodes: range) -> list[Number]:
    fields = line.text.split() if _DECIMAL_COMMA.fullmatch(line.text) else _FIELD.findall(line.text)
    ends = 2 if layout == "coordinate" else 0
    if len(fields) != (width := ends + (values != "pattern")):
        found = f"{quote(line.text)} has {plural(len(fields), 'field')}"
        raise source.error(f"{found}, but an entry here has {width}", line.number)
    numbers = [numbered_node(source, text, line.number, nodes) for text in fields[:ends]]
    return [*numbers, *(number(source, text, line.number) for text in fields[ends:])]
