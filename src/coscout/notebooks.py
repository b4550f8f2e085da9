"""Working in a notebook: the optional libraries, and results that display as tables."""

from collections.abc import Iterable
from dataclasses import fields
from functools import wraps
from html import escape
from importlib import import_module
from importlib.util import find_spec
from textwrap import shorten
from types import ModuleType
from typing import Any

import polars as pl

from coscout.errors import CoscoutError

_EXTRA = "install coscout's `notebook` extra, as in pip install '.[notebook]'."
_ROWS, _LETTERS = 20, 100


def require(library: str) -> ModuleType:
    """An optional library, or an error that says how to get it."""
    try:
        return import_module(library)
    except ModuleNotFoundError:
        raise CoscoutError(f"This needs {library}: {_EXTRA}") from None


def explain_to_pandas() -> None:
    """Where a frame's `to_pandas` can only fail, have its error name the extra."""
    if find_spec("pandas") and find_spec("pyarrow"):
        return
    convert = pl.DataFrame.to_pandas

    @wraps(convert)
    def to_pandas(*frame: Any, **options: Any) -> Any:
        try:
            return convert(*frame, **options)
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(f"to_pandas needs pandas and pyarrow: {_EXTRA}") from error

    pl.DataFrame.to_pandas = to_pandas  # type: ignore[method-assign]


class Displayed:
    """A dataclass that a notebook shows as a table of its plain fields, and then its frames."""

    def _repr_html_(self: Any) -> str:
        facts, tables = "", ""
        for name, value in ((field.name, getattr(self, field.name)) for field in fields(self)):
            if isinstance(value, pl.DataFrame):
                tables += _table(name, value) if len(value) else ""
            elif value not in (None, ()):
                facts += _row("td", [name, _text(value)])
        return f"<h3>{type(self).__name__}</h3><table>{facts}</table>{tables}"


def _table(name: str, table: pl.DataFrame) -> str:
    cut = f": the first {_ROWS} of {len(table):,} rows" if len(table) > _ROWS else ""
    rows = (
        [shorten(_text(cell), _LETTERS, placeholder="…") for cell in row]
        for row in table.head(_ROWS).rows()
    )
    body = "".join(_row("td", row) for row in rows)
    return f"<h4>{name}{cut}</h4><table><thead>{_row('th', table.columns)}</thead>{body}</table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    tagged = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(tagged)}</tr>"


def _text(value: object) -> str:
    """A record within a cell, such as a paper, stands there by its title or its first field."""
    if isinstance(value, list | tuple):
        return "; ".join(map(_text, value))
    if isinstance(value, dict):
        return _text(value.get("title") or next(iter(value.values()), None))
    return "" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)
