"""Asking a web service: at its pace, again after a passing failure, and without showing the key."""

import json
import os
import re
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from time import monotonic, sleep
from typing import Self, TypeVar

import httpx
import truststore

from coscout import progress
from coscout.errors import CoscoutError

T = TypeVar("T")

BACKOFF = (1, 2, 4, 8, 16, 32)  # seconds before each further attempt
LONGEST_WAIT = 300  # a service that asks for more has a spent budget
SHORT_WAIT = 10
TIMEOUT = httpx.Timeout(120, connect=10)
RESUME = "What has arrived is kept: run the same fetch again to go on."

_ERROR = re.compile(r'(?is)<error>([^<]*)|"error"\s*:\s*"([^"]*)')
_MESSAGE = re.compile(r'"message"\s*:\s*("(?:[^"\\]|\\.)*")')
# An explanation that asks the user to do something, where waiting will hardly help.
_ADVICE = re.compile(r"(?i)\bnarrow|\bsimplif|\b(?:free|an?) (?:api )?key\b")

_turns: dict[str, float] = {}  # by address: when its next request may start, from any thread
_turns_lock = threading.Lock()


class BudgetSpent(CoscoutError):
    """The service will answer no more for now."""


class Refused(CoscoutError):
    """The service finds fault with a request, so that asking again is of no use."""


class TransientError(Exception):
    """A failure that may pass. One that is `doubtful` is given a single, short chance to."""

    def __init__(self, reason: str, wait: float = 0, *, doubtful: bool = False) -> None:
        super().__init__(reason)
        self.wait, self.doubtful = wait, doubtful


@dataclass(frozen=True)
class Provider:
    """A service, and the environment variables that hold another address for it and its key."""

    name: str
    default_address: str
    address_variable: str
    key_variable: str
    key_page: str

    def address(self) -> str:
        address = os.environ.get(self.address_variable, "").strip() or self.default_address
        if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", address):
            raise CoscoutError(
                f"Fetching from {self.name} is switched off, as {self.address_variable} is set "
                "to something other than a web address. Unset it to fetch."
            )
        return address

    @property
    def key_advice(self) -> str:
        return f"Get a free key at {self.key_page} and set {self.key_variable}."

    def key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip().strip("\"'")
        if not re.fullmatch(r"[\w.~-]*", key, re.ASCII):
            raise CoscoutError(
                f"{self.key_variable} holds characters that no key has. Copy it anew."
            )
        return key


class Service:
    """A connection to a provider, making at most `rate` requests a second."""

    def __init__(self, provider: Provider, rate: float) -> None:
        self.rate = rate
        self._provider, self._address, self._key = provider, provider.address(), provider.key()
        self._has_answered = False
        try:
            self._client = httpx.Client(
                base_url=self._address,
                headers={"User-Agent": "coscout"},
                timeout=TIMEOUT,
                verify=_trusted(),
            )
        except (httpx.InvalidURL, ImportError, OSError, ValueError) as error:
            raise CoscoutError(
                f"Cannot connect to {provider.name} ({type(error).__name__}). Check "
                f"{provider.address_variable}, HTTPS_PROXY and SSL_CERT_FILE."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(
        self, send: Callable[[httpx.Client], httpx.Response], read: Callable[[httpx.Response], T]
    ) -> T:
        """What `read` makes of the reply to `send`. A `TransientError` has it sent again."""
        pauses, doubts = iter(BACKOFF), 0
        while True:
            try:
                return read(self._attempt(send))
            except TransientError as failure:
                reason, asked = self.quote(str(failure)), failure.wait
                doubts += failure.doubtful
                if failure.doubtful and (doubts > 1 or asked > SHORT_WAIT):
                    raise self._turned_down(reason) from None
            pause = next(pauses, None)
            if pause is None:
                raise CoscoutError(f"{self._provider.name} keeps failing ({reason}). {RESUME}")
            _pause(f"Waiting to ask {self._provider.name} again ({reason})", max(pause, asked))

    def quote(self, text: str) -> str:
        """A service's words on one short line, less the key, which its errors repeat."""
        hidden = text.replace(self._key, "<key>") if self._key else text
        return " ".join(hidden.split())[:500].rstrip(".")

    def bad_key(self) -> CoscoutError:
        name, variable = self._provider.name, self._provider.key_variable
        if not self._key:
            return CoscoutError(f"{name} asks for a key. {self._provider.key_advice}")
        return CoscoutError(f"{name} does not accept the key in {variable}. Correct or unset it.")

    def slow_down(self, said: str) -> None:
        """A service whose refusals tell of a slower pace takes it up here."""

    def _attempt(self, send: Callable[[httpx.Client], httpx.Response]) -> httpx.Response:
        self._await_turn()
        try:
            response = _cancellable(lambda: send(self._client))
        except httpx.RequestError as error:
            reason = str(error) or type(error).__name__
            unreached = httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError
            if self._has_answered or not isinstance(error, unreached):
                raise TransientError(reason) from None
            raise CoscoutError(
                f"Cannot reach {self._provider.name} at {self._client.base_url.host} "
                f"({self.quote(reason)}). Check the connection, and HTTPS_PROXY if you need one."
            ) from None
        self._has_answered = True
        status = response.status_code
        if status == httpx.codes.UNAUTHORIZED:
            raise self.bad_key()
        if status in (httpx.codes.FORBIDDEN, httpx.codes.TOO_MANY_REQUESTS) or status >= 500:
            said, seconds = explanation(response), _asked_wait(response.headers)
            if seconds > LONGEST_WAIT:
                raise self._spent(status, seconds, said)
            self.slow_down(said)
            is_pace = status == httpx.codes.TOO_MANY_REQUESTS and seconds <= SHORT_WAIT
            reason = f"HTTP {status}: {said}" if said else f"HTTP {status} {response.reason_phrase}"
            raise TransientError(
                reason, seconds, doubtful=not is_pace and bool(_ADVICE.search(said))
            )
        return response

    def _turned_down(self, reason: str) -> CoscoutError:
        hint = f" {self._provider.key_advice}" if "key" in reason and not self._key else ""
        return CoscoutError(
            f"{self._provider.name} turns the request down ({reason}).{hint} "
            "What has arrived is kept."
        )

    def _await_turn(self) -> None:
        with _turns_lock:
            now = monotonic()
            turn = max(now, _turns.get(self._address, now))
            # The margin allows for requests that arrive closer together than they left.
            _turns[self._address] = turn + 1.1 / self.rate
        sleep(turn - now)

    def _spent(self, status: int, seconds: float, said: str) -> BudgetSpent:
        name, then = self._provider.name, datetime.now(UTC) + timedelta(seconds=seconds + 59)
        until = f"until {then:%H:%M} UTC on {then:%Y-%m-%d}"
        until += f" ({self.quote(said)})" if said else ""
        if status >= 500:
            return BudgetSpent(f"{name} is out of service {until}. {RESUME}")
        hint = "" if self._key else f" A key allows more. {self._provider.key_advice}"
        return BudgetSpent(f"Your budget at {name} is spent {until}. {RESUME}{hint}")


def explanation(response: httpx.Response) -> str:
    """The words of an error in XML or JSON, either of which may be malformed; or nothing."""
    if message := _MESSAGE.search(response.text):
        with suppress(ValueError):
            return str(json.loads(message[1], strict=False))
    error = _ERROR.search(response.text)
    return (error[1] or error[2] or "") if error else ""


def _trusted() -> ssl.SSLContext:
    """The system's certificates, among which a network that inspects TLS has put its own."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return httpx.create_ssl_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _cancellable(send: Callable[[], httpx.Response]) -> httpx.Response:
    """Wait for the reply in another thread, which a cancelled fetch leaves to its timeout."""
    reply: Future[httpx.Response] = Future()

    def run() -> None:
        try:
            reply.set_result(send())
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([reply], timeout=0.2).done:
        progress.check()
    return reply.result()


def _asked_wait(headers: httpx.Headers) -> float:
    """The seconds that a refusal asks for, up to a week."""
    asked = headers.get("Retry-After", "")
    if not asked and headers.get("X-RateLimit-Remaining") == "0":
        asked = headers.get("X-RateLimit-Reset", "")
    try:
        is_seconds = re.fullmatch(r"[\d.]+", asked)
        seconds = (
            float(asked)
            if is_seconds
            else (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
        )
    except (TypeError, ValueError):
        return 0
    return min(seconds, timedelta(weeks=1).total_seconds())


def _pause(label: str, seconds: float) -> None:
    """Sleep in short steps, between which the listener can cancel."""
    steps = int(seconds * 4) + 1
    with progress.task(label, steps) as advance:
        for _ in range(steps):
            sleep(0.25)
            advance(1)
