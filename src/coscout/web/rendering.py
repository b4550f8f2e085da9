"""Rendering pages and error responses, and building their links."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from coscout.report.pages import template_environment
from coscout.web import template_filters

_HEADINGS = {
    401: "This app needs its token",
    403: "That is not allowed here",
    404: "There is nothing at this address",
    413: "That is too much at once",
    500: "Something went wrong",
}


def address(path: str, /, **asked: object) -> str:
    """A path with a query. Lists repeat their name, and what is empty is left out."""
    query = urlencode({name: value for name, value in asked.items() if value}, doseq=True)
    return f"{path}{'&' if '?' in path else '?'}{query}" if query else path


def local_address(request: Request, path: str | None = None, /, **changes: object) -> str:
    """The request's own address with some of its query changed, or its query at another path."""
    asked: dict[str, object] = {
        name: list(filter(None, request.query_params.getlist(name)))
        for name in request.query_params
    }
    # With two slashes in front, a browser would take the path for another site.
    here = path or "/" + quote(request.scope["path"].lstrip("/"))
    return address(here, **asked | changes)


def render(
    request: Request, template: str, shown: Mapping[str, object], status: int = 200
) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(template).render(shown, request=request), status)


def error_response(request: Request, status: int, message: str) -> Response:
    """Why a request has no answer: as a page, or as JSON for a program."""
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    if request.headers.get("hx-request-type") == "partial":  # a whole page has no room there
        return Response(status_code=status, headers={"HX-Refresh": "true"})
    heading = _HEADINGS.get(status, "That did not work")
    site = getattr(request.app.state, "site", None)  # the list of projects has none
    menu = status != 401 and site is not None and site.project.exists()
    shown = {"heading": heading, "message": message, "status": status, "menu": menu}
    return render(request, "error.html", shown, status)


_TEMPLATES = template_environment("coscout.web", template_filters)
_TEMPLATES.globals |= {"address": address, "here": local_address}
# The base template's values, for pages that are shown without a look at the project.
_TEMPLATES.globals |= {"summary": None, "running": None, "editable": False, "menu": False}
_TEMPLATES.globals["projects_page"] = None
