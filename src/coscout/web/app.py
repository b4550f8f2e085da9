"""The app: its pages behind the guard, and how each kind of mistake is told."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from coscout.corpus import AmbiguousName
from coscout.errors import CoscoutError
from coscout.project import Project
from coscout.web.access import Access
from coscout.web.context import NoProject, Site
from coscout.web.guard import HEADERS, Guard
from coscout.web.jobs import FAULT
from coscout.web.pages import ROUTERS
from coscout.web.pages.search import which_one
from coscout.web.rendering import refusal
from coscout.web.tokens import access_token

DESCRIPTION = """The answers of the web app, for programs. People are given by name, ORCID or id.
A mistake gives status 400 or 422 and a `detail` that says what to do. Send the token, which
`coscout token` prints, as `Authorization: Bearer TOKEN`."""


def create_app(project: Project, access: Access | None = None) -> FastAPI:
    """An ASGI app for the project, which need not exist yet.

    By default it serves this machine, and asks for `access_token(project)`.
    """
    site = Site(project, access or Access(access_token(project)))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        site.close()

    app = FastAPI(
        title="coscout",
        description=DESCRIPTION,
        version=version("coscout"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's two documentation pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        # Traces would hold people's names, and nothing is to leave the machine.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site
    app.exception_handler(CoscoutError)(_mistake)
    app.exception_handler(RequestValidationError)(_bad_value)
    app.exception_handler(HTTPException)(_no_such_page)
    app.exception_handler(Exception)(_fault)
    app.add_middleware(Guard, site.access)
    app.mount("/static", StaticFiles(packages=[("coscout.web", "static")]))
    for router in ROUTERS:
        app.include_router(router)
    return app


def _mistake(request: Request, error: CoscoutError) -> Response:
    if not request.scope["path"].startswith("/api/"):
        if isinstance(error, NoProject):
            return RedirectResponse("/", 303)
        if isinstance(error, AmbiguousName) and request.method == "GET":
            return which_one(request, error)
        if isinstance(error, AmbiguousName):
            advice = "Go back, and choose one from the list that opens as you type."
            return refusal(request, 400, f"“{error.typed}” fits several people. {advice}")
    return refusal(request, 400, request.app.state.site.tidy(error))


def _bad_value(request: Request, error: RequestValidationError) -> Response:
    faults = (
        f"{str(fault['loc'][-1]).replace('_', ' ').capitalize()}: {fault['msg'].lower()}."
        for fault in error.errors()
    )
    return refusal(request, 422, " ".join(faults))


def _no_such_page(request: Request, error: HTTPException) -> Response:
    missing = error.detail == "Not Found"
    advice = "Check the address, or start again from the first page." if missing else error.detail
    return refusal(request, error.status_code, advice)


def _fault(request: Request, error: Exception) -> Response:
    response = refusal(request, 500, FAULT)
    response.headers.update(HEADERS)  # this answer is made outside the guard
    return response
