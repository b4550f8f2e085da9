"""`coscout build` and `coscout sources`."""

from pathlib import Path
from typing import Annotated

import typer

import coscout
from coscout.choices import Method
from coscout.cli import options
from coscout.cli.inspect import print_account
from coscout.cli.options import flag
from coscout.cli.output import print_table, say, show
from coscout.report.wording import counted, years


def _keep(what: str, text: str) -> object:
    return flag(f"--keep-{what}/--no-keep-{what}", text, rich_help_panel="Left out by default")


def build(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Export files, folders and archives."),
    ] = None,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    background: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Papers that tell about people without widening the field."
        ),
    ] = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Take a file out, by its name or id in `sources`."),
    ] = None,
    put_back: Annotated[bool, flag("--put-back", "Undo the latest --remove.")] = False,
    identity: Annotated[
        Method | None,
        typer.Option(
            metavar="METHOD",
            help="Who is who: learned (at first), or the paper's name-affiliation or name.",
        ),
    ] = None,
    max_authors: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Larger papers make no links: 100 at first, 0 for no limit."
        ),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TYPE", help="Keep only this document type, or `all`."),
    ] = None,
    keep_retracted: Annotated[bool | None, _keep("retracted", "Keep retracted papers.")] = None,
    keep_errata: Annotated[bool | None, _keep("errata", "Keep errata.")] = None,
    aliases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A sheet of spellings and their organisations."),
    ] = None,
    registry: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A newer dump of the ROR registry, or `shipped`."),
    ] = None,
    retrain: Annotated[
        bool, flag("--retrain", "Reuse no earlier work, as in a fresh build.")
    ] = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Read exports into a project, or add them to one.

    A project keeps its settings until they are given anew.
    """
    opened = coscout.Project(project)
    built = (opened.put_back() if put_back else opened).build(
        *paths or (),
        background=background or (),
        remove=remove or (),
        identity=identity,
        max_authors=max_authors,
        types=[] if types == ["all"] else types,
        keep_retracted=keep_retracted,
        keep_errata=keep_errata,
        aliases=aliases,
        registry=registry,
        retrain=retrain,
    )
    describe(built, project)
    where = options.project_flag(project)
    say(f'Next: coscout recommend "NAME"{where}, or coscout serve{where}', "dim")


def describe(built: "coscout.Project", folder: Path) -> None:
    print_account(built.account())
    summary = built.summary()
    papers, people = counted(summary.papers, "paper"), counted(summary.people, "person", "people")
    span = years(summary.first_year, summary.last_year)
    others = counted(summary.background_papers, "background paper")
    beside = f", and {others}" if summary.background_papers else ""
    say(f"{folder} holds {papers} of {span} by {people}{beside}.", "bold")
    if summary.late_note:
        say(summary.late_note)


def sources(
    project: options.ProjectFolder = options.DEFAULT_PROJECT, output: options.Output = None
) -> None:
    """List the files that a project was built from."""
    shown = ["id", "name", "records", "first_year", "last_year", "added", "origin"]
    show(coscout.Project(project).sources(), output, lambda table: print_table(table[shown]))
