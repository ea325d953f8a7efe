"""Tell the titles above an edge list without a header from its first edge."""

import re
from collections import Counter

from cpknight.formats.graphs.tables.table import TOP_ROWS, Row, usual_width
from cpknight.formats.graphs.values import is_number
from cpknight.formats.source import has_words


def first_edge(rows: list[Row]) -> int:
    """The index of the first row that is an edge, sound or damaged, and not a title or a count."""
    width = max(usual_width(rows), 2)
    uses = Counter(name for row in rows if len(row.fields) == width for name in row.fields[:2])
    top_names = {name for row in rows[:TOP_ROWS] for name in row.fields}
    counts = 0
    for i, row in enumerate(rows[:TOP_ROWS]):
        if row.lone_count is not None and counts < 2:
            counts += 1
            continue
        others = uses - Counter(row.fields[:2] if len(row.fields) == width else ())
        names = {name for name in others if not is_number(name)}
        numbered = (
            len(names) < len(others) and names <= top_names and all(others[name] == 1 for name in names)
        )
        if not _is_title(row, width, names, numbered):
            return i
    return min(len(rows), TOP_ROWS)


def _is_title(row: Row, width: int, names: set[str], numbered: bool) -> bool:
    """`names` are the nodes with names on the other rows, and `numbered` says that the graph has none."""
    words = re.findall(r"[^\s,;|]+", row.text)
    numbers = [is_number(word) for word in words]
    if any(len(parts) <= width + 1 and not names.isdisjoint(parts) for parts in (words, row.fields)):
        return False
    if numbers[:2] == [True, True] or 2 * sum(numbers) > len(words):
        return False
    is_lone_name = len(words) == 1 and not numbered
    if (is_lone_name or any(word[0].isdigit() for word in words)) and not has_words(row.text):
        return False
    has_weight = width == 3 and re.match(r"[-+.]?[\d{]", row.fields[-1]) is not None
    if len(row.fields) != width or (width == 3 and not has_weight):
        return names.isdisjoint(row.fields[:2]) or len(row.fields) > width + 1
    return row.has_title_noun or (numbered and not any(numbers))
