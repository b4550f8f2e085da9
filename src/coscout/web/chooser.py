"""The page on which users choose among their projects, or start a new one.

It is an app of its own, on the loopback address, so no project's app has the list to give away.
Each project opens on its own port, so a tab that was left open never acts on another project.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Form, Request, Response

from coscout.errors import CoscoutError
from coscout.project import Project
from coscout.web.access import UPLOAD_MEGABYTES, Access
from coscout.web.app import guarded_app
from coscout.web.recent import known_projects, new_project, projects_folder, remember
from coscout.web.rendering import render
from coscout.web.server import Listener, Server
from coscout.web.uploads import LONGEST_NAME

LOOPBACK = "127.0.0.1"


class Chooser(Listener):
    """Its token, which also opens the projects that it starts, lasts for this run only."""

    def __init__(self, upload_megabytes: int = UPLOAD_MEGABYTES) -> None:
        self._token, self._upload_megabytes = secrets.token_hex(24), upload_megabytes
        self._urls: dict[Path, str] = {}
        self._started: list[tuple[Server, threading.Thread]] = []
        self._lock = threading.Lock()
        app = guarded_app(Access(self._token), openapi_url=None)
        app.get("/")(_list_page)
        self._add_changes(app)
        super().__init__(app, LOOPBACK, 0, self._token)

    def run(self) -> None:
        """Serve until Ctrl+C or `stop`, and then stop the projects that were opened."""
        try:
            super().run()
        finally:
            for server, _ in self._started:
                server.stop()
            for _, thread in self._started:
                thread.join()

    @contextmanager
    def beside(self, server: Server) -> Iterator[None]:
        """Serve in the background of a project's app that the caller runs."""
        self._urls[server.site.project.path.resolve()] = server.url
        thread = threading.Thread(target=self.run)
        thread.start()
        try:
            yield
        finally:
            self.stop()
            thread.join()

    def _add_changes(self, app: FastAPI) -> None:
        @app.post("/open")
        def open_project(request: Request, key: Annotated[str, Form()] = "") -> Response:
            for known in known_projects():
                if known.key == key:
                    return self._enter(request, Project(known.path))
            return _page(request, "That project has been moved or deleted.")

        @app.post("/new")
        def make_project(request: Request, name: Annotated[str, Form()] = "") -> Response:
            try:
                return self._enter(request, new_project(name))
            except CoscoutError as error:
                return _page(request, error.cause, name)

    def _enter(self, request: Request, project: Project) -> Response:
        path = project.path.resolve()
        with self._lock:
            if path not in self._urls:
                limit = self._upload_megabytes
                access = Access(self._token, upload_megabytes=limit, chooser=self.url)
                server = Server(project, LOOPBACK, 0, access)
                self._started.append((server, thread := threading.Thread(target=server.run)))
                thread.start()
                self._urls[path] = server.url
        remember(project)
        # The pages' security policy lets no form be redirected to another port.
        response = render(request, "opening.html", {"name": path.name, "url": self._urls[path]})
        response.headers["Refresh"] = f"0; url={self._urls[path]}"
        return response


def _list_page(request: Request) -> Response:
    return _page(request)


def _page(request: Request, problem: str | None = None, name: str = "") -> Response:
    shown = {"projects": known_projects(), "folder": projects_folder(), "longest": LONGEST_NAME}
    shown |= {"problem": problem, "name": name}
    return render(request, "projects.html", shown, 400 if problem else 200)
