"""From bytes to text."""

from pathlib import Path

from coscout.errors import CoscoutError
from coscout.records.limits import MAX_WHOLE_BYTES, MEGABYTE

# What databases, Excel and Windows write. Given a free choice, a few accents are too little to go by.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """Text with "\\n" for every kind of line end."""
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    ).best()
    if best is None:
        raise CoscoutError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    # Files that were joined together have a byte order mark at each seam.
    text = str(best).replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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
