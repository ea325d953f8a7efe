"""Short digests that stay the same from one process to the next, until a problem or a strategy changes."""

import copyreg
import dis
import hashlib
import inspect
import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import metadata
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import cloudpickle

from cpknight.core.errors import InputError
from cpknight.core.problem import Problem
from cpknight.formats.plain import Encoder
from cpknight.saved.problems import RULES, is_users_own, problem_to_plain
from cpknight.strategies import Strategy

_ATOMS = (type(None), bool, int, float, complex, str)
# What Python keeps on a class for its own use, some of it only once the class has been pickled.
_BOOKKEEPING = {"__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "__doc__", "_abc_impl"}
# From Python 3.14, annotations are a function that holds the class's whole namespace, with its line number.
_BOOKKEEPING |= {"__annotate_func__", "__annotations_cache__"}


def problem_fingerprint(problem: Any) -> str:
    if not isinstance(problem, Problem):  # A model, which has a problem if it is a builder.
        own = getattr(problem, "problem", None)
        return plain_fingerprint([own and problem_fingerprint(own), problem.freeze().content()])
    if not is_users_own(problem):
        with suppress(InputError):  # A subclass with arguments of its own has no saved form.
            plain = problem_to_plain(problem)
            plain.get("graph", {}).pop("pos", None)  # Where its nodes are drawn is no part of a problem.
            # Nor is a rule that it does not use, so that a new kind of rule changes no fingerprint.
            return plain_fingerprint(
                {key: value for key, value in plain.items() if value or key not in RULES}
            )
    return _fingerprint(problem)


def strategy_fingerprint(strategy: Any) -> str:
    if isinstance(strategy, Strategy) and isinstance(strategy.choice, str):
        return plain_fingerprint(Encoder().plain([strategy.name, strategy.params or {}]))
    return _fingerprint(strategy)


def plain_fingerprint(data: Any) -> str:
    return _hash(json.dumps(data, sort_keys=True).encode())


def _fingerprint(value: Any) -> str:
    try:
        return _Digester().digest(value)
    except RecursionError:
        # A pickle may differ for equal values, which costs a repeated run but never gives a wrong one.
        return _hash(cloudpickle.dumps(value))


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


class _Digester:
    """Digests a value with the user's code that it can reach. Installed libraries count by name and version.

    A pickle will not do: it holds file names, line numbers and sets in an order that varies, and it
    refers to an importable function by name, whatever has happened to its code.
    """

    def __init__(self) -> None:
        self._seen: dict[int, tuple[Any, str]] = {}  # Holding each value keeps its id from being reused.

    def digest(self, value: Any) -> str:
        if type(value) in _ATOMS:
            return repr(value)
        if isinstance(value, bytes | bytearray):
            return _hash(bytes(value))
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "a cycle"
            parts = [type(value).__name__, *map(self.digest, self._parts(value))]
            self._seen[id(value)] = value, _hash("\0".join(parts).encode())
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return value
        if type(value) in (set, frozenset):
            return sorted(map(self.digest, value))
        if type(value) in (dict, MappingProxyType):
            return value.items()
        if isinstance(value, CodeType):
            return _code_parts(value)
        if isinstance(value, ModuleType):
            return [value.__name__, _release(value.__name__)]
        if isinstance(value, FunctionType):
            return _function_parts(value)
        if isinstance(value, type):
            return _class_parts(value)
        return _object_parts(value)


def _code_parts(code: CodeType) -> Any:
    if "__firstlineno__" not in code.co_names:
        return code.co_code, code.co_consts, code.co_names, code.co_exceptiontable
    # From Python 3.13, the body of a class has its line number among its constants.
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    return [
        (step.opname, step.argval) for step, after in pairwise(steps) if after.argval != "__firstlineno__"
    ]


def _function_parts(function: FunctionType) -> list[Any]:
    captured = []
    for cell in function.__closure__ or ():
        try:
            captured.append(cell.cell_contents)
        except ValueError:  # Not assigned yet.
            captured.append(None)
    if _is_installed(function.__globals__.get("__name__")):
        return [function.__module__, _release(function.__module__), function.__qualname__, captured]
    names = sorted(set(_names_in(function.__code__)))
    used = _named_values(function.__globals__, names)
    # Of a module of the user's own, only what the function may ask for counts.
    modules = [value for value in [*used.values(), *captured] if isinstance(value, ModuleType)]
    attributes = []
    for module in modules:
        if not _is_installed(module.__name__):
            attributes.append(_named_values(vars(module), names))
            modules += [v for v in attributes[-1].values() if isinstance(v, ModuleType) and v not in modules]
    defaults = function.__defaults__, function.__kwdefaults__
    imported = [
        _imported(name, function.__globals__.get("__package__")) for name in _imports_in(function.__code__)
    ]
    return [function.__code__, defaults, captured, used, attributes, imported]


def _imports_in(code: CodeType) -> Iterator[str]:
    """The modules that it imports when it runs, with the names that it takes from them, which may be too."""
    steps, module = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"], ""
    for place, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            yield (module := "." * steps[place - 2].argval + step.argval)
        elif step.opname == "IMPORT_FROM":
            yield f"{module.removesuffix('.')}.{step.argval}"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imports_in(constant)


def _imported(name: str, package: str | None) -> Any:
    """A library's release, or the text of a module of the user's own."""
    with suppress(ImportError, ValueError, OSError):
        if not (release := _release(name)) and (spec := find_spec(name, package)) and spec.origin:
            return Path(spec.origin).read_bytes() if not _is_in_a_library(spec.origin) else None
        return release
    return None


@cache
def _release(module: str | None) -> list[str]:
    """The versions of the distributions that provide it. The runs file itself has those of the solvers."""
    package = (module or "").partition(".")[0]
    if not package or package in ("cpknight", "__main__", *sys.stdlib_module_names):
        return []
    return sorted(map(metadata.version, _distributions().get(package, ())))


_distributions = cache(metadata.packages_distributions)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named_values(namespace: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: namespace[name] for name in names if name in namespace}


def _class_parts(kind: type) -> list[Any]:
    if _is_installed(kind.__module__):
        return [kind.__module__, _release(kind.__module__), kind.__qualname__]
    return [kind.__name__, kind.__bases__, _named_values(vars(kind), sorted(set(vars(kind)) - _BOOKKEEPING))]


def _object_parts(value: Any) -> list[Any]:
    for wrapper, attribute in ((property, "fget"), (cached_property, "func")):
        if isinstance(value, wrapper):
            return [getattr(value, attribute)]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if inspect.isroutine(value) and hasattr(value, "__wrapped__"):  # Cached functions, static methods.
        return [value.__wrapped__]
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # A lock or an open file says nothing about a search.
        return [type(value)]
    if isinstance(recipe, str):
        return [recipe]
    return [_without_caches(part, type(value)) for part in recipe]


def _without_caches(part: Any, kind: type) -> Any:
    """A part of a pickling recipe, less what merely looking at the object adds to it."""
    if isinstance(part, Iterator):
        return list(part)
    if type(part) is not dict:
        return part
    return {
        name: value
        for name, value in part.items()
        if not isinstance(getattr(kind, str(name), None), cached_property)
    }


@cache
def _is_installed(module: str | None) -> bool:
    package = (module or "__main__").partition(".")[0]
    if package == "cpknight" or package in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(package if module is None else module), "__file__", None)
    if package == "__main__" or file is None:
        return False
    return _is_in_a_library(file)


def _is_in_a_library(file: object) -> bool:
    libraries = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return str(file).startswith(tuple(folder + os.sep for folder in libraries))
