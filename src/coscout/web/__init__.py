"""The web app. It asks `Project` and shows the answers; it holds no logic of its own."""

from coscout.web.access import Access
from coscout.web.app import create_app
from coscout.web.server import Server
from coscout.web.tokens import access_token

__all__ = ["Access", "Server", "access_token", "create_app"]
