"""The software and the machine that make a run."""

import hashlib
import os
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

_PACKAGES: tuple[str, ...] = (
    "cpknight",
    "ortools",
    "networkx",
    "numpy",
    "scipy",
    "python-sat",
    "fast-tsp",
    "canonaut",
)
_PACKAGES += ("cpmpy", "pychoco", "pyscipopt", "pindakaas", "highspy", "z3-solver", "exact", "pumpkin-solver")
_PACKAGES += ("gcspy", "minizinc", "gurobipy", "cplex", "docplex")


def environment() -> dict[str, Any]:
    return {
        "versions": versions(),
        "system": platform.platform(),
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
    }


def versions() -> dict[str, str]:
    """Those that a new worker would load. A checkout changes under one version, so its source counts too."""
    found = {name: each.version for name in _PACKAGES for each in metadata.distributions(name=name)}
    return {"python": platform.python_version(), **found, "cpknight source": _source_digest()}


def _source_digest() -> str:
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def _processor() -> str:
    try:
        with open("/proc/cpuinfo", encoding="utf-8") as lines:
            return next(line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    except (OSError, StopIteration):
        return platform.processor() or platform.machine()
