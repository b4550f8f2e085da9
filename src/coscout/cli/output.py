"""Results on standard output, or in the file that the user asked for."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coscout import progress
from coscout.cli.terminal import printable

if TYPE_CHECKING:
    import polars as pl
    from rich.console import Console

SHOWN_ROWS = 200
PIPED_WIDTH = 160


def console() -> "Console":
    """A console for which text is only text."""
    from rich.console import Console

    screen = Console(markup=False, emoji=False, highlight=False)
    if not screen.is_terminal and screen.width == 80:
        screen.width = PIPED_WIDTH
    return screen


def say(text: str, style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def show(
    table: "pl.DataFrame",
    output: Path | None,
    *,
    title: str | None = None,
    columns: Sequence[str] | None = None,
    formats: Mapping[str, str] | None = None,
) -> None:
    """Write the whole table to `output`, or else print its `columns`.

    `formats` gives a column's format specification, such as ".1%".
    """
    if output is None:
        _print(table.select(columns or table.columns), title, formats or {})
    else:
        save([table], output)


def save(pieces: "Iterable[pl.DataFrame]", output: Path, unit: str = "row") -> None:
    from coscout.report.tables import write_pieces

    rows = write_pieces(pieces, output)
    progress.note(f"Wrote {rows:,} {unit}{'s' * (rows != 1)} to {output}.")


def _print(table: "pl.DataFrame", title: str | None, formats: Mapping[str, str]) -> None:
    from rich import box
    from rich.table import Table

    from coscout.report.tables import flatten

    def cell(name: str, value: object) -> str:
        if value is None:
            return ""
        return printable(
            format(value, formats.get(name, ".4g" if isinstance(value, float) else ""))
        )

    shown = flatten(table.head(SHOWN_ROWS))
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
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
    if len(table) > SHOWN_ROWS:
        progress.note(f"{len(table) - SHOWN_ROWS:,} more rows are not shown: use --output FILE.")
