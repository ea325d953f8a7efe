"""Matrix Market files, read by SciPy after a check for what it would pass over."""

import io
import re
from collections.abc import Iterator

import networkx as nx

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import build_graph, check_size, complaint
from cpknight.formats.graphs.values import as_count, number, numbered_node
from cpknight.formats.source import Line, Source

# Some archives write one percent sign.
SIGNATURE = re.compile(r"^[ \t]*+%%?[ \t]*+MatrixMarket[ \t,;]++matrix\b(.*)", re.IGNORECASE | re.MULTILINE)

_DECIMAL_COMMA = re.compile(r"(\d+\s+\d+\s+)?-?\d+,\d+")
_FIELD = re.compile(r"[^\s,;]+")


def read(source: Source) -> Iterator[nx.Graph]:
    from scipy.io import mmread
    from scipy.sparse import coo_array

    layout, values, symmetry, lines = _banner(source)
    size = _size(source, lines, layout, symmetry)
    entries = [_entry(source, line, layout, values, range(1, size + 1)) for line in paced(lines[1:])]
    banner = f"%%MatrixMarket matrix {layout} {'pattern' if values == 'pattern' else 'real'} {symmetry}"
    text = "\n".join([banner, " ".join(_FIELD.findall(lines[0].text)), *entries, ""])
    try:
        matrix = coo_array(mmread(io.BytesIO(text.encode())))
    except (ValueError, OverflowError) as error:
        raise source.error(f"this is not valid Matrix Market: {complaint(error)}") from None
    weights = [None if values == "pattern" else int(w) if w.is_integer() else w for w in matrix.data.tolist()]
    arcs = list(zip((matrix.row + 1).tolist(), (matrix.col + 1).tolist(), weights, strict=True))
    is_symmetric = set(arcs) == {(v, u, weight) for u, v, weight in arcs}
    yield build_graph(range(1, size + 1), arcs, directed=not is_symmetric)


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


def _entry(source: Source, line: Line, layout: str, values: str, nodes: range) -> str:
    """SciPy would read "7,5" as 7, and pass over a field too many."""
    fields = line.text.split() if _DECIMAL_COMMA.fullmatch(line.text) else _FIELD.findall(line.text)
    ends = 2 if layout == "coordinate" else 0
    if len(fields) != (width := ends + (values != "pattern")):
        found = f"{quote(line.text)} has {plural(len(fields), 'field')}"
        raise source.error(f"{found}, but an entry here has {width}", line.number)
    numbers = [numbered_node(source, text, line.number, nodes) for text in fields[:ends]]
    return " ".join(map(str, [*numbers, *(number(source, text, line.number) for text in fields[ends:])]))
