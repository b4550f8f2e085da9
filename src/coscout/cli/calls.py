"""What the commands about a call for proposals share: its text, and results of several tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coscout import progress
from coscout.cli.output import show
from coscout.errors import CoscoutError

if TYPE_CHECKING:
    import polars as pl

Text = Annotated[
    str | None,
    typer.Argument(help="A phrase, an abstract or a call for proposals, or a text file of one."),
]
TextFile = Annotated[
    Path | None, typer.Option("--file", "-f", metavar="FILE", help="Read the text from this file.")
]
Years = Annotated[
    int,
    typer.Option(metavar="N", min=1, help="Conflicts count from the corpus's last N years."),
]

_DOCUMENTS = (".txt", ".md", ".pdf", ".doc", ".docx", ".rtf", ".odt", ".pptx", ".xls", ".xlsx")


def call_text(text: str | None, file: Path | None) -> str | None:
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


def write_sheets(sheets: Mapping[str, "pl.DataFrame"], output: Path) -> None:
    """Excel gets every table, and the other formats the first."""
    from coscout.report.tables import check_output, write_workbook

    if check_output(output) == ".xlsx":
        write_workbook(sheets, output)
        progress.note(f"Wrote {', '.join(sheets)} to {output}.")
    else:
        show(next(iter(sheets.values())), output)


def first_paper() -> "pl.Expr":
    """The best of a row's `papers`, for a terminal that has no room for more."""
    import polars as pl

    paper = pl.col("papers").list.first().struct
    return pl.format("{} ({})", paper.field("title").str.strip_chars_end("."), paper.field("year"))


def _names_file(text: str) -> bool:
    """A document's name is never searched for, even if the file is missing."""
    if len(text.encode(errors="replace")) > 250:
        return False
    return text.lower().endswith(_DOCUMENTS) or (
        not {"/", "."}.isdisjoint(text) and Path(text).is_file()
    )
