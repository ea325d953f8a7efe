"""One self-contained HTML page that replays a search, or else a solution."""

from cpknight.drawing.replay.pages import all_starts_page, check_all_starts_page, replay_page

__all__ = ["all_starts_page", "check_all_starts_page", "replay_page"]
