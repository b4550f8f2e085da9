"""A text that is typed on the command line or read from a file."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.errors import CoscoutError

Text = Annotated[
    str | None,
    typer.Argument(metavar="TEXT", help="A phrase, an abstract or a call, or a text file of one."),
]
TextFile = Annotated[
    Path | None, typer.Option("--file", "-f", metavar="FILE", help="Read the text from this file.")
]

_DOCUMENTS = (".txt", ".md", ".pdf", ".doc", ".docx", ".rtf", ".odt", ".pptx", ".xls", ".xlsx")


def given_text(text: str | None, file: Path | None) -> str | None:
    """The text itself, or that of the file which it or `--file` names."""
    from coscout.records import read_text

    if text is not None and file is not None:
        raise CoscoutError("Give the text or --file, not both.")
    if text is not None and _names_file(text):
        file = Path(text)
    if file is None:
        return text
    if file.suffix.lower() in _DOCUMENTS[2:]:
        raise CoscoutError(f"Save {file.name} as plain text first, or paste its text in quotes.")
    return read_text(file)


def _names_file(text: str) -> bool:
    """A document's name is never searched for, even if the file is missing."""
    if len(text.encode(errors="replace")) > 250:
        return False
    return text.lower().endswith(_DOCUMENTS) or (
        not {"/", "."}.isdisjoint(text) and Path(text).is_file()
    )
