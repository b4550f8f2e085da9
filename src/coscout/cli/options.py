"""Options that several commands share."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

import coscout
from coscout.choices import ModelName, Stage
from coscout.errors import CoscoutError

DEFAULT_PROJECT = Path("coscout-project")


def checked_output(path: Path | None) -> Path | None:
    if path is not None:
        from coscout.report.tables import check_output

        check_output(path)
    return path


def _use_scheduler(context: typer.Context, address: str | None) -> None:
    if address is not None:
        from coscout.blocks import cluster

        context.with_resource(cluster(address))


def flag(name: str, text: str, **settings: Any) -> Any:
    """An option without a value. The empty metavar keeps "<bool>" out of the help."""
    return typer.Option(name, metavar="", help=text, **settings)


def output_option(text: str, metavar: str = "FILE", **settings: Any) -> Any:
    return typer.Option("--output", "-o", metavar=metavar, help=text, **settings)


ProjectFolder = Annotated[
    Path, typer.Option("--project", "-p", metavar="DIR", help="The project's folder.")
]
Output = Annotated[
    Path | None,
    output_option("Write the result as .csv, .xlsx, .json or .parquet.", callback=checked_output),
]
Top = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many to list.")]
# Declaring `scheduler: Scheduler = None` is all that a command has to do.
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", callback=_use_scheduler, help="Run on this Dask cluster."
    ),
]
Model = Annotated[
    ModelName,
    typer.Option(metavar="NAME", help="The learned ranker, or the paper's logistic or svm."),
]
ConflictYears = Annotated[
    int, typer.Option(metavar="N", min=1, help="Conflicts count from the corpus's last N years.")
]
Beta = Annotated[float, typer.Option(metavar="X", help="Katz's damping of each step.")]
Length = Annotated[int, typer.Option(metavar="N", help="The longest walk of Katz and PropFlow.")]


def _filter(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Filters")


BeyondCircle = Annotated[bool, _filter("--beyond-circle", "", "Has no co-author in common.")]
# The option for each field of `coscout.Filters`.
_FILTERS = {
    "countries": Annotated[list[str], _filter("--country", "NAME", "Works there. Repeatable.")],
    "organisations": Annotated[
        list[str], _filter("--organisation", "NAME", "Works there. Repeatable.")
    ],
    "other_organisation": Annotated[
        bool, _filter("--other-organisation", "", "Works elsewhere than the person asking.")
    ],
    "roster": Annotated[Path, _filter("--roster", "LIST", "Is in this file or kept list.")],
    "active_since": Annotated[int, _filter("--active-since", "YEAR", "Has a paper since then.")],
    "stage": Annotated[Stage, _filter("--stage", "STAGE", "Career stage: early, mid or senior.")],
    "exclude": Annotated[list[str], _filter("--exclude", "PERSON", "Leave out. Repeatable.")],
}


def with_filters(without: str = "") -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the filter options, and pass their values to it as `filters`."""
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _FILTERS.items()
        if name != without
    ]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def filtered(**given: Any) -> None:
            values = {option.name: given.pop(option.name) for option in options}
            chosen = {name: value for name, value in values.items() if value is not None}
            command(**given, filters=coscout.Filters(**chosen))

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "filters"]
        # Typer reads both. The annotation of `filters` must go, or `--help` would load Polars.
        vars(filtered)["__signature__"] = inspect.Signature(own + options)
        filtered.__annotations__ = {each.name: each.annotation for each in own + options}
        return filtered

    return decorate


def project_flag(folder: Path) -> str:
    """What to add to a suggested command so that it uses the same project."""
    return "" if folder == DEFAULT_PROJECT else f' --project "{folder}"'


def parse_years(text: str | None) -> tuple[int, int] | None:
    """The first and last year of "2008-2013", or of "2013" alone."""
    if text is None:
        return None
    span = re.fullmatch(r"\s*(\d{4})(?:\s*[-–:]\s*(\d{4}))?\s*", text)
    if span is None or span[1] > (span[2] or span[1]):
        raise CoscoutError(f"Write years as 2008-2013, the earlier first, not as {text!r}.")
    return int(span[1]), int(span[2] or span[1])
