"""The runs file: JSON Lines that are only ever appended to. docs/comparing.md specifies the format."""

import json
import os
from collections.abc import Hashable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import MISSING, fields
from types import NoneType
from typing import IO, Any, Self

from cpknight.comparison.fingerprints import plain_fingerprint
from cpknight.comparison.run import STATUSES, Run
from cpknight.core import limits
from cpknight.core.errors import InputError, quote
from cpknight.formats.source import FilePath, display_name

FORMAT = 1

_HEADER = {"kind": "cpknight-runs", "format": FORMAT}
_HEADER_BYTES = 4096
# A run that took longer than this is worth the wait for the disk, in case the power fails.
_WORTH_SYNCING_SECONDS = 0.25

_NUMBER = (int, float, NoneType)
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(
        ["problem", "strategy", "status", "task", "problem_fingerprint", "strategy_fingerprint"], (str,)
    ),
    **dict.fromkeys(["seed", "size", "order"], (int,)),
    **dict.fromkeys(["time_limit", "workers", "seconds", "peak_mb", "objective", "bound"], _NUMBER),
    **dict.fromkeys(["goal", "reason", "certificate", "answered_by", "environment"], (str, NoneType)),
    **dict.fromkeys(["customised", "stopped_by_the_limit"], (bool,)),
    "stats": (dict,),
    "count": (int, NoneType),
    "progress": (list,),
}
_REQUIRED = {"status"} | {
    field.name for field in fields(Run) if field.default is MISSING and field.default_factory is MISSING
}


def is_runs_file(path: FilePath) -> bool:
    if not isinstance(path, str | os.PathLike) or not os.path.isfile(path):
        return False
    with _blaming(path, "read"), open(path, "rb") as stream:
        return _header_of(stream.readline(_HEADER_BYTES)) is not None


def refuse_to_replace_runs(path: FilePath) -> None:
    if is_runs_file(path):
        raise InputError(f"{display_name(path)}: this file holds the runs of a comparison; choose another")


def read_runs(path: FilePath) -> list[Run]:
    with _blaming(path, "read"), open(path, "rb") as stream:
        return _Contents(stream, display_name(path)).runs


class RunsFile:
    """A runs file that is open for appending, made if it is not there, and locked. `runs` is what it held."""

    def __init__(self, path: FilePath) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"runs must be the path of a file, not {quote(path)}")
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            raise InputError(f"{display_name(path)}: runs can only be kept in an ordinary file")
        self._path = path

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(_locked(self._path))
            self._mend_and_read()
            with _blaming(self._path, "written"):
                self._stream = stack.enter_context(open(self._path, "ab"))
            self._opened = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with _blaming(self._path, "written"):
            self._opened.close()

    def _mend_and_read(self) -> None:
        with _blaming(self._path, "written"), open(self._path, "a+b") as stream:
            stream.seek(0)
            contents = _Contents(stream, display_name(self._path))
            if contents.is_torn:
                stream.truncate(contents.length)
            if not contents.length:
                stream.write(_line(_HEADER))
            elif not contents.ends_its_line:
                stream.write(b"\n")
        self.runs = contents.runs
        self._environments = set(contents.environments)

    def append(self, run: Run) -> None:
        lines, name = b"", None
        if run.environment is not None:
            name = plain_fingerprint(run.environment)
            if name not in self._environments:
                self._environments.add(name)
                lines += _line({"kind": "environment", "id": name, **run.environment})
        lines += _line({"kind": "run", **vars(run), "environment": name})
        with _blaming(self._path, "written"):
            self._stream.write(lines)
            self._stream.flush()
            if (run.seconds or 0) > _WORTH_SYNCING_SECONDS:
                os.fsync(self._stream.fileno())


class _Contents:
    """What a runs file holds, up to a last line that a crash may have torn."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        limits.check_limit(os.fstat(stream.fileno()).st_size, limits.MAX_FILE_BYTES, "bytes", name)
        self.environments: dict[str, Mapping[str, Any]] = {}
        self.length, self.is_torn, self.ends_its_line = 0, False, True
        self._name = name
        self._latest: dict[Hashable, Run] = {}
        self._made: set[Hashable] = set()
        if self._read_header(stream.readline(_HEADER_BYTES)):
            self._read_records(stream)
        self.runs = list(self._latest.values())

    def _read_header(self, line: bytes) -> bool:
        header = _header_of(line)
        if header is None and _line(_HEADER).startswith(line):
            self.is_torn = True
            return False
        if header is None:
            raise InputError(f"{self._name}: this is not a runs file, so it is left alone; choose a new name")
        if header.get("format") != FORMAT:
            raise InputError(
                f"{self._name}: the file has format {quote(header.get('format'))}, "
                f"but this release of cpknight reads format {FORMAT}"
            )
        self._accept(line)
        return True

    def _read_records(self, stream: IO[bytes]) -> None:
        for number, line in enumerate(stream, 2):
            record = _record_of(line) if line.strip() else {}
            # A crash leaves the start of a line, or zeros. Anything else is someone's own text.
            if record is None and line.startswith((b"{", b"\0")) and not stream.read().strip():
                self.is_torn = True
                return
            place = f"{self._name}, line {number}"
            if record is None:
                raise InputError(f"{place}: this is not a JSON object; correct or delete the line")
            self._take(record, place)
            self._accept(line)

    def _accept(self, line: bytes) -> None:
        self.length += len(line)
        self.ends_its_line = line.endswith(b"\n")

    def _take(self, record: dict[str, Any], place: str) -> None:
        """Kinds and keys that a later release has added are passed over."""
        kind = record.pop("kind", None)
        if kind == "environment":
            self.environments[str(record.pop("id", None))] = record
        elif kind == "run":
            known = _checked({key: value for key, value in record.items() if key in _TYPES}, place)
            known["environment"] = self.environments.get(known.get("environment", ""))
            # Older files have this only in the words of the reason.
            known.setdefault("stopped_by_the_limit", "time limit" in (known.get("reason") or ""))
            run = Run(**known)
            if run.took_place:
                self._latest.pop((run.key, None), None)
                self._latest[run.key, run.software] = run
                self._made.add(run.key)
            elif run.key not in self._made:  # Whatever software makes it later, that run takes its place.
                self._latest[run.key, None] = run


def _checked(record: dict[str, Any], place: str) -> dict[str, Any]:
    if missing := _REQUIRED - record.keys():
        raise InputError(f"{place}: the run has no {quote(min(missing))}")
    for key, value in record.items():
        if (
            type(value) not in _TYPES[key]
            or (key == "status" and value not in STATUSES)
            or (key == "progress" and not all(map(_is_a_moment, value)))
        ):
            raise InputError(f"{place}: {quote(value)} cannot be a run's {key}")
    return record


def _is_a_moment(item: Any) -> bool:
    return (
        type(item) is list
        and len(item) == 3
        and None not in item[:2]
        and all(type(each) in _NUMBER for each in item)
    )


def _header_of(line: bytes) -> dict[str, Any] | None:
    record = _record_of(line)
    return record if record is not None and record.get("kind") == _HEADER["kind"] else None


def _record_of(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line.decode("utf-8-sig"), parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _line(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record, allow_nan=False).encode() + b"\n"


@contextmanager
def _locked(path: FilePath) -> Iterator[None]:
    """The system holds the lock, so it ends with the process, however that ends.

    It is on a file of its own, since on Windows a lock on the runs would keep `load` from reading them.
    """
    from filelock import FileLock, Timeout

    folder, name = os.path.split(os.path.realpath(path))
    lock = FileLock(os.path.join(folder, f".{name}.lock"))
    with _blaming(path, "written"):
        os.stat(folder)  # The library would make a missing folder.
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"{display_name(path)}: another comparison is using this runs file; "
                "wait until it ends, or choose another file"
            ) from None
        except NotImplementedError:
            raise InputError(f"{display_name(path)}: its file system cannot lock a file") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows does not remove an open file, and the library removes it there.
            os.remove(lock.lock_file)
        lock.release()


@contextmanager
def _blaming(path: FilePath, action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{display_name(path)}: cannot be {action} ({error.strerror or error})") from None
