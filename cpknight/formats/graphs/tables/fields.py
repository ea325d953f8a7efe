"""Find a table's separator, and split a line at it by the rules of CSV."""

import csv
import re
from collections import Counter

from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.tables.headers import is_header
from cpknight.formats.graphs.tables.table import SPACE, TOP_ROWS
from cpknight.formats.graphs.values import is_number

TRAILING_COMMENT = re.compile(r"\s#(\s.*)?$")

# A line that has several is taken to use the first: "a;b;7,5" has a decimal comma.
_SEPARATORS = (";", "\t", ",", "|", SPACE)
_SAMPLE_LINES = 100
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# networkx writes a node that is a tuple, and an edge's dictionary of attributes, without quotation marks.
_BRACKETED = re.compile(r"""\([^()"]*+\)|(?<!")\{(?=['"]).*+""")
_HIDDEN_SEPARATOR = "\0"
# The brackets of a printed array, or the bars of a Markdown table.
_WRAPPED_ROW = re.compile(r"\s*+(?:\[++([^][]*+)\]*+|\(([^()]*+)\)|\|(.*)\||(?=\];?\s*$)\]())[,;]?\s*+")
_SPACES_WITH_DECIMAL_COMMAS = re.compile(r"[^\s,]+ +[^\s,]+(?: +(?:[^\s,]+|-?\d+,\d+))+")
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")


def split_line(text: str, separator: str) -> list[str]:
    """
    >>> split_line('"Paris, TX", (0, 1),7', ",")
    ['Paris, TX', '(0, 1)', '7']
    """
    text = _unwrapped(text)
    if separator == SPACE:
        text = text.replace("\t", SPACE).strip().rstrip(",; ")
    if has_brackets := "(" in text or "{" in text:
        text = _BRACKETED.sub(lambda found: found[0].replace(separator, _HIDDEN_SEPARATOR), text)
    if '"' in text:
        fields = [field.strip() for field in _csv_fields(text, separator)]
    elif separator == SPACE:
        fields = [field for field in text.split(SPACE) if field]
    else:
        fields = [" ".join(field.split()) for field in text.split(separator)]
    return [field.replace(_HIDDEN_SEPARATOR, separator) for field in fields] if has_brackets else fields


def numbers_apart(fields: list[str]) -> list[str]:
    """For a file that mixes spaces with another separator. A name may have spaces, and so may "1 200"."""
    return [part for field in fields for part in (field.split() if _is_several_numbers(field) else [field])]


def separator_of_header(lines: list[str]) -> str | None:
    """The separator that a header shows, whatever the notes and names below it contain."""
    for i, line in enumerate(lines[: min(TOP_ROWS, len(lines) - 1)]):
        below = lines[i + 1 :][-_SAMPLE_LINES:]
        for separator in _SEPARATORS:
            names = _bare(line).split(separator) if separator != SPACE else _bare(line).split()
            is_known = is_header(split_line(_bare(line), separator))
            if not is_known and not (i == 0 and _could_be_header(names, separator, below)):
                continue
            widths = {_width(other, separator) for other in below}
            if widths == {len(names)} or (is_known and separator != SPACE and min(widths) > 1):
                return separator
    return None


def usual_separator(lines: list[str]) -> str:
    """The separator of most lines, so that a comma in a title decides nothing."""
    votes = Counter(
        _first_separator(TRAILING_COMMENT.sub("", line)) or _first_separator(line)
        for line in reversed(lines[-_SAMPLE_LINES:])
    )
    return next((separator for separator, _ in votes.most_common() if separator), SPACE)


def _could_be_header(names: list[str], separator: str, below: list[str]) -> bool:
    """Names that we do not know, above lines in which the separator is more than a decimal comma."""
    if len(names) < 3 or separator == SPACE or separator != _first_separator(separator.join(names)):
        return False
    return not any(is_number(name.strip()) for name in names) and (
        separator != "," or all(map(_SEPARATING_COMMA.search, below))
    )


def _first_separator(line: str) -> str | None:
    line = re.sub(",\t+", ",", _bare(line)).strip().rstrip(",;")
    if _SPACES_WITH_DECIMAL_COMMAS.fullmatch(line) and not re.search("[;|]", line):
        return SPACE
    return next((separator for separator in _SEPARATORS if separator in line), None)


def _width(line: str, separator: str) -> int:
    return len(split_line(_bare(line), separator))


def _bare(line: str) -> str:
    """The line without the quotation marks, and without the separators that they or brackets protect."""
    line = _QUOTED.sub(lambda found: re.sub(r"\W", "_", found[0][1:-1]), _unwrapped(line))
    return _BRACKETED.sub("_", line).replace('"', "_")


def _unwrapped(text: str) -> str:
    wrapped = _WRAPPED_ROW.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def _csv_fields(text: str, separator: str) -> list[str]:
    if separator != "\t":
        text = text.replace('\t"', ' "')  # The csv module passes over spaces before a field, but not tabs.
    reader = csv.reader([text, ""], delimiter=separator, skipinitialspace=True)
    try:
        fields = next(reader)
    except csv.Error as error:
        raise InputError(f"this is not valid CSV ({error})") from None
    if reader.line_num > 1:
        raise InputError(f"the quotation mark before {quote(fields[-1])} is not closed")
    return fields


def _is_several_numbers(field: str) -> bool:
    return SPACE in field and not is_number(field) and all(map(is_number, field.split()))
