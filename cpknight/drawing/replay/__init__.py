"""One self-contained HTML page that replays a search, or else a solution."""

from cpknight.drawing.replay.pages import notebook_html, replay_page

__all__ = ["notebook_html", "replay_page"]
