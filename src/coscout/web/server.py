"""Listening on a port."""

import errno
import os
import socket
import threading

import uvicorn
from fastapi import FastAPI

from coscout.errors import CoscoutError
from coscout.project import Project
from coscout.web.access import MEGABYTE, Access
from coscout.web.app import create_app
from coscout.web.context import AppState
from coscout.web.rendering import address

# A shared address carries its whole question, which may be a call for proposals and a roster.
LONGEST_REQUEST_HEAD = 2 * MEGABYTE


class Listener:
    """It holds its port from the start, so `url` can be opened before `run` is called."""

    def __init__(self, app: FastAPI, host: str, port: int, token: str | None) -> None:
        self._socket = _listen(host, port)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        name = f"[{name}]" if ":" in name else name
        self.origin = f"http://{name}:{self._socket.getsockname()[1]}"
        self.url = self.origin + address("/", token=token)
        config = uvicorn.Config(
            app,
            http="h11",
            ws="none",
            h11_max_incomplete_event_size=LONGEST_REQUEST_HEAD,
            log_level="warning",
            access_log=False,  # addresses hold names, calls and the token
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl+C or `stop`."""
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


class Server(Listener):
    """A project's app on a port."""

    def __init__(self, project: Project, host: str, port: int, access: Access) -> None:
        app = create_app(project, access)
        self.site: AppState = app.state.site
        super().__init__(app, host, port, access.token)

    def run(self) -> None:
        threading.Thread(target=self.site.warm, daemon=True).start()
        super().run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CoscoutError(
                f"Port {port} is taken, perhaps by another `coscout serve`. "
                "Stop that, or choose another port with --port."
            ) from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown name"
        raise CoscoutError(
            f"Cannot listen on {host}, port {port} ({cause}). "
            "Give one of this machine's addresses with --host, and a --port above 1023."
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
