"""A report as one HTML page that needs nothing else: no script, no font, no request."""

import html
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from coscout.ranking.protocol import span
from coscout.report.drawing import Chart
from coscout.report.exhibits import NAMES, Table, estimated, number


def render(template: str, tables: Sequence[Table], charts: Sequence[Chart], **context: Any) -> str:
    """The template finds each table and figure by name, with its number."""
    return (
        _environment()
        .get_template(template)
        .render(
            tables={table.name: (place, table) for place, table in enumerate(tables, 1)},
            charts={chart.name: (place, chart) for place, chart in enumerate(charts, 1)},
            **context,
        )
    )


def framed(page: str) -> str:
    """For a notebook, whose own look the page's styles must not change."""
    frame = 'sandbox style="width:100%;height:80vh;border:0"'
    return f'<iframe title="coscout report" {frame} srcdoc="{html.escape(page)}"></iframe>'


def _with_interval(row: dict[str, Any], name: str, style: str = ".3f") -> str:
    cell = estimated(row, name, style)
    return f"{cell.text} ({cell.small})" if cell.small else cell.text


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("coscout.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["names"] = NAMES
    environment.filters.update(
        number=number,
        span=span,
        interval=_with_interval,
        inline=lambda chart: Markup(chart.svg[chart.svg.index("<svg") :]),
    )
    return environment
