"""`coscout serve` and `coscout token`."""

import sys
from contextlib import nullcontext, suppress
from typing import Annotated

import typer

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.options import flag
from coscout.cli.output import say


def serve(
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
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
    browser: Annotated[bool, flag("--browser/--no-browser", "Open one, from a terminal.")] = True,
) -> None:
    """Open the web app. Without a project, its first page makes one."""
    from coscout.web import Access, Server, access_token
    from coscout.web.tokens import opening_browser

    opened = coscout.Project(project)
    if read_only:
        opened.account()  # nobody could add papers, so a missing project is a mistake
    if token is None:
        token = access_token(opened, read_only=read_only)
    access = Access.at(host, token, allow_host or (), read_only, upload_limit)
    server = Server(opened, host, port, access)
    say(f"coscout is at {server.url}", "bold")
    if access.names:
        say("Anyone with that address can use it. It is not encrypted without an HTTPS proxy.")
    else:
        say("That address holds the token, which keeps other users of this machine out.")
    say("Press Ctrl+C to stop.", "dim")
    opens = browser and sys.stdout.isatty() and not access.names
    with suppress(KeyboardInterrupt), opening_browser(server.url) if opens else nullcontext():
        server.run()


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
