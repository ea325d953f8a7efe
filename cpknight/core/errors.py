"""The exceptions that cpknight raises on purpose."""

import reprlib

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


class InputError(ValueError):
    """Bad input. The message quotes the bad value, and gives file and line where there is one."""


class TooLarge(InputError):
    """Input past one of the stated limits."""


class NotApplicable(InputError):
    """Raised by a strategy that cannot handle a problem. `compare` shows the run as `skipped`."""


class InvalidSolution(ValueError):
    """A solution or a certificate that does not hold for its problem."""


class TimeLimitExceeded(TimeoutError):
    """Time ran out before a count or a listing was complete."""


class Undecided(TimeLimitExceeded):
    """CP-SAT stopped at a limit among its own parameters, which acts as a time limit does."""

    def __init__(self, message: str = "the search stopped at a limit set by its CP-SAT parameters") -> None:
        super().__init__(message)


def quote(value: object) -> str:
    """A user's value as an error message shows it: short, and on one line."""
    if isinstance(value, str):
        return f'"{_SHORT.repr(str(value))[1:-1]}"'
    return " ".join(_SHORT.repr(value).split())
