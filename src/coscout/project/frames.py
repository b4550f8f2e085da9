"""A pandas or Polars frame of papers, read as the file that would hold it."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import numpy as np
import polars as pl

from coscout.errors import CoscoutError
from coscout.records import Source, read

NAME = "data frame"


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


def is_frame(given: object) -> bool:
    return isinstance(given, pl.DataFrame | pl.LazyFrame) or hasattr(given, "iloc")


def as_input(given: Any) -> Path | Source:
    """A frame as it reads, and a file's name as a path."""
    return _read_frame(given) if is_frame(given) else Path(given).expanduser()


def _read_frame(frame: Any) -> Source:
    """Where `authors` holds lists, a row is a line of plain JSON Lines, and else one of a sheet."""
    rows = _rows(frame)
    if not rows:
        raise CoscoutError(f"The {NAME} has no rows.")
    papers = [{key.strip().lower(): value for key, value in row.items()} for row in rows]
    nested = any(isinstance(paper.get("authors"), list) for paper in papers)
    with TemporaryDirectory() as folder:
        path = Path(folder, NAME)
        path.write_text(_lines(papers) if nested else _sheet(rows), "utf-8", newline="")
        try:
            [source] = read([path])
        except CoscoutError as error:
            raise CoscoutError(error.cause.replace(str(path), f"The {NAME}")) from None
    return replace(
        source, name=NAME, problems=tuple(replace(p, file=NAME) for p in source.problems)
    )


def _rows(frame: Any) -> list[dict[str, Any]]:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return [_plain(row) for row in frame.lazy().collect().iter_rows(named=True)]
    if frame.ndim != 2 or not frame.columns.is_unique:
        raise CoscoutError(f"The {NAME} needs a column for each field, each with its own name.")
    frame = frame.reset_index([n for n in frame.index.names if n and n not in frame.columns])
    return [_plain(row) for row in frame.astype(object).where(frame.notna()).to_dict("records")]


def _plain(value: Any) -> Any:
    """As JSON can hold it. A gap makes floats of a column's integers, which get their type back."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return None if np.isnan(value) else int(value) if value.is_integer() else value
    return value if isinstance(value, str | int | None) else str(value)


def _lines(papers: list[dict[str, Any]]) -> str:
    # The authors lead, because the format is recognised by them.
    records = ({"authors": None, "id": paper.get("paper_id")} | paper for paper in papers)
    return "".join(json.dumps(record) + "\n" for record in records)


def _sheet(rows: list[dict[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        return "; ".join(map(str, filter(None, value))) if isinstance(value, list) else value

    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *(map(cell, row.values()) for row in rows)])
    return text.getvalue()
