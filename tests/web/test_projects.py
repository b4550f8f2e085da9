"""Choosing among a user's projects, which no shared app may reveal."""

import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import pytest
from small import paper, project_of

from coscout import CoscoutError, Project
from coscout.web import Access
from coscout.web.chooser import Chooser
from coscout.web.recent import known_projects, projects_folder, remember
from coscout.web.tokens import settings_folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


@pytest.fixture
def chooser():
    running = Chooser()
    thread = threading.Thread(target=running.run)
    thread.start()
    yield running
    running.stop()
    thread.join()


@pytest.fixture
def client():
    with httpx.Client(trust_env=False, verify=False, follow_redirects=True, timeout=300) as made:
        yield made


@pytest.fixture
def sepsis(tmp_path):
    built = project_of([paper(2019, "ann", "bo"), paper(2021, "bo")], tmp_path)
    remember(project := Project(shutil.copytree(built.path, tmp_path / "sepsis")))
    return project


def entered(client, response):
    return client.get(response.headers["Refresh"].partition("url=")[2])


def test_each_project_opens_once_and_on_its_own_port(chooser, client, sepsis):
    listed = client.get(chooser.url).text
    assert "2 records of 2019–2021" in listed
    key = re.search(r'name="key" value="(\w+)"', listed)[1]
    old, again = (
        entered(client, client.post(f"{chooser.origin}/open", data={"key": key})) for _ in range(2)
    )
    new = entered(client, client.post(f"{chooser.origin}/new", data={"name": "Cœur/poumon"}))
    assert old.url == again.url != new.url
    assert "2 papers" in old.text and "2 papers" not in new.text
    assert chooser.url in new.text
    assert [known.path.name for known in known_projects()] == ["Cœur-poumon", "sepsis"]
    for url in (chooser.origin, new.url):
        refused = httpx.get(url, trust_env=False, timeout=300)
        assert (refused.status_code, chooser.url in refused.text) == (401, False)


@pytest.mark.parametrize(("name", "said"), [(" .. ", "a name"), ("Heart", "exists already")])
def test_a_bad_name_is_explained(chooser, client, name, said):
    (projects_folder() / "Heart").mkdir(parents=True)
    client.get(chooser.url)
    refused = client.post(f"{chooser.origin}/new", data={"name": name})
    assert (refused.status_code, said in refused.text) == (400, True)


def test_the_list_follows_the_disk(sepsis):
    shutil.move(sepsis.path, projects_folder() / "moved")
    (projects_folder() / "notes.txt").touch()
    assert [known.path.name for known in known_projects()] == ["moved"]
    (settings_folder() / "recent.json").write_text("[")
    assert [known.path.name for known in known_projects()] == ["moved"]


@pytest.mark.parametrize("shared", [{"read_only": True}, {"names": frozenset({"example.org"})}])
def test_a_shared_app_cannot_lead_to_the_list(shared):
    with pytest.raises(CoscoutError, match="own app"):
        Access("sixteen-or-more-letters", chooser="http://127.0.0.1:1/", **shared)


@contextmanager
def command(line, folder):
    words = [sys.executable, "-m", "coscout", *line.split()]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield re.search(r"http://127\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
            server.wait(120)


@pytest.mark.parametrize(
    ("options", "has_project", "offers"),
    [
        ("", False, True),
        ("", True, False),
        ("--project coscout-project", False, False),
        ("--allow-host example.org", False, False),
    ],
)
def test_serve_offers_projects_only_to_its_own_user_without_one(
    tmp_path, client, sepsis, options, has_project, offers
):
    if has_project:
        shutil.copytree(sepsis.path, tmp_path / "coscout-project")
    with command(f"serve --port 0 {options}", tmp_path) as url:
        link = re.search(r'href="([^"]+)">Your projects', client.get(url).raise_for_status().text)
        assert bool(link) == offers
        assert not link or "sepsis" in client.get(link[1]).text


def test_a_first_project_is_made_and_found_again_in_a_browser(browser, tmp_path):
    with command("open", tmp_path) as url, browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.goto(url)
        page.get_by_label("Name your first project").fill("Heart failure")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Your projects").click()
        page.get_by_role("button", name="Open Heart failure").click()
        page.get_by_role("link", name="Your projects").wait_for()
        assert "Heart failure" in page.inner_text("header")
