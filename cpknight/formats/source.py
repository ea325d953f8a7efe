"""From a path to its text, however the file was packed, encoded or typed."""

import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO, NamedTuple

from cpknight.core import limits
from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.formats.choices import Choices
from cpknight.formats.workbooks import sheet_text

FilePath = str | os.PathLike[str]

_CHUNK_BYTES = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = b"PK\x03\x04"
_OLD_WORKBOOK_MAGIC = b"\xd0\xcf\x11\xe0"
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
)
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19\x1b-\x1f]")
_CODE_FENCE = re.compile(r"\A\s*```\w*[ \t]*$|^```\s*\Z", re.MULTILINE)
_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_ODD_SEPARATING_SPACE = re.compile(rf"(?!(?<=\d).\d{{3}}(?!\d)){_ODD_SPACE.pattern}")
_WORD = re.compile(r"(?!(.)\1\1)[^\W\d_]{3}|[\u3040-\ud7af]")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Source:
    """The text of a file, with the name by which errors point at it."""

    name: str
    text: str
    choices: Choices = field(default_factory=Choices)
    data: bytes = field(default=b"", repr=False)  # Before it became text.

    @classmethod
    def read(cls, path: FilePath, choices: Choices | None = None) -> "Source":
        """Read a file, less what copying and pasting adds to it. Line numbers are kept."""
        name = display_name(path)
        data = _unpacked_bytes(path, name)
        text = sheet_text(data, name) if data.startswith(_ZIP_MAGIC) else _text(data, name)
        if not text.isascii():
            text = unicodedata.normalize("NFC", _with_plain_spaces(_INVISIBLE.sub("", text)))
        return cls(name, _CODE_FENCE.sub("", text) if "```" in text else text, choices or Choices(), data)

    @property
    def suffix(self) -> str:
        """The suffix that names the format: ".col" for "GRAPH.COL.gz"."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def lines(self) -> Iterator[Line]:
        """The lines that are not blank, without the space around them."""
        for number, text in enumerate(paced(io.StringIO(self.text)), 1):
            if stripped := text.strip():
                yield Line(number, stripped)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(
            f"{self.name}: {message}" if line is None else f"{self.name}, line {line}: {message}"
        )

    @contextmanager
    def blame(self, line: int | None = None) -> Iterator[None]:
        """Add the file and line to an error from code that knows of neither."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error), line) from None


def _with_plain_spaces(text: str) -> str:
    """Pasted text has odd spaces between its fields. Beside plain ones, those in "1 200" mark thousands."""
    lines = text.split("\n")
    return "\n".join((_ODD_SEPARATING_SPACE if " " in line else _ODD_SPACE).sub(" ", line) for line in lines)


def has_words(text: str) -> bool:
    """Whether `text` has a real word in it, as a title does and a mistyped line of data does not.

    >>> has_words("5 cities"), has_words("0 1 x 1"), has_words("..xxx..")
    (True, False, False)
    """
    return _WORD.search(text) is not None


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for "-", unpacked, decoded and with "\\n" line ends."""
    name = display_name(path)
    if (data := _unpacked_bytes(path, name)).startswith(_ZIP_MAGIC):
        raise InputError(f"{name}: this is a zip archive or a workbook, not a text file")
    return _text(data, name)


def _unpacked_bytes(path: FilePath, name: str) -> bytes:
    data = _read_bytes(path, name)
    return _unpack(data, name) if data.startswith(_GZIP_MAGIC) else data


def _text(data: bytes, name: str) -> str:
    # Old Windows tools end a file with Ctrl-Z.
    text = _decode(data.removesuffix(b"\x1a"), name).lstrip("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _refuse_binary(text, name)
    if not text or text.isspace():
        raise InputError(f"{name}: the file is empty")
    return text


def display_name(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path must be a string or a Path, not {quote(path)}")
    if path == "-":
        return "standard input"
    name = os.fsdecode(path)
    return name if name.strip() and name.isprintable() else quote(name)


def _read_bytes(path: FilePath, name: str) -> bytes:
    try:
        if path == "-":
            return _read_stream(_standard_input(), name)
        with open(path, "rb") as stream:
            limits.check_limit(os.fstat(stream.fileno()).st_size, limits.MAX_FILE_BYTES, "bytes", name)
            return _read_stream(stream, name)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        if isinstance(error, FileNotFoundError):
            raise InputError(f"{name}: no such file") from None
        if os.path.isdir(path):
            raise InputError(f"{name}: this is a directory, not a file") from None
        raise InputError(f"{name}: cannot be read ({getattr(error, 'strerror', None) or error})") from None


def _standard_input() -> IO[bytes]:
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer
    # Notebooks and test runners put a text stream, or nothing, in its place.
    return io.BytesIO(sys.stdin.read().encode() if sys.stdin else b"")


def _read_stream(stream: IO[bytes], name: str) -> bytes:
    """Read in chunks, as a pipe or a device has no size to check and may never end."""
    data = bytearray()
    while chunk := stream.read(_CHUNK_BYTES):
        if not data and chunk.startswith(_OLD_WORKBOOK_MAGIC):
            raise InputError(f"{name}: this is an old or encrypted Office file; save it as .xlsx or CSV")
        if len(data) == _CHUNK_BYTES and not data.startswith((_GZIP_MAGIC, _ZIP_MAGIC)):
            _decode(bytes(data[:4096]), name)  # A device that never ends is refused at once.
        data += chunk
        if len(data) > limits.MAX_FILE_BYTES:
            raise InputError(f"{name} goes on past the limit of {limits.MAX_FILE_BYTES:,} bytes")
        if len(chunk) < _CHUNK_BYTES and stream.isatty():
            break  # A terminal would wait for a second Ctrl-D.
    return bytes(data)


def _unpack(data: bytes, name: str) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            # Seeking unpacks and discards, so the size is known before any memory is spent on it.
            if stream.seek(limits.MAX_FILE_BYTES + 1) > limits.MAX_FILE_BYTES:
                raise InputError(f"{name} unpacks to more than the limit of {limits.MAX_FILE_BYTES:,} bytes")
            stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name}: the gzip data is damaged or cut short") from None


def _decode(data: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{name}: this is not text; only text files, plain or gzipped, and .xlsx are read")
    return data.decode(encoding, errors="replace")


def _refuse_binary(text: str, name: str) -> None:
    if found := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{name}, line {line}: {quote(found[0])} is not text; only text files, plain or gzipped, are read"
        )
