"""A report as one HTML page that needs nothing else: no other file, no font, no request."""

import html
from collections.abc import Sequence
from inspect import getmembers, isfunction
from types import ModuleType
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from coscout.report import wording
from coscout.report.printed_tables import NAMES, Table, estimated, model_name

if TYPE_CHECKING:
    from coscout.report.plotting import Chart


def template_environment(package: str, *filters: ModuleType) -> jinja2.Environment:
    """A package's templates, autoescaped. The functions of `wording` and `filters` are filters."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for module in (wording, *filters):
        for name, function in getmembers(module, isfunction):
            if function.__module__.startswith("coscout."):  # an import must not replace a built-in
                environment.filters[name] = function
    return environment


def render(
    template: str, tables: Sequence[Table], charts: Sequence["Chart"], **context: Any
) -> str:
    """The template finds each table and figure by name, with its number."""
    return _TEMPLATES.get_template(template).render(
        tables={table.name: (place, table) for place, table in enumerate(tables, 1)},
        charts={chart.name: (place, chart) for place, chart in enumerate(charts, 1)},
        **context,
    )


def iframe(page: str) -> str:
    """Wrap a page for a notebook, which its styles and scripts must not reach."""
    frame = 'sandbox="allow-scripts" style="width:100%;height:80vh;border:0"'
    return f'<iframe title="coscout report" {frame} srcdoc="{html.escape(page)}"></iframe>'


def _with_interval(row: dict[str, Any], name: str, style: str = ".3f") -> str:
    cell = estimated(row, name, style)
    return f"{cell.text} ({cell.small})" if cell.small else cell.text


_TEMPLATES = template_environment("coscout.report")
_TEMPLATES.globals["names"] = NAMES
_TEMPLATES.filters.update(
    span=lambda span: wording.years(*span),
    model_name=model_name,
    interval=_with_interval,
    inline=lambda chart: Markup(chart.svg[chart.svg.index("<svg") :]),
)
