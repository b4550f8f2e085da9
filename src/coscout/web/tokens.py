"""The app's token: kept for its user alone, and handed to their browser."""

import hashlib
import html
import os
import secrets
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.files.locks import locked
from coscout.project import Project

VARIABLE = "COSCOUT_TOKEN"
BROWSER_SECONDS = 120  # for a browser to start and read its first page


def settings_folder() -> Path:
    return Path(typer.get_app_dir("coscout"))


def access_token(project: Project, *, read_only: bool = False, new: bool = False) -> str:
    """`COSCOUT_TOKEN`, or else the token that this user keeps for the project.

    It is made on first use, and again if `new`. The read-only app has a token of its own, so that
    its visitors cannot enter an editable one. Neither is in the project, which gets shared.
    """
    if given := os.environ.get(VARIABLE, "").strip():
        if new:
            raise CoscoutError(f"The token comes from {VARIABLE}. Change or unset that.")
        return given
    folder = settings_folder() / "tokens"
    name = hashlib.sha256(os.fsencode(project.path.resolve())).hexdigest()[:32]
    path = folder / (f"{name}-read-only" if read_only else name)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)  # a copy or a restored backup may have opened it
        with locked(folder / ".lock", "Waiting for the token"):
            if new or not path.exists():
                with replacing(path) as draft:
                    draft.touch(mode=0o600)
                    draft.write_text(secrets.token_hex(24), "ascii")
            return path.read_text("ascii", errors="replace").strip()
    except OSError as error:
        raise CoscoutError(
            f"The app's token cannot be kept in {folder} ({error.strerror}). "
            f"Set {VARIABLE} to 16 or more letters and digits."
        ) from None


@contextmanager
def opening_browser(url: str) -> Iterator[None]:
    """Open an address that holds the token, by way of a private file that redirects to it.

    Every user of a machine can list a browser's command line. The file lies in the home folder,
    since a browser in a snap can read neither the temporary folder nor a hidden one.
    """
    handle, name = tempfile.mkstemp(prefix="coscout-open-", suffix=".html", dir=Path.home())
    page = Path(name)
    expiry = threading.Timer(BROWSER_SECONDS, page.unlink, kwargs={"missing_ok": True})
    try:
        with open(handle, "w", encoding="utf-8") as file:  # noqa: PTH123 (a descriptor)
            file.write(
                '<!doctype html><meta charset="utf-8"><title>coscout</title>'
                f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">'
                f'<a href="{html.escape(url)}">Open coscout</a>'
            )
        expiry.start()
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
    finally:
        expiry.cancel()
        page.unlink(missing_ok=True)
