"""The summary as text, Markdown and HTML, and the runs as CSV. Whatever a user wrote stays mere text."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cpknight.comparison.summary import HEADINGS, Row
from cpknight.core.words import one_line

Blocks = Sequence[Sequence[Row]]

_ALIGNMENTS = Row("left", "left", "right", "right", "right", "left")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~$#!]")
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@]")


def as_text(blocks: Blocks, notes: Sequence[str]) -> str:
    from rich.cells import cell_len

    blocks = [[Row(*map(one_line, row)) for row in _named_once(block)] for block in [[HEADINGS], *blocks]]
    columns = zip(*(row for block in blocks for row in block), strict=True)
    widths = [max(map(cell_len, column)) for column in columns]

    def line(row: Row) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, _ALIGNMENTS, strict=True)
        return "  ".join(cell + gap if side == "left" else gap + cell for cell, gap, side in cells).rstrip()

    heading, *bodies = ("\n".join(map(line, block)) for block in blocks)
    rule = "  ".join("-" * width for width in widths)
    table = "\n".join([heading, rule, "\n\n".join(bodies)]).rstrip()
    return "\n\n".join([table, "\n".join(map(one_line, notes))]).rstrip()


def as_markdown(blocks: Blocks, notes: Sequence[str]) -> str:
    rule = [":--" if side == "left" else "--:" for side in _ALIGNMENTS]
    rows = [HEADINGS, rule, *(map(_markdown_text, row) for block in blocks for row in block)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([table, *map(_markdown_text, notes)]) + "\n"


def as_html(blocks: Blocks, notes: Sequence[str]) -> str:
    def line(row: Row, tag: str) -> str:
        cells = zip(map(_html_text, row), _ALIGNMENTS, strict=True)
        return f"<tr>{''.join(f'<{tag} align={side!r}>{cell}</{tag}>' for cell, side in cells)}</tr>"

    parts = [f"<thead>{line(HEADINGS, 'th')}</thead>"]
    parts += [f"<tbody>{''.join(line(row, 'td') for row in _named_once(block))}</tbody>" for block in blocks]
    paragraphs = "".join(f"<p>{_html_text(note)}</p>" for note in notes)
    # The classes keep a notebook from reading dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{"".join(parts)}</table>{paragraphs}</div>'


def as_csv(columns: Sequence[str], records: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_csv_cell(record[column]) for column in columns] for record in records)
    return text.getvalue()


def _named_once(block: Sequence[Row]) -> list[Row]:
    return [block[0], *(row._replace(problem="") for row in block[1:])]


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text).replace("&", "&amp;").replace("<", "&lt;"))


def _html_text(text: str) -> str:
    return html.escape(one_line(text))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, Mapping):
        return json.dumps(value)
    # A spreadsheet would run it as a formula.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
