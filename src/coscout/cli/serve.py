"""`coscout serve`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from coscout.cli.options import DEFAULT_PROJECT, ProjectFolder, open_project
from coscout.cli.output import say


def serve(
    project: ProjectFolder = DEFAULT_PROJECT,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but this machine's own needs the token.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that visitors reach the app by. Repeatable."),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", envvar="COSCOUT_TOKEN", help="Without it, one is made when needed."
        ),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let visitors ask, but change nothing.")
    ] = False,
    upload_limit: Annotated[
        int, typer.Option(metavar="MB", min=1, help="The most that one upload may hold.")
    ] = 1024,
    browser: Annotated[bool, typer.Option(help="Open a browser, if run from a terminal.")] = True,
) -> None:
    """Open the web app. Without a project, its first page makes one."""
    import threading
    import webbrowser

    from coscout.web import Access, Server

    opened = open_project(project)
    if read_only:
        opened.account()  # nobody could add papers, so a missing project is a mistake
    access = Access.at(host, allow_host or (), token, read_only, upload_limit)
    server = Server(opened, host, port, access)
    say(f"coscout is at {server.url}", "bold")
    if access.token:
        say("Anyone with that address can use it. It is not encrypted without an HTTPS proxy.")
    say("Press Ctrl+C to stop.", "dim")
    if browser and sys.stdout.isatty() and not access.names:
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
