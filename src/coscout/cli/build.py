"""`coscout build` and `coscout sources`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coscout.choices import Method
from coscout.cli.options import DEFAULT_PROJECT, Output, ProjectFolder, Scheduler, open_project
from coscout.cli.output import say, show

if TYPE_CHECKING:
    from coscout.project import Project


def build(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Export files, folders and archives.")
    ] = None,
    project: ProjectFolder = DEFAULT_PROJECT,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Take a file out, by its name or id in `sources`."),
    ] = None,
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
    keep_retracted: Annotated[bool | None, typer.Option(help="Keep retracted papers.")] = None,
    keep_errata: Annotated[bool | None, typer.Option(help="Keep errata.")] = None,
    aliases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A sheet of spellings and their organisations."),
    ] = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Reuse no earlier work, as in a fresh build.")
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Read exports into a project, or add them to one.

    A project keeps its settings until they are given anew.
    """
    built = open_project(project).build(
        *paths or (),
        remove=remove or (),
        identity=identity,
        max_authors=max_authors,
        types=[] if types == ["all"] else types,
        keep_retracted=keep_retracted,
        keep_errata=keep_errata,
        aliases=aliases,
        retrain=retrain,
    )
    describe(built, project)
    where = "" if project == DEFAULT_PROJECT else f' --project "{project}"'
    say(f'Next: coscout recommend "NAME"{where}, or coscout serve{where}', "dim")


def describe(built: "Project", folder: Path) -> None:
    from coscout.cli.inspect import print_account

    print_account(built.account())
    summary = built.summary()
    say(
        f"{folder} holds {summary.papers:,} papers of {summary.first_year}-{summary.last_year} "
        f"by {summary.people:,} people.",
        "bold",
    )
    if summary.late_note:
        say(summary.late_note)


def sources(project: ProjectFolder = DEFAULT_PROJECT, output: Output = None) -> None:
    """List the files that a project was built from."""
    show(open_project(project).sources(), output)
