"""One self-contained HTML page that replays a search, or else a solution."""

from typing import Any

from cpknight.drawing.replay.pages import replay_page

__all__ = ["replay_page"]


def all_starts_page(results: Any) -> str:  # Until the command line imports it from its new home.
    from cpknight.tours import starts

    return starts.all_starts_page(results)


def check_all_starts_page(problem: Any) -> None:
    from cpknight.tours import starts

    starts.check_all_starts_page(problem)
