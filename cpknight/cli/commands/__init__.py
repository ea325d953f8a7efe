"""The commands that pose a problem. Each has its flags, and turns their values into problems."""

import os
from argparse import Namespace

from cpknight.cli.commands import hamilton, meet, queens, tour
from cpknight.cli.commands.common import Case

COMMANDS = {
    "tour": tour.COMMAND,
    "hamilton": hamilton.COMMAND,
    "queens": queens.COMMAND,
    "meet": meet.COMMAND,
}


def read_cases(arguments: Namespace) -> list[Case]:
    """All of them, so that bad input is refused before anything is solved."""
    return list(COMMANDS[arguments.puzzle].cases(arguments))


def input_files(arguments: Namespace) -> list[str]:
    words = [
        *arguments.inputs,
        *getattr(arguments, "board", []),
        arguments.cases,
        getattr(arguments, "clues", None),
    ]
    return [word for word in words if word and os.path.isfile(word)]
