"""`coscout collaborators`."""

from typing import Annotated

import typer

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.output import print_table, save_sheets, say
from coscout.report import wording


def collaborators(
    person: Annotated[str, typer.Argument(metavar="PERSON", help="A name, an ORCID or an id.")],
    months: Annotated[int, typer.Option(metavar="N", min=1, help="How far back from today.")] = 48,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
) -> None:
    """A person's recent co-authors and their organisations, as funders ask for them.

    The file has the columns of table 4 of NSF's Collaborators and Other Affiliations form.
    """
    found = coscout.Project(project).collaborators(person, months)
    if output is not None:
        save_sheets(found.sheets(), output)
    elif len(found.evidence):
        print_table(found.evidence["name", "organisation", "papers", "last_year", "note"])
    for caveat in found.caveats:
        progress.note(caveat)
    count = wording.counted(len(found.table), "co-author")
    say(f"{found.name} has {count} in the papers of {wording.years(found.since, found.until)}.")
