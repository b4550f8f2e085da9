"""`coscout assign`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import coscout
from coscout.cli import options
from coscout.cli.output import print_table, save, save_sheets, say
from coscout.errors import CoscoutError
from coscout.report import wording

SHOWN_PROBLEMS = 20


def _pair_option(text: str) -> Any:
    return typer.Option(metavar="ID=PERSON", help=f"{text} Repeatable.")


@options.with_filters(without="other_organisation")
def assign(
    proposals: Annotated[
        Path,
        typer.Argument(
            metavar="PROPOSALS",
            help="A sheet of id, title, abstract and applicants, or a folder of .txt, .docx and "
            ".pdf files.",
        ),
    ],
    reviewers: Annotated[
        Path | None,
        typer.Option(
            metavar="LIST", help='The panel, perhaps with a column "Max load". Default: anyone.'
        ),
    ] = None,
    per_proposal: Annotated[int, typer.Option(metavar="N", min=1, help="Reviewers for each.")] = 3,
    max_load: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Proposals a reviewer. Default: the least that serves."
        ),
    ] = None,
    pin: Annotated[list[str] | None, _pair_option("This person reviews this proposal.")] = None,
    bar: Annotated[list[str] | None, _pair_option("This person must not review it.")] = None,
    distinct_organisations: Annotated[
        bool,
        options.flag("--distinct-organisations", "No two from one organisation on a proposal."),
    ] = False,
    cleared: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="An applicant who is not found, and whom you checked yourself. Repeatable.",
        ),
    ] = None,
    years: options.ConflictYears = 5,
    sentence_model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR",
            help="Also compare by meaning, with an ONNX model in a folder or downloaded from "
            "Hugging Face, such as Xenova/all-MiniLM-L6-v2.",
        ),
    ] = None,
    scores_output: Annotated[
        Path | None,
        typer.Option(
            "--scores",
            metavar="FILE",
            help="Write every pair's score and conflict.",
            callback=options.checked_output,
        ),
    ] = None,
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    *,
    filters: "coscout.Filters",
) -> None:
    """Reviewers for each proposal of a round: expert, free of conflicts, and fairly loaded.

    An .xlsx output also lists each proposal, each reviewer's load, outsiders and conflicts.
    """
    if scores_output and output and scores_output.resolve() == output.resolve():
        raise CoscoutError("--scores and --output need a file each.")
    result = coscout.Project(project).assign(
        proposals,
        reviewers,
        per_proposal=per_proposal,
        max_load=max_load,
        pin=_pairs("--pin", pin),
        bar=_pairs("--bar", bar),
        distinct_organisations=distinct_organisations,
        cleared=cleared or (),
        years=years,
        sentence_model=sentence_model,
        filters=filters,
    )
    if scores_output is not None:
        save([result.scores], scores_output, "pair")
    if output is not None:
        save_sheets(result.sheets(), output)
    elif len(result.seats):
        print_table(result.seats["proposal", "reviewer", "score", "knows", "reserve"], floats=".2f")
    _print_problems(result)
    say(wording.assignment(result))


def _pairs(option: str, texts: list[str] | None) -> list[tuple[str, str]]:
    parts = [[part.strip() for part in text.rsplit("=", 1)] for text in texts or ()]
    if any(len(pair) != 2 or not all(pair) for pair in parts):
        raise CoscoutError(f'Write a proposal\'s id and a person, as in {option} "P7=Ann Lee".')
    return [(proposal, person) for proposal, person in parts]


def _print_problems(result: "coscout.Assignment") -> None:
    outsiders = result.outsiders.rows_by_key("proposal", named=True)
    rows = result.proposals.sort("open_seats", descending=True, maintain_order=True).to_dicts()
    rows = [row for row in rows if row["open_seats"] or row["flag"]]
    for row in rows[:SHOWN_PROBLEMS]:
        lacks = f"lacks {wording.counted(row['open_seats'], 'reviewer')}: {row['why_open']}"
        told = [lacks] * bool(row["open_seats"]) + [row["flag"]] * bool(row["flag"])
        if names := [one["reviewer"] for one in outsiders.get(row["proposal"], ())]:
            told.append(f"from outside, try {'; '.join(names)}")
        text = ". ".join(map(wording.capitalised, told)).rstrip(".")
        say(f"{row['proposal']}: {text}.", "yellow")
    if rows[SHOWN_PROBLEMS:]:
        say(f"And {len(rows) - SHOWN_PROBLEMS:,} more. An .xlsx output lists them all.", "dim")
    if any(row["unchecked"] for row in rows):
        say('--cleared "NAME" marks an applicant as checked by you.', "dim")
