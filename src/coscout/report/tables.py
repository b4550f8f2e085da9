"""Writing a result as CSV, Excel, JSON or Parquet."""

import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, BinaryIO

import polars as pl
import polars.selectors as cs

from coscout import progress
from coscout.errors import CoscoutError
from coscout.files.atomic import DRAFT_PREFIX, move
from coscout.files.results import saving
from coscout.report.wording import citation

if TYPE_CHECKING:
    import xlsxwriter

TABLE_SUFFIXES = (".csv", ".xlsx", ".json", ".parquet", ".tsv")
ROWS_AT_ONCE = 500_000
EXCEL_ROWS = 1_048_575
EXCEL_CELL = 32_767


def check_output(path: Path, suffixes: tuple[str, ...] = TABLE_SUFFIXES) -> str:
    """The format of `path`, or an error if it cannot be written. Call it before long work."""
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise CoscoutError(f"Cannot tell the format of {path}: end it in {', '.join(suffixes)}.")
    if path.is_dir():
        raise CoscoutError(f"{path} is a folder. Name a file to write.")
    if file := next((parent for parent in path.parents if parent.is_file()), None):
        raise CoscoutError(f"{file} is a file, so nothing can be written inside it.")
    return suffix


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, and make its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with saving(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def write_table(table: pl.DataFrame, path: Path) -> None:
    write_pieces([table], path)


def write_sheets(sheets: Mapping[str, pl.DataFrame], path: Path, notes: Sequence[str] = ()) -> None:
    """Write every table to an Excel workbook, or the first to a file of another format.

    `notes` become a last sheet, or the first cell of a last column.
    """
    if check_output(path) == ".xlsx":
        # A note may name thousands of people, and a cell holds only so much.
        lines = [line for note in notes for line in textwrap.wrap(note, EXCEL_CELL)]
        _write_workbook(
            {**sheets, "notes": pl.DataFrame({"notes": lines})} if lines else sheets, path
        )
    else:
        table, joined = next(iter(sheets.values())), pl.DataFrame({"notes": [" ".join(notes)]})
        write_table(pl.concat([table, joined], how="horizontal_extend") if notes else table, path)


def write_pieces(pieces: Iterable[pl.DataFrame], path: Path) -> int:
    """Write one or more pieces of a table in the format that the ending names; gives its rows.

    Any earlier file is replaced in one step. Only Excel needs the whole table in memory.
    """
    suffix = check_output(path)
    if suffix == ".xlsx":
        table = pl.concat(pieces)
        _write_workbook({"coscout": table}, path)
        return len(table)
    path.parent.mkdir(parents=True, exist_ok=True)
    with saving(path) as draft:
        if suffix == ".parquet":
            return _write_parquet(pieces, draft)
        with draft.open("wb") as file:
            if suffix == ".json":
                return _write_json(pieces, file)
            return _write_text(pieces, file, "," if suffix == ".csv" else "\t")


def _write_workbook(sheets: Mapping[str, pl.DataFrame], path: Path) -> None:
    """Write an Excel sheet for each table. Text is never a formula or a link."""
    import xlsxwriter

    if (rows := max(map(len, sheets.values()))) > EXCEL_ROWS:
        raise CoscoutError(f"{rows:,} rows do not fit in an Excel sheet. Write .csv or .parquet.")
    options = {
        "constant_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd",
    }
    # XlsxWriter leaves its files open when it fails, and closing them would fail again later. So it
    # packs the workbook in memory, and keeps its rows in a folder that is removed whatever happens.
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(packed, options | {"tmpdir": folder})
        try:
            for name, table in sheets.items():
                _write_sheet(book, name, table)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
    write_file(path, packed.getvalue())


def _write_sheet(book: "xlsxwriter.Workbook", name: str, table: pl.DataFrame) -> None:
    cells = _fit_cells(flatten(table)).fill_nan(None)
    sheet = book.add_worksheet(name)
    # XlsxWriter takes "{=...}" for a formula whatever its options say.
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    for number, column in enumerate(cells.head(200)):
        lengths = [len(str(value)) for value in column if isinstance(value, str)]
        sheet.set_column(number, number, min(max([len(column.name), *lengths]) + 3, 60))
    sheet.write_row(0, 0, cells.columns, book.add_format({"bold": True, "bottom": 1}))
    for number, row in enumerate(cells.iter_rows(), 1):
        sheet.write_row(number, 0, row)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(cells), max(cells.width - 1, 0))


def flatten(table: pl.DataFrame) -> pl.DataFrame:
    """Turn lists into text between "; ": papers as citations, other structs as their fields."""
    table = table.with_columns(
        pl.Series(column.name, map(_citations, column.to_list()), pl.List(pl.String))
        for column in table
        if has_field(column.dtype, "title")
    )

    def text(value: pl.Expr, kind: object) -> pl.Expr:
        if isinstance(kind, pl.List):
            return value.list.eval(text(pl.element(), kind.inner)).list.join("; ")
        if isinstance(kind, pl.Struct):
            parts = [text(value.struct.field(field.name), field.dtype) for field in kind.fields]
            return pl.concat_str(parts, separator=", ", ignore_nulls=True)
        return value.cast(pl.String)

    return table.with_columns(
        text(pl.col(name), kind).replace("", None).alias(name)
        for name, kind in table.schema.items()
        if kind.is_nested()
    )


def has_field(kind: pl.DataType, name: str) -> bool:
    """Whether `kind` is a list of structs with this field."""
    inner = kind.inner if isinstance(kind, pl.List) else None
    return isinstance(inner, pl.Struct) and name in inner.to_schema()


def _citations(papers: list[dict[str, object]] | None) -> list[str]:
    return [citation(paper, doi=True) for paper in papers or ()]


def escape_formulas(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = cs.string()
    formula = text.str.contains(r"^\s*[=+\-@]") & ~text.str.contains(r"^[+-]\d+(\.\d+)?$")
    return table.with_columns(pl.when(formula).then(text.str.replace("^", "'")).otherwise(text))


def _write_text(pieces: Iterable[pl.DataFrame], file: BinaryIO, separator: str) -> int:
    rows = 0
    for number, piece in enumerate(pieces):
        text = escape_formulas(flatten(piece))
        # Excel needs the byte order mark for accents; a table of numbers is better off without.
        marked = number == 0 and text.select(cs.string()).width > 0
        with progress.task("Writing"):
            text.write_csv(
                file, include_header=number == 0, include_bom=marked, separator=separator
            )
        rows += len(piece)
    return rows


def _write_json(pieces: Iterable[pl.DataFrame], file: BinaryIO) -> int:
    rows = 0
    file.write(b"[")
    for piece in pieces:
        for part in piece.iter_slices(ROWS_AT_ONCE):
            file.write(b"," * (rows > 0) + part.write_json()[1:-1].encode())
            rows += len(part)
    file.write(b"]")
    return rows


def _write_parquet(pieces: Iterable[pl.DataFrame], draft: Path) -> int:
    """A Parquet file cannot be added to, so several pieces are written apart and then joined."""
    rows, parts = 0, []
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=draft.parent) as folder:
        for number, piece in enumerate(pieces):
            parts.append(Path(folder, f"{number}.parquet"))
            with parts[-1].open("wb") as file:
                piece.write_parquet(file, compression="snappy")
            rows += len(piece)
        if len(parts) == 1:
            move(parts[0], draft)
        else:
            with ExitStack() as stack, draft.open("wb") as file:
                opened: list[IO[bytes]] = [stack.enter_context(part.open("rb")) for part in parts]
                pl.scan_parquet(opened).sink_parquet(file, compression="snappy")
    return rows


def _fit_cells(table: pl.DataFrame) -> pl.DataFrame:
    for column in table.select(cs.string()):
        if cut := (column.str.len_chars() > EXCEL_CELL).sum():
            progress.note(
                f"Excel cuts {cut} cells of `{column.name}` at {EXCEL_CELL:,} characters. "
                "The other formats keep them whole."
            )
    return table.with_columns(cs.string().str.head(EXCEL_CELL))
