"""Results on standard output, or in the file that the user asked for."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table

from coscout import progress
from coscout.cli.terminal import printable
from coscout.report import wording

if TYPE_CHECKING:
    import polars as pl

SHOWN_ROWS = 200
PIPED_WIDTH = 160
_FORMATS: dict[str, Callable[[Any], str]] = {  # by column
    "chance": wording.chance,
    "probability": wording.chance,
    "recent_title": wording.shortened,
}


def console() -> Console:
    """A console that interprets no markup or emoji codes in what it prints."""
    screen = Console(markup=False, emoji=False, highlight=False)
    if not screen.is_terminal and screen.width == 80:
        screen.width = PIPED_WIDTH
    return screen


def say(text: str, style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def save(pieces: "Iterable[pl.DataFrame]", output: Path, unit: str = "row") -> None:
    from coscout.report.tables import write_pieces

    rows = write_pieces(pieces, output)
    progress.note(f"Wrote {wording.counted(rows, unit)} to {output}.")


def save_sheets(sheets: Mapping[str, "pl.DataFrame"], output: Path) -> None:
    from coscout.report.tables import write_sheets

    write_sheets(sheets, output)
    written = list(sheets)[: None if output.suffix.lower() == ".xlsx" else 1]
    progress.note(f"Wrote {', '.join(written)} to {output}.")


def plain_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def note_unshown(table: "pl.DataFrame") -> None:
    if (more := len(table) - SHOWN_ROWS) > 0:
        progress.note(
            f"Not shown: {wording.counted(more, 'more row')}. --output FILE writes them all."
        )


def print_table(table: "pl.DataFrame", title: str | None = None, floats: str = ".4g") -> None:
    from coscout.report.tables import flatten

    def cell(name: str, value: object) -> str:
        if value is None:
            return ""
        if name in _FORMATS:
            return _FORMATS[name](value)
        return printable(format(value, floats if isinstance(value, float) else ""))

    shown = flatten(table.head(SHOWN_ROWS))
    grid = plain_table()
    for name, kind in shown.schema.items():
        is_id = name == "id" or name.endswith("_id")
        grid.add_column(
            name.replace("_", " "),
            justify="right" if kind.is_numeric() else "left",
            style="dim" if is_id else None,
            no_wrap=is_id,
            overflow="fold",
        )
    for row in shown.iter_rows(named=True):
        grid.add_row(*(cell(name, value) for name, value in row.items()))
    if title:
        say(title, "bold")
    console().print(grid)
    note_unshown(table)


def show(
    table: "pl.DataFrame",
    output: Path | None,
    printer: "Callable[[pl.DataFrame], None]" = print_table,
    empty: str = "",
) -> None:
    """Write the whole table to `output`, or else print it, or say `empty` if it has no rows."""
    if output is not None:
        save([table], output)
    elif empty and table.is_empty():
        say(empty)
    else:
        printer(table)
