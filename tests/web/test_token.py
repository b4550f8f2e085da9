"""The token that `coscout serve` asks for by default."""

import asyncio
import os
import re
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from coscout import CoscoutError, Project, web


@contextmanager
def command_serving(project, port=0, **environment):
    """`coscout serve` in a terminal. Gives the address that it prints."""
    command = [sys.executable, "-m", "coscout", "serve", "--port", str(port), "-p", project.path]
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals of this kind")
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "dumb"} | environment
    with subprocess.Popen(command, stdout=terminal, env=environment) as server:
        os.close(terminal)
        with os.fdopen(screen, encoding="utf-8") as printed:
            try:
                yield httpx.URL(re.search(r"http://\S+", printed.readline())[0])
            finally:
                server.terminate()
                server.wait(120)


def is_private(path):
    if sys.platform == "win32":
        pytest.skip("Windows has access lists in place of modes")
    return not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def test_the_opened_browser_gets_in_unasked_and_stays_in_through_a_restart(
    browser, coscout, tmp_path
):
    project, home, arguments = Project(tmp_path / "project"), tmp_path / "a home", tmp_path / "argv"
    home.mkdir()
    launcher = tmp_path / "browser"
    launcher.write_text(f'#!/bin/sh\necho "$@" > {arguments}.new; mv {arguments}.new {arguments}\n')
    launcher.chmod(0o700)
    desktop = {"BROWSER": str(launcher), "HOME": str(home)}
    with browser.new_page() as page, browser.new_page() as stranger:
        with command_serving(project, **desktop) as url:
            origin = f"http://127.0.0.1:{url.port}/"
            assert stranger.goto(origin).status == 401
            assert stranger.request.post(f"{origin}data/demo").status == 401
            deadline = time.monotonic() + 120
            while not arguments.exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            token = coscout("token", "-p", project.path).out.strip()
            assert token == url.params["token"]
            assert token not in arguments.read_text()
            assert [is_private(file) for file in home.glob("*.html")] == [True]
            page.goto(arguments.read_text().strip(), wait_until="commit")
            expect(page.get_by_role("button", name="Try the demo")).to_be_visible()
            assert page.url == origin
        assert not list(home.glob("*.html"))
        with command_serving(project, url.port, **desktop):
            assert page.reload().status == 200
            assert stranger.reload().status == 401
            stranger.get_by_label("Token").fill(token)
            stranger.keyboard.press("Enter")
            expect(stranger.get_by_role("button", name="Try the demo")).to_be_visible()


def test_an_app_for_another_server_asks_for_the_token_too(demo_project, coscout):
    transport = httpx.ASGITransport(web.create_app(demo_project))

    async def get(headers):
        async with httpx.AsyncClient(transport=transport, headers=headers) as client:
            return await client.get("http://127.0.0.1/api/summary")

    def ask(**headers):
        with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
            return thread.submit(asyncio.run, get(headers)).result()

    refused = ask()
    assert (refused.status_code, "coscout token" in refused.text) == (401, True)
    token = coscout("token", "-p", demo_project.path).out.strip()
    assert ask(authorization=f"Bearer {token}").is_success


def test_the_token_is_kept_privately_and_outside_the_project(own_project):
    token = web.access_token(own_project)

    def holders(folder):
        files = (file for file in folder.rglob("*") if file.is_file())
        return [file for file in files if token.encode() in file.read_bytes()]

    assert holders(own_project.path) == []
    (kept,) = holders(Path(os.environ["XDG_CONFIG_HOME"]))
    assert is_private(kept)
    kept.parent.chmod(0o755)
    assert web.access_token(own_project) == token
    assert is_private(kept.parent)


def test_each_project_and_its_read_only_app_have_one_token_until_it_is_replaced(coscout, tmp_path):
    one = Project(tmp_path / "one")
    with ThreadPoolExecutor(4) as threads:
        (token,) = set(threads.map(web.access_token, [one] * 4))
    assert web.access_token(Project(tmp_path / "two" / ".." / "one")) == token
    ways = [("-p", tmp_path / "two"), ("-p", one.path, "--read-only"), ("-p", one.path, "--new")]
    others = [coscout("token", *way).out.strip() for way in ways]
    assert len({token, *others}) == 4
    assert web.access_token(one) == others[-1]
    assert "no project" in coscout("token", "-p", tmp_path / "mistyped").err


def test_the_environment_gives_the_token_where_none_can_be_kept(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "file"))
    with pytest.raises(CoscoutError, match="Set COSCOUT_TOKEN"):
        web.access_token(Project(tmp_path))
    monkeypatch.setenv("COSCOUT_TOKEN", "sixteen-or-more-letters")
    assert web.access_token(Project(tmp_path)) == "sixteen-or-more-letters"


def test_a_cookie_is_not_the_token_and_opens_no_other_port(visit, demo_project):
    token = "sixteen-or-more-letters"
    one, other = (visit(demo_project, token=token) for _ in range(2))
    one.get("/", params={"token": token})
    ((name, value),) = one.cookies.items()
    assert token not in value
    sent = {"Cookie": f"{name}={value}", "Host": one.base_url.netloc.decode()}
    assert other.get("/api/summary", headers=sent).status_code == 401
    assert one.get("/api/summary", headers=sent).status_code == 200


def test_a_new_project_is_closed_to_other_users(demo_project):
    assert is_private(demo_project.path)
