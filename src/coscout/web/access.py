"""Who may reach the app, and what they may do there."""

import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass

from coscout.errors import CoscoutError

MEGABYTE = 1 << 20
UPLOAD_MEGABYTES = 1024
SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Access:
    """A token of None admits every user of this machine: it is for a server that checks them."""

    token: str | None
    names: frozenset[str] = frozenset()  # what the Host header may say, beside this machine
    read_only: bool = False
    upload_megabytes: int = UPLOAD_MEGABYTES
    chooser: str | None = None  # the address, with its token, of the list of the user's projects

    def __post_init__(self) -> None:
        if self.chooser and (self.names or self.read_only or self.token is None):
            raise CoscoutError("Only a user's own app may lead to the list of their projects.")
        if self.token is None and self.names:
            raise CoscoutError("An app that other machines can reach needs a token.")
        if self.token is not None and not re.fullmatch(
            rf"[\w.~-]{{{SHORTEST_TOKEN},}}", self.token, re.A
        ):
            raise CoscoutError(
                f"A token is {SHORTEST_TOKEN} or more letters, digits, dots or dashes. "
                "Give none to have one made, or replace a kept one with `coscout token --new`."
            )

    @classmethod
    def at(
        cls,
        host: str,
        token: str,
        names: Sequence[str] = (),
        read_only: bool = False,
        upload_megabytes: int = UPLOAD_MEGABYTES,
    ) -> "Access":
        """For an app that listens on `host`."""
        known = {host_name(name) for name in names}
        if not is_loopback(host):
            known |= {host.lower(), socket.gethostname().lower()}
        return cls(token.strip(), frozenset(known), read_only, upload_megabytes)

    def knows(self, host_header: str) -> bool:
        """A foreign name is refused, since a web page can point its own name at this machine."""
        name = host_name(host_header)
        return is_loopback(name) or name in self.names or (bool(self.names) and _is_address(name))


def cookie_for(token: str, port: int | None) -> str:
    """What a browser keeps in the token's place.

    A browser sends a host's cookies to all its ports. So this does not give the token away, and
    it opens the app on one port only.
    """
    return hmac.new(token.encode(), f"cookie {port}".encode(), "sha256").hexdigest()


def matches(offered: str | None, secret: str) -> bool:
    return secrets.compare_digest((offered or "").encode(errors="replace"), secret.encode())


def host_name(host_header: str) -> str:
    """The name or address in "Example.org:8000" or "[::1]:8000"."""
    return re.sub(r":\d*$", "", host_header.lower()).removeprefix("[").removesuffix("]")


def is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ipaddress.ip_address(name).is_loopback)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
