import re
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

    def start(project, **access):
        server = Server(project, "127.0.0.1", 0, Access(**access))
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


@pytest.fixture
def demo(visit, demo_project):
    return visit(demo_project)


@pytest.fixture(scope="session")
def busiest(demo_project):
    """The demo's people with most papers."""
    return demo_project.authors().sort("papers", "author_id", descending=True).head(6).to_dicts()
