"""Offering an answer to programs and spreadsheets, beside its page."""

import math
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

import polars as pl
from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel

from coscout.report.tables import EXCEL_CELL, write_table, write_workbook
from coscout.web.context import Context, RequestContext

Row = TypeVar("Row")
TableAnswer = TypeVar("TableAnswer", bound=Callable[..., pl.DataFrame])
Ending = Literal["csv", "xlsx"]
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
AS_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
}


class Listing(BaseModel, Generic[Row]):
    rows: list[Row]
    notes: list[str]


def offer_table(
    router: APIRouter, name: str, row: type[BaseModel]
) -> Callable[[TableAnswer], TableAnswer]:
    """Serve the decorated function's table at /api/NAME, /api/NAME.csv and /api/NAME.xlsx."""

    def register(answer: TableAnswer) -> TableAnswer:
        def as_json(table: Annotated[pl.DataFrame, Depends(answer)], context: Context) -> object:
            return {"rows": table.to_dicts(), "notes": context.notes}

        def as_file(
            table: Annotated[pl.DataFrame, Depends(answer)], ending: Ending, context: Context
        ) -> Response:
            return download(context, name.replace("/", "-"), ending, {"coscout": table})

        described: dict[str, Any] = {"name": answer.__name__, "description": answer.__doc__}
        listing: Any = Listing
        router.get(f"/api/{name}", response_model=listing[row], **described)(as_json)
        router.get(f"/api/{name}.{{ending}}", **described, **AS_FILE)(as_file)
        return answer

    return register


def download(
    context: RequestContext, name: str, ending: Ending, sheets: Mapping[str, pl.DataFrame]
) -> Response:
    """A workbook of the sheets, or the first of them as CSV. `name` is ours, never a visitor's.

    The page's notes come along, as a last sheet or in the first cell of a last column.
    """
    path = context.folder() / f"coscout-{name}.{ending}"
    sheets = {title: _readable(table) for title, table in sheets.items()}
    # A note may name thousands of people, and a cell of Excel holds only so much.
    lines = [line for note in context.notes for line in textwrap.wrap(note, EXCEL_CELL)]
    notes = pl.DataFrame({"notes": lines}, schema={"notes": pl.String})
    if ending == "xlsx":
        write_workbook(sheets | ({"notes": notes} if lines else {}), path)
    else:
        table = next(iter(sheets.values()))
        told = pl.DataFrame({"notes": [" ".join(context.notes)]})
        write_table(pl.concat([table, told], how="horizontal_extend") if lines else table, path)
    saving = {"Content-Disposition": f'attachment; filename="{path.name}"'}
    return Response(path.read_bytes(), headers=saving, media_type=MEDIA_TYPES[ending])


def _readable(table: pl.DataFrame) -> pl.DataFrame:
    """A cell gives its people by name and its papers as citations. The JSON has their ids."""
    field = pl.element().struct.field
    cited = [field("title"), pl.format("({})", field("year")), pl.format("doi:{}", field("doi"))]
    wordings = {
        "name": field("name"),
        "title": pl.concat_str(cited, separator=" ", ignore_nulls=True),
    }
    return table.with_columns(
        pl.col(column).list.eval(wordings[part.name])
        for column, kind in table.schema.items()
        if isinstance(kind, pl.List) and isinstance(kind.inner, pl.Struct)
        for part in kind.inner.fields
        if part.name in wordings
    )


@dataclass(frozen=True)
class Part:
    """One page of a long table."""

    rows: list[dict[str, Any]]
    page: int
    pages: int

    @classmethod
    def of(cls, table: pl.DataFrame, page: int, size: int = 50) -> "Part":
        pages = max(math.ceil(len(table) / size), 1)
        page = min(max(page, 1), pages)
        return cls(table.slice((page - 1) * size, size).to_dicts(), page, pages)


def as_plain(result: object, context: RequestContext) -> dict[str, object]:
    """A dataclass of frames as lists and dicts, with the notes that arose."""
    return {
        name: value.to_dicts() if isinstance(value, pl.DataFrame) else value
        for name, value in vars(result).items()
    } | {"notes": context.notes}
