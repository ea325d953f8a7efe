"""`tour`, `hamilton`, `queens` and `meet`: print each answer as it comes, and save them at the end."""

import sys
from argparse import Namespace
from contextlib import closing, nullcontext

from cpknight.cli.answers import Answer, Answerer
from cpknight.cli.commands import read_cases
from cpknight.cli.commands.common import Case
from cpknight.cli.destinations import check_destination
from cpknight.cli.terminal import ExitStatus, complain, say
from cpknight.comparison.progress import Progress
from cpknight.core.errors import InputError
from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.core.validation import whole_number
from cpknight.drawing import check_drawable
from cpknight.drawing.wording import printable
from cpknight.formats.saving import write_atomically
from cpknight.saved.refutations import why_no_refutation
from cpknight.saved.writing import PROOF_SUFFIXES, RESULT_SUFFIXES, save
from cpknight.strategies import strategy
from cpknight.tours.pictures.starts import all_starts_page, all_starts_svg, check_all_starts_page

_TEXTS, _PICTURES = (".json", ".txt"), (".svg", ".html")


def run(arguments: Namespace) -> ExitStatus:
    _check_flags(arguments)
    output = _Output(arguments)
    cases = read_cases(arguments)
    output.check_room_for(cases)
    status, is_heard = ExitStatus.ANSWERED, True
    with _progress(cases) as progress:
        answerer = Answerer(arguments, progress, record=output.suffix == ".html")
        with closing(answerer.answers(cases)) as answers:
            for answer in answers:
                status = max(status, answer.status)
                output.keep(answer)
                is_heard = is_heard and _print(answer, arguments.json, progress)
                if not is_heard and output.suffix is None:
                    break
        progress.title = f"writing {printable(output.path)}"
        note = output.write()
    if note:
        complain(note)
    return status


def _check_flags(arguments: Namespace) -> None:
    strategy(arguments.strategy)
    Options(time_limit=arguments.time_limit, seed=arguments.seed, workers=arguments.workers)
    if arguments.all_starts and (flag := _flag_for_many(arguments)):
        raise InputError(f"--all-starts looks for one tour from each square, so it cannot go with {flag}")
    if arguments.proof and (flag := _flag_for_many(arguments)):
        raise InputError(f"--proof is for a single answer, so it cannot go with {flag}")
    if arguments.sample is not None:
        whole_number(arguments.sample, "the number of samples", least=1)
        if arguments.strategy != "auto":
            raise InputError(
                f"--sample has its own methods, so it cannot go with --strategy {arguments.strategy}"
            )


def _flag_for_many(arguments: Namespace) -> str | None:
    """The flag, if any, that asks for something other than one solution."""
    return next((f"--{name}" for name in ("count", "all", "sample") if vars(arguments)[name]), None)


def _progress(cases: list[Case]) -> Progress:
    if len(cases) == 1:
        return Progress(printable(cases[0].problem.description))
    return Progress("solving", len(cases))


def _print(answer: Answer, as_json: bool, progress: Progress) -> bool:
    """False once nobody is reading."""
    if answer.note:
        with progress.hidden():
            complain(answer.note)
    if not (text := answer.json() if as_json else answer.text(full=False)):
        return True
    with progress.hidden() if sys.stdout and sys.stdout.isatty() else nullcontext():
        return say(text)


class _Output:
    """The file of --output. It is written once, whole, so an interrupted command leaves what was there."""

    def __init__(self, arguments: Namespace) -> None:
        self.path, self._arguments = arguments.output, arguments
        self.suffix = None if self.path is None else check_destination(self.path, RESULT_SUFFIXES, arguments)
        self._texts: list[str] = []
        self._results: list[Result] = []

    def check_room_for(self, cases: list[Case]) -> None:
        if self.suffix is None or self.suffix in _TEXTS:
            return
        arguments = self._arguments
        if self.suffix == ".tour" and (arguments.puzzle in ("queens", "meet") or arguments.all_starts):
            raise InputError(f"{self.path}: a .tour file holds one tour; use .json, .txt, .svg or .html here")
        if self.suffix in PROOF_SUFFIXES and (arguments.all_starts or not arguments.proof):
            remedy = "use .json with --all-starts" if arguments.all_starts else "add --proof"
            raise InputError(f"{self.path}: a {self.suffix} file holds one refutation; {remedy}")
        if (flag := _flag_for_many(arguments)) and arguments.sample != 1:
            raise InputError(f"{self.path}: the file would show one solution; {flag} needs .json or .txt")
        if len(cases) != 1 and not arguments.all_starts:
            raise InputError(
                f"{self.path}: the file would show one case of {len(cases):,}; use .json or .txt"
            )
        if self.suffix == ".html" and arguments.all_starts:
            check_all_starts_page(cases[0].problem)
        elif self.suffix in _PICTURES:
            check_drawable(cases[0].problem)

    def keep(self, answer: Answer) -> None:
        if self.suffix in _TEXTS:
            self._texts.append(answer.json() if self.suffix == ".json" else answer.text(full=True))
        elif self.suffix is not None:
            self._results += answer.results

    def write(self) -> str | None:
        """Gives the reason if there is nothing to write."""
        if self.suffix in _TEXTS:
            write_atomically(self.path, "".join(f"{text}\n" for text in self._texts if text))
        elif self.suffix in _PICTURES and self._arguments.all_starts:
            draw = all_starts_svg if self.suffix == ".svg" else all_starts_page
            write_atomically(self.path, str(draw(self._results)))
        elif self.suffix is not None and not self._results:
            return f"{self.path} is not written, as there is no solution to put in it"
        elif self.suffix == ".tour" and self._results[0].solution is None:
            return f"{self.path} is not written, as there is no tour to put in it"
        elif self.suffix in PROOF_SUFFIXES and (reason := why_no_refutation(self._results[0])):
            return f"{self.path} is not written, as {reason}"
        elif self.suffix is not None:
            save(self._results[0], self.path)
        return None
