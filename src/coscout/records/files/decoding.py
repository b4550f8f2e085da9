"""From bytes to text."""

import codecs
from pathlib import Path
from typing import TYPE_CHECKING

from coscout.errors import CoscoutError
from coscout.records.files.limits import MAX_WHOLE_BYTES, MEGABYTE

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# What databases, Excel and Windows write. A few accents are too little to choose freely by.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SELDOM = 1000  # once in so many bytes


def decode(data: bytes, name: str) -> str:
    """Text with "\\n" for every kind of line end."""
    return plain_lines(to_utf8(data, name)).decode()


def to_text(data: bytes, name: str) -> str:
    return str(_encoding(data, name))


def to_utf8(data: bytes, name: str) -> bytes:
    match = _encoding(data, name)
    return data if match.encoding == "utf_8" else str(match).encode()


def plain_lines(data: bytes) -> bytes:
    """With "\\n" for every line end, and less the byte order marks at the seams of joined files."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return substituted(data, codecs.BOM_UTF8, b"")


def substituted(data: bytes, old: bytes, new: bytes) -> bytes:
    """`replace` for what is seldom there: one byte is sought many times faster than several."""
    kept: list[memoryview] = []
    view, start, at = memoryview(data), 0, -1
    for _ in range(len(data) // _SELDOM):
        if (at := data.find(old[0], at + 1)) < 0:
            return new.join([*kept, view[start:]]) if kept else data
        if data.startswith(old, at):
            kept.append(view[start:at])
            start = at + len(old)
    return data.replace(old, new)


def _encoding(data: bytes, name: str) -> "CharsetMatch":
    from charset_normalizer import from_bytes

    # No text is too untidy: the first encoding in which the bytes are valid is the one.
    matches = from_bytes(
        data, 1, 32, threshold=1000, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    if not matches:
        raise CoscoutError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return min(matches, key=lambda match: _ENCODINGS.index(match.encoding))


def read_bytes(path: Path) -> bytes:
    """A small file's content."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_WHOLE_BYTES + 1)
    except OSError as error:
        raise unopened(path, error) from None
    if len(data) > MAX_WHOLE_BYTES:
        raise CoscoutError(f"{path} is over the limit of {MAX_WHOLE_BYTES // MEGABYTE} MB.")
    return data


def read_text(path: str | Path) -> str:
    """A text file as the user saved it."""
    text = decode(read_bytes(Path(path)), str(path))
    if "\0" in text:
        raise CoscoutError(f"{path} is not a text file. Save it as plain text in UTF-8.")
    return text


def unopened(path: Path, error: OSError) -> CoscoutError:
    if isinstance(error, FileNotFoundError):
        return CoscoutError(f"There is no file or folder {path}. Check the name.")
    return CoscoutError(f"{path} cannot be read: {error.strerror or error}.")
