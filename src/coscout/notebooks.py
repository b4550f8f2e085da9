"""Working in a notebook: the optional libraries, and results that display as tables."""

from dataclasses import fields
from functools import wraps
from html import escape
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import polars as pl

from coscout.errors import CoscoutError

_EXTRA = "install coscout's `notebook` extra, as in pip install '.[notebook]'."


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
                tables += f"<h4>{name}</h4>{value._repr_html_()}" if len(value) else ""
            elif value not in (None, ()):
                text = "; ".join(map(str, value)) if isinstance(value, tuple) else str(value)
                facts += f'<tr><th>{name}</th><td style="text-align:left">{escape(text)}</td></tr>'
        return f"<h3>{type(self).__name__}</h3><table>{facts}</table>{tables}"
