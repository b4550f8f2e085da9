import re
import time

import pytest
from fastapi.testclient import TestClient

from coscout.web import Access, create_app


class Visitor(TestClient):
    def finish(self, response):
        """Wait for the job that a change led to, and give the page that follows it."""
        deadline = time.monotonic() + 300
        while self.app.state.site.jobs.running and time.monotonic() < deadline:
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
def visit():
    """Open a project's app in this process."""
    visitors = []

    def open_app(project, **access):
        visitors.append(Visitor(create_app(project, Access(**access)), "http://localhost:8000"))
        return visitors[-1]

    yield open_app
    for visitor in visitors:
        visitor.app.state.site.close()


@pytest.fixture
def demo(visit, demo_project):
    return visit(demo_project)


@pytest.fixture(scope="session")
def busiest(demo_project):
    """The demo's people with most papers."""
    return demo_project.authors().sort("papers", "author_id", descending=True).head(6).to_dicts()
