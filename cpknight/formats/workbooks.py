"""A sheet of an .xlsx workbook as the text of a CSV file, so that every reader of text can take it."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from typing import Any

from cpknight.core import limits
from cpknight.core.clock import paced
from cpknight.core.errors import InputError, TimeLimitExceeded, quote
from cpknight.core.words import MOST_NAMED
from cpknight.formats.extras import library

# A comment stays one, and a line pasted into a single cell is split as if it were in a text file.
_NEEDS_QUOTES = re.compile(r'(?!# )(?=.*[\s,;|"(){}\[\]])|#\S', re.DOTALL)
_CONTROL_CHARACTERS = re.compile("[\x00-\x09\x0b-\x1f]")


def sheet_text(data: bytes, name: str) -> str:
    """Of the one sheet that shows anything."""
    _check_archive(data, name)
    openpyxl = library("openpyxl", f"{name}: reading a workbook")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True)) as formulas,
        ):
            sheets = [sheet for sheet in values.worksheets if _shows_something(sheet)]
            if not sheets:
                raise InputError(f"{name}: the workbook is empty")
            if len(sheets) > 1:
                titles = " or ".join(quote(sheet.title) for sheet in sheets[:MOST_NAMED])
                raise InputError(
                    f"{name}: the table could be on the sheet {titles}; hide all the sheets but one"
                )
            rows = _rows(sheets[0], formulas[sheets[0].title], name)
    except (InputError, TimeLimitExceeded):
        raise
    except Exception as error:  # openpyxl lets errors of every kind through.
        raise InputError(f"{name}: the workbook is damaged ({quote(str(error))})") from None
    return _as_csv(rows)


def _check_archive(data: bytes, name: str) -> None:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        members = []
    if not any(member.filename == "xl/workbook.xml" for member in members):
        raise InputError(
            f"{name}: this is a zip archive or a workbook, but no sound .xlsx; unpack it, or save it as CSV"
        )
    limits.check_limit(
        sum(member.file_size for member in members), limits.MAX_FILE_BYTES, "bytes once unpacked", name
    )


def _shows_something(sheet: Any) -> bool:
    sheet.reset_dimensions()  # Some programs declare a wrong size, past which nothing would be read.
    cells = (value for row in paced(sheet.iter_rows(values_only=True)) for value in row)
    return sheet.sheet_state == "visible" and any(value is not None for value in cells)


def _rows(values: Any, formulas: Any, name: str) -> list[list[str]]:
    formulas.reset_dimensions()
    rows, width = [], 0
    for cells, written in paced(zip(values.iter_rows(), formulas.iter_rows(), strict=False)):
        for cell, formula in zip(cells, written, strict=False):
            # A formula whose value is the empty text has the type "str" or "s".
            if cell.value is None and formula.data_type == "f" and cell.data_type == "n":
                raise InputError(
                    f"{name}: the formula in {formula.coordinate} has no value yet; "
                    "open the workbook in a spreadsheet, and save it"
                )
        row = ["" if cell.value is None else _CONTROL_CHARACTERS.sub(" ", str(cell.value)) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(row))
        limits.check_limit(width * len(rows), limits.MAX_CELLS, "cells", f"{name}: the sheet")
    return rows


def _as_csv(rows: list[list[str]]) -> str:
    width = max(map(len, rows))
    if width == 1:
        return "\n".join("".join(row) for row in rows)
    return "\n".join(",".join(map(_field, row + [""] * (width - len(row)))) if row else "" for row in rows)


def _field(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.match(text) else text
