"""The `cpknight` command: arguments in, text out. Whatever goes wrong becomes one line and a status."""

from collections.abc import Sequence

from cpknight.cli.terminal import ExitStatus, complain, holding_remarks, tolerate_any_text
from cpknight.core.errors import InputError, InvalidSolution, TimeLimitExceeded

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit status.

    >>> main(["queens", "6", "--count", "--strategy", "backtracking"])
    4
    0
    """
    try:
        tolerate_any_text()
        with holding_remarks():
            return int(_run(argv))
    except SystemExit as stop:  # After --help or --version.
        return int(stop.code or 0)
    except (KeyboardInterrupt, Exception) as error:
        status, message = _diagnose(error)
        complain("; ".join([message, *getattr(error, "__notes__", [])]))
        return int(status)


def _run(argv: Sequence[str] | None) -> ExitStatus:
    # Imported here, so that Ctrl-C is handled while they load, and a command loads only its own.
    from cpknight.cli.parser import parse

    arguments = parse(argv)
    if arguments.command == "verify":
        from cpknight.cli.verifying import run
    elif arguments.command == "compare":
        from cpknight.cli.comparing import run
    elif arguments.command == "puzzle":
        from cpknight.cli.making import run
    else:
        from cpknight.cli.solving import run
    return run(arguments)


def _diagnose(error: BaseException) -> tuple[ExitStatus, str]:
    # A compiled library turns Ctrl-C during its import into an ImportError.
    if any(isinstance(link, KeyboardInterrupt) for link in (error, error.__cause__, error.__context__)):
        return ExitStatus.INTERRUPTED, "interrupted"
    if isinstance(error, TimeLimitExceeded):
        return ExitStatus.UNDECIDED, str(error)
    if isinstance(error, InputError | ImportError | OSError):
        return ExitStatus.BAD_INPUT, str(error)
    if isinstance(error, MemoryError):
        return ExitStatus.UNDECIDED, "the machine ran out of memory"
    if isinstance(error, InvalidSolution):
        return ExitStatus.CHECK_FAILED, f"the strategy's answer is wrong, which is a bug: {error}"
    return ExitStatus.CHECK_FAILED, f"this is a bug: {type(error).__name__}: {error}"
