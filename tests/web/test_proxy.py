"""`coscout serve` behind nginx with HTTPS on loopback, set up as docs/web.md advises."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from small import paper, project_of, write_jsonl

from coscout.records import read_table

NAME, TOKEN = "coscout.example.org", "sixteen-letters-x"
MANUAL = Path(__file__).parents[2] / "docs" / "web.md"
PATIENCE = 240  # seconds: a first build compiles the kernels


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def configuration(folder, port, app):
    """The manual's, with its port, certificate and app replaced."""
    site = re.search(r"(?s)```nginx\n(.*?)```", MANUAL.read_text("utf-8"))[1]
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl": str(folder),
        "http://127.0.0.1:8000": app,
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    alone = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    return f"{alone} http {{ access_log off; {scratch}\n{site} }}"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    """The proxy's address, and its certificate."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        stop = pytest.fail if os.environ.get("COSCOUT_TEST_EVERYTHING") else pytest.skip
        stop("the proxy tests need nginx and openssl on PATH")
    folder = tmp_path_factory.mktemp("proxy")
    certify = (
        f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout coscout.key "
        "-out coscout.crt -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    project = project_of([paper(2020, "Ann", "Bob", title="Heart")], folder)
    serve = "serve", "--project", project.path, "--port", "0", "--allow-host", NAME
    command = sys.executable, "-u", "-m", "coscout", *serve, "--upload-limit", "5"
    environment = os.environ | {"COSCOUT_TOKEN": TOKEN}
    with running(*command, env=environment, stdout=subprocess.PIPE, text=True) as app:
        address = re.search(r"http://[\d.:]+", app.stdout.readline())[0]
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (folder / "nginx.conf").write_text(configuration(folder, port, address), "utf-8")
        with running(nginx, "-e", "stderr", "-c", folder / "nginx.conf") as server:
            while not (folder / "pid").exists():  # written once it listens
                assert server.poll() is None
                time.sleep(0.02)
            yield f"https://127.0.0.1:{port}", folder / "coscout.crt"


@pytest.fixture
def visitor(proxy):
    address, certificate = proxy
    with httpx.Client(
        base_url=address,
        verify=ssl.create_default_context(cafile=certificate),
        headers={"Host": NAME},
        trust_env=False,
        timeout=PATIENCE,
    ) as client:
        yield client


def test_only_the_token_opens_it_and_its_cookie_keeps_to_https(visitor):
    assert visitor.get("/api/people").status_code == 401
    assert visitor.get("/", headers={"Host": "other.example.org"}).status_code == 421
    assert visitor.get("/api/people", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
    entry = visitor.get("/data", params={"token": TOKEN})
    assert entry.headers["location"] == "/data"
    assert "; Secure" in entry.headers["set-cookie"]
    assert visitor.get("/data").is_success


def test_a_long_address_and_the_apps_own_limit_on_uploads_pass_through(visitor):
    asked = {"text": "heart", "roster": "Ann\n" * 8000}
    entry = visitor.get("/experts", params=asked | {"token": TOKEN})
    assert entry.status_code == 303
    assert visitor.get(entry.headers["location"]).is_success
    refusal = visitor.post("/data/files", files={"files": ("large.txt", bytes(6 << 20))})
    assert (refusal.status_code, "At most 5 MB" in refusal.text) == (413, True)


def test_a_browser_uploads_and_downloads_through_it(proxy, browser, tmp_path):
    papers = [paper(2021, "Bob", f"P{n}", abstract="lung " * 8000) for n in range(40)]
    export = write_jsonl(tmp_path / "more.jsonl", papers)
    assert export.stat().st_size > 1 << 20  # nginx's own limit
    with browser.new_context(base_url=proxy[0], ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto("/data")
        page.get_by_label("Token").fill(f"{TOKEN} ")
        page.get_by_role("button", name="Open").click()
        page.locator("input[name=files]").set_input_files(export)
        page.get_by_role("button", name="Read these files").click()
        expect(page.get_by_text("40 papers added")).to_be_visible(timeout=1000 * PATIENCE)
        with page.expect_download() as saved:
            page.get_by_role("link", name="Download all people as Excel").click()
        saved.value.save_as(tmp_path / "people.xlsx")
        assert page.url.startswith(f"{proxy[0]}/data")
    assert len(read_table(tmp_path / "people.xlsx")) == 42
