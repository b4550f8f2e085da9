import mimetypes
import re
import signal
import socket
import subprocess
import sys

import httpx

from coscout import Project


def test_a_taken_port_is_said_plainly(coscout, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = coscout("serve", "--port", port, "--project", tmp_path / "project")
    assert (ran.status, f"Port {port} is taken" in ran.err) == (2, True)


def test_scripts_keep_their_type_whatever_the_registry_says(visit, tmp_path):
    for ending in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", ending)
    visitor = visit(Project(tmp_path))
    kinds = {"forms.js": "text/javascript", "base.css": "text/css", "icon.svg": "image/svg+xml"}
    for name, kind in kinds.items():
        assert visitor.get(f"/static/{name}").headers["content-type"].startswith(kind)


def test_read_only_needs_a_project(coscout, tmp_path):
    ran = coscout("serve", "--read-only", "--port", 0, "--project", tmp_path / "project")
    assert (ran.status, "There is no project" in ran.err) == (2, True)


def test_the_command_serves_on_loopback_takes_long_addresses_and_stops_quietly(demo_project):
    command = [sys.executable, "-m", "coscout", "serve", "--port", "0", "-p", demo_project.path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/\S+", server.stdout.readline())[0]
            with httpx.Client(trust_env=False, timeout=120) as client:
                client.get(url)
                url = url.partition("?")[0]
                page = client.get(url, params={"text": "a" * 60_000}, headers={"X": "b" * 200_000})
            assert "Find your next collaborator" in page.text
        finally:
            server.send_signal(signal.SIGTERM)
        killed = sys.platform == "win32"  # where SIGTERM cannot be caught
        assert (server.wait(120), server.stderr.read()) == (int(killed), "")
