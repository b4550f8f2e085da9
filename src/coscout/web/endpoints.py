"""Serving a result under /api as JSON, CSV and Excel, and cutting a table into pages."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

import polars as pl
from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel

from coscout.report.tables import has_field, write_sheets
from coscout.web.context import Context

Row = TypeVar("Row")
Handler = TypeVar("Handler", bound=Callable[..., Any])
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


def endpoints(
    router: APIRouter, name: str, schema: type[BaseModel]
) -> Callable[[Handler], Handler]:
    """Serve the decorated function's result at /api/NAME, /api/NAME.csv and /api/NAME.xlsx.

    The result is a table, with `schema` for its rows, or a dataclass of tables with `sheets()`.
    The notes that arose come along in every format.
    """

    def register(handler: Handler) -> Handler:
        is_table = handler.__annotations__["return"] is pl.DataFrame

        def as_json(result: Annotated[Any, Depends(handler)], context: Context) -> object:
            if is_table:
                return {"rows": result.to_dicts(), "notes": context.notes}
            return as_dict(result, schema) | {"notes": context.notes}

        def as_file(
            result: Annotated[Any, Depends(handler)], ending: Ending, context: Context
        ) -> Response:
            path = context.folder() / f"coscout-{name.replace('/', '-')}.{ending}"
            sheets = {"coscout": result} if is_table else result.sheets()
            write_sheets({k: _by_name(table) for k, table in sheets.items()}, path, context.notes)
            saving = {"Content-Disposition": f'attachment; filename="{path.name}"'}
            return Response(path.read_bytes(), headers=saving, media_type=MEDIA_TYPES[ending])

        described: dict[str, Any] = {"name": handler.__name__, "description": handler.__doc__}
        listing: Any = Listing
        model = listing[schema] if is_table else schema
        router.get(f"/api/{name}", response_model=model, **described)(as_json)
        router.get(f"/api/{name}.{{ending}}", **described, **AS_FILE)(as_file)
        return handler

    return register


def _by_name(table: pl.DataFrame) -> pl.DataFrame:
    """Reduce the people in a cell to their names. The JSON has their ids."""
    people = [column for column, kind in table.schema.items() if has_field(kind, "name")]
    return table.with_columns(pl.col(people).list.eval(pl.element().struct.field("name")))


@dataclass(frozen=True)
class TablePage:
    """One page of a long table."""

    rows: list[dict[str, Any]]
    page: int
    pages: int

    @classmethod
    def of(cls, table: pl.DataFrame, page: int, size: int = 50) -> "TablePage":
        pages = max(math.ceil(len(table) / size), 1)
        page = min(max(page, 1), pages)
        return cls(table.slice((page - 1) * size, size).to_dicts(), page, pages)


def as_dict(result: object, schema: type[BaseModel] | None = None) -> dict[str, object]:
    """A result's attributes, or those that `schema` names, with its frames as lists of rows."""
    names = schema.model_fields if schema else vars(result)
    values = {name: getattr(result, name) for name in names if hasattr(result, name)}
    return {k: v.to_dicts() if isinstance(v, pl.DataFrame) else v for k, v in values.items()}
