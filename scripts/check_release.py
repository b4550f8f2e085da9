"""Install coscout as its users do, outside the checkout, and run what the manual tells them to.

    python scripts/check_release.py [OTHER_PYTHON]

The wheel is installed with this Python and runs the README and the tutorials. The last commit is
installed from a git URL with the other Python and runs the demo. Both serve their pages, from a
folder with a space and an accent, under a locale that is not UTF-8. `fetch` gets a loopback server.
The README's first command and the shell launcher each open the app.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/tutorials/*.md")), ROOT / "docs/python.md"]
WITH_EXTRA = ROOT / "docs/tutorials/scientometrician.md"  # last, so that the others run without
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
# Run by CI itself, or by this script's other steps.
ELSEWHERE = ("make ", "pip ", "uvx ", "coscout serve", "coscout open")
PAGES = ["/", "/experts?text=anticoagulation", "/team?text=anticoagulation", "/field", "/review"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    if done.returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}\n{done.stdout}\n{done.stderr}")
    return done.stdout


def install(python, what, folder):
    """The environment in which `coscout` and `python` are the installed ones."""
    run(python, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--no-compile", "-c", ROOT / "constraints.txt", what)
    path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return os.environ | ASCII_LOCALE | {"PATH": path, "XDG_CONFIG_HOME": str(folder / "config")}


def follow(page, folder, environment):
    """Run a page's shell blocks as one script, and its Python blocks as another."""
    text, place = page.read_text("utf-8"), {"cwd": folder / page.stem, "env": environment}
    place["cwd"].mkdir()
    shell, python = (
        "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
        for language in ("sh", "python")
    )
    lines = [line for line in shell.splitlines() if not line.startswith(ELSEWHERE)]
    run("bash", "-e", input="\n".join(lines), **place)
    run("env", "PYTHONIOENCODING=utf-8", "python", "-c", python, **place)  # for its own printing
    print(f"{page.name}: {len(lines)} commands and {python.count(chr(10))} lines of Python ran")


def check_pages(folder, environment):
    place = {"cwd": folder, "env": environment}
    run("coscout", "demo", **place)
    command = ["coscout", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **place) as server:
        try:
            origin = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx.Client(base_url=origin, timeout=300, trust_env=False) as client:
                if client.get("/").status_code != 401:
                    sys.exit("The app answered without its token.")
                token = run("coscout", "token", **place).strip()
                client.headers["Authorization"] = f"Bearer {token}"
                person = client.get("/api/search?q=a").json()["rows"][0]["author_id"]
                assets = set()
                for page in [*PAGES, f"/person?id={person}"]:
                    html = client.get(page).raise_for_status().text
                    assets.update(re.findall(r'"(/static/[^"]+)"', html))
                for asset in assets:
                    client.get(asset).raise_for_status()
        finally:
            server.terminate()
    print(f"{folder.name}: the demo ran, and its pages and {len(assets)} assets were served")


def check_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    wheel = next(folder.glob("*.whl"))
    environment = install(sys.executable, wheel, folder / "venv")
    check_pages(folder, environment)
    for page in MANUAL:
        if page != WITH_EXTRA:
            follow(page, folder, environment)
    follow(WITH_EXTRA, folder, install(sys.executable, f"{wheel}[notebook]", folder / "venv"))


def check_opens(command, folder, **settings):
    """`command` installs coscout from the checkout and serves the list of projects."""
    path = f"{os.environ['PATH']}{os.pathsep}{Path(find_uv_bin()).parent}"
    places = dict.fromkeys(("XDG_CONFIG_HOME", "UV_TOOL_DIR"), str(folder / "uv"))
    places |= {"UV_TOOL_BIN_DIR": str(folder / "bin"), "PATH": path}
    options = {"cwd": ROOT, "env": os.environ | places | settings, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
        try:
            urls = (re.search(r"http://127\S+", line) for line in server.stdout)
            url = next((found[0] for found in urls if found), None)
            if url is None:
                sys.exit(f"This did not start the app: {command}")
            httpx.get(url, follow_redirects=True, timeout=300, trust_env=False).raise_for_status()
        finally:
            server.terminate()
    print(f"{Path(command[0]).name} opened the app")


def check_starts(folder):
    first = re.search(r"(?m)^uvx .* coscout open", (ROOT / "README.md").read_text("utf-8"))[0]
    check_opens(shlex.split(first), folder)
    check_opens([ROOT / "Start coscout.command"], folder)
    check_opens([ROOT / "Start coscout.command"], folder, UV_OFFLINE="1")


def check_git(python, folder):
    check_pages(folder, install(python, f"git+{ROOT.as_uri()}", folder / "venv"))


def main(other_python=sys.executable):
    sys.path.append(str(ROOT / "tests"))
    from services import PubMed, made_up_papers, serving

    with tempfile.TemporaryDirectory() as scratch, serving(PubMed()) as pubmed:
        pubmed.papers += made_up_papers(600)
        wheel, git = Path(scratch, "thé wheel"), Path(scratch, "thé git URL")
        wheel.mkdir()
        git.mkdir()
        with ThreadPoolExecutor() as both:
            for check in [
                both.submit(check_wheel, wheel),
                both.submit(check_git, other_python, git),
                both.submit(check_starts, Path(scratch)),
            ]:
                check.result()


if __name__ == "__main__":
    main(*sys.argv[1:])
