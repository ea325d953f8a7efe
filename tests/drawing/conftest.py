"""One real browser for all the tests of pages, where there is one."""

import os
import shutil

import pytest

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    executable = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if executable is None:
        pytest.skip("there is no Chromium on the PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with playwright.sync_playwright() as driver:
        # Playwright makes a fresh profile, and adds --no-sandbox unless the sandbox is asked for.
        browser = driver.chromium.launch(executable_path=executable, args=FLAGS, chromium_sandbox=not is_root)
        page = browser.new_page()
        page.set_default_timeout(20_000)
        yield page
        browser.close()


@pytest.fixture
def visit(page, tmp_path):
    """Opens a page, which must raise no error and ask for no other file."""
    path, events = tmp_path / "page.html", []

    def note(event):
        events.append(getattr(event, "url", event))

    def open_page(html, size=(1280, 720)):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    for kind in ("pageerror", "request"):
        page.on(kind, note)
    yield open_page
    for kind in ("pageerror", "request"):
        page.remove_listener(kind, note)
    assert set(events) == {path.as_uri()}
