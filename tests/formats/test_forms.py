"""A file gives the same answer however it was saved or typed."""

import gzip
import io
import re

import pytest

from cpknight import InputError, read_graph
from cpknight.core import limits
from tests.formats.samples import FILES, ROWS

FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: (text + "\n" * 20).encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzipped UTF-16": lambda text: gzip.compress(text.encode("utf-16")),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "LF and CRLF": lambda text: text.replace("\n", "\r\n", 1),
    "no final newline": str.rstrip,
    "Ctrl-Z": lambda text: text + "\x1a",
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: re.sub("(?m)^", "  ", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "wide spaces": lambda text: text.replace(" ", "   "),
    "code fence": lambda text: f"```text\n{text}```\n",
}
TITLES = [
    "The roads of my town",
    "Exercise 3: a small house",
    "Input:",
    "Stra\xdfen",
    "Test data (5 cities), 2024",
    "# note",
]
SEPARATED = [name for name in FILES if name not in ("gml", "graphml")]


def assert_reads_the_same(name, change, write):
    read, text = FILES[name]
    assert read(write(change(text), "changed")) == read(write(text))


@pytest.mark.parametrize("name", FILES)
def test_ways_of_saving(name, write):
    for change in FORMS.values():
        assert_reads_the_same(name, change, write)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("title", TITLES)
def test_a_title_line(name, title, write):
    assert_reads_the_same(name, lambda text: f"{title}\n{text}".encode("cp1252"), write)


@pytest.mark.parametrize("name", SEPARATED)
@pytest.mark.parametrize("separator", [",", ", ", ";", "\t"])
def test_other_separators(name, separator, write):
    assert_reads_the_same(name, lambda text: re.sub("(?<!:) (?!:)", separator, text), write)


@pytest.mark.parametrize(
    "name", ["counted matrix", "dimacs", "hcp edges", "hcp lists", "tsp points", "atsp", "gml", "meetings"]
)
def test_all_on_one_line(name, write):
    assert_reads_the_same(name, lambda text: " ".join(text.split()), write)


@pytest.mark.parametrize("name", ["edge table", "dimacs", "hcp edges", "tsp points", "atsp", "meetings"])
def test_the_other_letter_case(name, write):
    assert_reads_the_same(name, str.swapcase, write)


@pytest.mark.parametrize("stream", [io.StringIO(ROWS), io.TextIOWrapper(io.BytesIO(ROWS.encode("utf-16")))])
def test_a_dash_is_standard_input(stream, monkeypatch):
    monkeypatch.setattr("sys.stdin", stream)
    assert read_graph("-").number_of_edges() == 6


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "the file is empty"),
        (b"PK\x03\x04...", "a zip archive or a workbook"),
        (b"1 2\n\x01\x02", "is not text"),
        (gzip.compress(ROWS.encode())[:-9], "gzip data is damaged"),
        (b"1 2\n" * 300, "1,200 bytes, and the limit is 1,000"),
        (gzip.compress(b"1 2\n" * 300), "unpacks to more than the limit of 1,000"),
    ],
    ids=["empty", "zip", "binary", "cut short", "large", "large when unpacked"],
)
def test_a_file_that_is_not_read(content, message, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_graph(write(content))


def test_a_path_that_is_no_file(tmp_path):
    for path, message in [(tmp_path / "gone", "gone: no such file"), (tmp_path, "a directory"), (3, "not 3")]:
        with pytest.raises(InputError, match=message):
            read_graph(path)
