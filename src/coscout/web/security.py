"""Middleware that checks a request's host, token, origin and size, and sets security headers."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from coscout.web.access import MEGABYTE, Access, cookie_for, matches
from coscout.web.rendering import error_response, local_address

UPLOAD_PATH = "/data/files"
ROUND_PATH = "/assign"
LIST_PATH = "/api/list"  # turns a sheet into text and keeps nothing, so it is no change
DOCUMENT_PATH = "/api/document"  # likewise for a call
FORM_MEGABYTES = 10
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        answer: ASGIApp = (
            self._check_host(request)
            or self._check_token(request)
            or self._check_change(request)
            or RequestBodyLimitMiddleware(self.app, self._megabytes(request) * MEGABYTE)
        )
        await answer(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> Response | None:
        if self.access.knows(request.headers.get("host", "")):
            return None
        advice = "coscout does not answer to this name. Start it with --allow-host NAME to add it."
        return PlainTextResponse(advice, 421)

    def _check_token(self, request: Request) -> Response | None:
        """A token in the address moves to a cookie, so that shared links do not carry it."""
        token = self.access.token
        if token is None or request.scope["path"].startswith("/static/"):
            return None
        cookie = f"coscout-{request.url.port or 0}"  # cookies are shared by a host's ports
        _, port = request.scope.get("server") or (None, None)  # no header can choose this one
        offered = request.query_params.get("token", "").strip()
        if request.method == "GET" and matches(offered, token):
            response = RedirectResponse(local_address(request, token=None), 303)
            secure = request.url.scheme == "https"
            response.set_cookie(cookie, cookie_for(token, port), httponly=True, secure=secure)
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ").strip()
        if matches(bearer, token) or matches(request.cookies.get(cookie), cookie_for(token, port)):
            return None
        advice = (
            "Whoever runs coscout has the token: it is in the address that `coscout serve` prints, "
            "and `coscout token` gives it."
        )
        if request.scope["path"].startswith("/api/"):
            advice += " Send it as `Authorization: Bearer TOKEN`."
        wrong = "That token is wrong. " if offered or bearer else ""
        challenge = error_response(request, 401, wrong + advice)
        challenge.headers["WWW-Authenticate"] = "Bearer"
        return challenge

    def _check_change(self, request: Request) -> Response | None:
        if request.method in ("GET", "HEAD"):
            return None
        if _is_cross_site(request):
            return error_response(
                request, 403, "Another site asked for this change, so it was not made."
            )
        if self.access.read_only and request.scope["path"] not in (LIST_PATH, DOCUMENT_PATH):
            return error_response(
                request, 403, "This app is read-only. Ask whoever runs it for changes."
            )
        length, limit = request.headers.get("content-length", ""), self._megabytes(request)
        if length.isdecimal() and int(length) > limit * MEGABYTE:
            advice = (
                f"At most {limit:,} MB can be sent at once. Zip the files, or add them in turns."
            )
            return error_response(request, 413, advice)
        return None

    def _megabytes(self, request: Request) -> int:
        uploading = request.scope["path"] in (UPLOAD_PATH, ROUND_PATH)
        return self.access.upload_megabytes if uploading else FORM_MEGABYTES


def _is_cross_site(request: Request) -> bool:
    """Browsers send one of these two headers with every change. Other programs send neither."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers["host"]
