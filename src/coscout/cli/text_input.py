"""A text that is typed on the command line or read from a file."""

from pathlib import Path
from typing import Annotated

import typer

from coscout.errors import CoscoutError

Text = Annotated[
    str | None,
    typer.Argument(metavar="TEXT", help="A phrase, an abstract or a call, or a file of one."),
]
TextFile = Annotated[
    Path | None,
    typer.Option("--file", "-f", metavar="FILE", help="Read the text from a .txt, .docx or .pdf."),
]


def given_text(text: str | None, file: Path | None) -> str | None:
    """The text itself, or that of the file which it or `--file` names."""
    from coscout.records.files.documents import read_document

    if text is not None and file is not None:
        raise CoscoutError("Give the text or --file, not both.")
    if text is not None and _names_file(text):
        file = Path(text)
    if file is not None and file.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise CoscoutError(
            f"{file.name} is a sheet. `coscout experts --each FILE` answers each of its rows."
        )
    return text if file is None else read_document(file)


def _names_file(text: str) -> bool:
    """A document's name is never searched for, even if the file is missing."""
    from coscout.records.files.documents import ENDINGS, OTHER_ENDINGS

    if len(text.encode(errors="replace")) > 250:
        return False
    return text.lower().endswith(ENDINGS + OTHER_ENDINGS) or (
        not {"/", "."}.isdisjoint(text) and Path(text).is_file()
    )
