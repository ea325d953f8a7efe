"""The libraries that only some kinds of file need."""

import warnings
from importlib import import_module
from typing import Any


def library(module: str, purpose: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # What it deprecates is no concern of our users.
            return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(f'{purpose} needs {package}: pip install "cpknight[files]"') from error
