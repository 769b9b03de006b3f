import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tools.export.browser import chromium
from tools.project import SITE


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def site_url():
    assert (SITE / "index.html").exists(), "run `make book` first"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture
def outside_requests():
    return []


@pytest.fixture
def tab(browser, outside_requests):
    """A tab in which every request to another host is refused, and noted."""

    def refuse(route):
        outside_requests.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
        yield context.new_page()


@pytest.fixture
def visit(tab, site_url, outside_requests):
    """Open pages of the site, and fail the test on a console error or an outside request."""
    errors = []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("console", lambda line: line.type == "error" and errors.append((line, line.location)))

    def visit(name):
        tab.goto(f"{site_url}/chapters/{name}.html")
        tab.evaluate("Promise.resolve(window.MathJax?.startup?.promise).then(() => null)")
        return tab

    yield visit
    assert errors == []
    assert outside_requests == []
