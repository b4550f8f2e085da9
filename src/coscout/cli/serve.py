"""`coscout open`, `coscout serve` and `coscout token`."""

import sys
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.options import flag
from coscout.cli.output import say

if TYPE_CHECKING:
    from coscout.web.server import Listener

Browser = Annotated[bool, flag("--browser/--no-browser", "Open one, from a terminal.")]


def open(browser: Browser = True) -> None:
    """Choose one of your projects in the web app, or start a new one."""
    from coscout.web.chooser import Chooser

    chooser = Chooser()
    say(f"coscout is at {chooser.url}", "bold")
    _run(chooser, chooser.url if browser else None)


def serve(
    project: Annotated[
        Path | None,
        typer.Option("--project", "-p", metavar="DIR", help="By default, coscout-project."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that visitors reach the app by. Repeatable."),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="In place of the one that `coscout token` prints. Other users of the machine can "
            "read a command line, but not COSCOUT_TOKEN, which does the same.",
        ),
    ] = None,
    read_only: Annotated[
        bool, flag("--read-only", "Let visitors ask, but change nothing.")
    ] = False,
    upload_limit: Annotated[
        int, typer.Option(metavar="MB", min=1, help="The most that one upload may hold.")
    ] = 1024,
    browser: Browser = True,
) -> None:
    """Open the web app. Without a project, it offers your recent ones and a new one."""
    from coscout.web import Access, Server, access_token
    from coscout.web.chooser import Chooser
    from coscout.web.recent import known_projects, remember

    opened = coscout.Project(project or options.DEFAULT_PROJECT)
    if read_only:
        opened.account()  # nobody could add papers, so a missing project is a mistake
    if token is None:
        token = access_token(opened, read_only=read_only)
    access = Access.at(host, token, allow_host or (), read_only, upload_limit)
    chooser = None
    if project is None and not (opened.exists() or access.names):
        chooser = Chooser(upload_limit)
        access = replace(access, chooser=chooser.url)
    server = Server(opened, host, port, access)
    remember(opened)
    say(f"coscout is at {server.url}", "bold")
    if access.names:
        say("Anyone with that address can use it. It is not encrypted without an HTTPS proxy.")
    else:
        say("That address holds the token, which keeps other users of this machine out.")
    first_page = server.url
    if chooser and known_projects():
        first_page = chooser.url
        say(f"Your recent projects are at {chooser.url}")
    with chooser.beside(server) if chooser else nullcontext():
        _run(server, first_page if browser and not access.names else None)


def _run(listener: "Listener", first_page: str | None) -> None:
    from coscout.web.tokens import opening_browser

    say("Keep this window open while you work. Press Ctrl+C to stop.", "dim")
    shown = opening_browser(first_page) if first_page and sys.stdout.isatty() else nullcontext()
    with suppress(KeyboardInterrupt), shown:
        listener.run()


def token(
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    read_only: Annotated[
        bool, flag("--read-only", "That of `serve --read-only`, which has its own.")
    ] = False,
    new: Annotated[
        bool, flag("--new", "Replace it. A running app changes over when restarted.")
    ] = False,
) -> None:
    """Print the web app's token, for scripts and visitors."""
    from coscout.web import access_token

    opened = coscout.Project(project)
    if not opened.exists():  # no mistake, since an app can be served before its first build
        progress.note(f"This token is for {opened.path}, which holds no project yet.")
    say(access_token(opened, read_only=read_only, new=new))
