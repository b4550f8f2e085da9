import os
import re
import shutil
import threading
import time
from contextlib import ExitStack

import httpx
import pytest

from coscout.web import Access, Server


class Visitor(httpx.Client):
    def __init__(self, server):
        plain = {"trust_env": False, "verify": False}  # no proxy, and no certificates to load
        super().__init__(base_url=server.origin, follow_redirects=True, timeout=300, **plain)
        self.site, self.origin = server.site, server.origin

    def finish(self, response):
        """Wait for the job that a change led to, and give the page that follows it."""
        deadline = time.monotonic() + 300
        while self.site.jobs.running and time.monotonic() < deadline:
            time.sleep(0.02)
        return self.get(response.url)

    def words(self, path, **asked):
        """A page's text, without its markup."""
        response = self.get(path, params=asked or None)
        assert response.status_code == 200, response.text
        return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())

    def rows(self, name, **asked):
        response = self.get(f"/api/{name}", params=asked)
        assert response.status_code == 200, response.text
        return response.json()["rows"]


@pytest.fixture
def serve():
    """Serve a project on a free port of the loopback address."""
    running = []

    def start(project, token=None, **access):
        server = Server(project, "127.0.0.1", 0, Access(token, **access))
        server.site.warm = lambda: None  # most tests ask one or two things
        running.append((server, threading.Thread(target=server.run)))
        running[-1][1].start()
        return server

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture
def visit(serve):
    with ExitStack() as open_:
        yield lambda project, **access: open_.enter_context(Visitor(serve(project, **access)))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        stop = pytest.fail if os.environ.get("COSCOUT_TEST_EVERYTHING") else pytest.skip
        stop("the browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_app(browser, serve):
    """Serve a project and open it. A console error or a request to another host fails the test."""
    faults, pages = [], []

    def open_page(project, **settings):
        server = serve(project)
        page = browser.new_page(base_url=server.origin, **settings)
        pages.append(page)
        page.set_default_timeout(60_000)
        page.on(
            "console", lambda said: said.type in ("error", "warning") and faults.append(said.text)
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.route(
            lambda url: not url.startswith(f"{server.origin}/"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.goto("/")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def demo(visit, demo_project):
    return visit(demo_project)


@pytest.fixture(scope="session")
def busiest(demo_project):
    """The demo's people with most papers."""
    return demo_project.authors().sort("papers", "author_id", descending=True).head(6).to_dicts()
