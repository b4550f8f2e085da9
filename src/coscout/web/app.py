"""The ASGI app: its routes, middleware and error handlers."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from coscout import AmbiguousName, AmbiguousOrganisation, CoscoutError, Project
from coscout.web import pages
from coscout.web.access import Access
from coscout.web.context import AppState, NoProject
from coscout.web.jobs import INTERNAL_ERROR
from coscout.web.pages.organisations import which_organisation_page
from coscout.web.pages.search import disambiguation_page
from coscout.web.rendering import error_response
from coscout.web.security import HEADERS, SecurityMiddleware
from coscout.web.tokens import access_token

DESCRIPTION = """The answers of the web app, for programs. People are given by name, ORCID or id.
A mistake gives status 400 or 422 and a `detail` that says what to do. Send the token, which
`coscout token` prints, as `Authorization: Bearer TOKEN`."""

# The Windows registry can call a script plain text, which a browser then refuses to run.
STATIC_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def create_app(project: Project, access: Access | None = None) -> FastAPI:
    """An ASGI app for the project, which need not exist yet.

    By default it serves this machine, and asks for `access_token(project)`.
    """
    site = AppState(project, access or Access(access_token(project)))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        site.close()

    app = guarded_app(
        site.access, description=DESCRIPTION, lifespan=lifespan, openapi_url="/api/openapi.json"
    )
    app.state.site = site
    app.exception_handler(CoscoutError)(_user_error)
    for module in iter_modules(pages.__path__, f"{pages.__name__}."):
        router = import_module(module.name).router
        for route in router.routes:
            route.include_in_schema = route.path.startswith("/api/")
        app.include_router(router)
    return app


def guarded_app(access: Access, **settings: Any) -> FastAPI:
    """An app with the checks of `access`, error pages and static files, and no routes yet."""
    app = FastAPI(
        title="coscout",
        version=version("coscout"),
        docs_url=None,  # FastAPI's two documentation pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        # Traces would hold people's names, and nothing is to leave the machine.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        **settings,
    )
    app.exception_handler(RequestValidationError)(_validation_error)
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(Exception)(_server_error)
    app.add_middleware(SecurityMiddleware, access)
    for ending, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app.mount(
        "/static", StaticFiles(packages=[("coscout.web", "static"), ("coscout.report", "static")])
    )
    return app


def _user_error(request: Request, error: CoscoutError) -> Response:
    if not request.scope["path"].startswith("/api/"):
        if isinstance(error, NoProject):
            return RedirectResponse("/", 303)
        if isinstance(error, AmbiguousName) and request.method == "GET":
            return disambiguation_page(request, error)
        if isinstance(error, AmbiguousOrganisation) and request.method == "GET":
            return which_organisation_page(request, error)
        if isinstance(error, AmbiguousName):
            advice = "Go back, and choose one from the list that opens as you type."
            return error_response(request, 400, f"“{error.typed}” fits several people. {advice}")
    return error_response(request, 400, request.app.state.site.public_message(error))


def _validation_error(request: Request, error: RequestValidationError) -> Response:
    faults = (
        f"{str(fault['loc'][-1]).replace('_', ' ').capitalize()}: {fault['msg'].lower()}."
        for fault in error.errors()
    )
    return error_response(request, 422, " ".join(faults))


def _http_error(request: Request, error: HTTPException) -> Response:
    missing = error.detail == "Not Found"
    advice = "Check the address, or start again from the first page." if missing else error.detail
    return error_response(request, error.status_code, advice)


def _server_error(request: Request, error: Exception) -> Response:
    response = error_response(request, 500, INTERNAL_ERROR)
    response.headers.update(HEADERS)  # this answer is made outside the middleware
    return response
