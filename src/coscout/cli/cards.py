"""Suggestions on a terminal: a few lines each, since reasons do not fit in a table's cell."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coscout.choices import ModelName
from coscout.cli.output import SHOWN_ROWS, console, say
from coscout.cli.terminal import printable

if TYPE_CHECKING:
    import polars as pl

WIDEST = 110  # longer lines are hard to read, and the chance would stand far from its name

Model = Annotated[
    ModelName,
    typer.Option(
        metavar="ranker|logistic|svm", help="The learned ranker, or one of the paper's models."
    ),
]
BeyondCircle = Annotated[
    bool,
    typer.Option("--beyond-circle", help="Has no co-author in common.", rich_help_panel="Filters"),
]

Row = dict[str, Any]
Lines = Iterable[tuple[str, str | None]]  # a label and its text; a line without text is left out


def print_partners(found: "pl.DataFrame") -> None:
    """The result of `recommend` for one person or a newcomer."""
    first = found.row(0, named=True)
    whom = f"{first['author_name']} ({first['author_id']})" if "author_id" in first else "you"
    say(f"New partners for {whom}", "bold")
    for row in found.head(SHOWN_ROWS).iter_rows(named=True):
        papers = f"{row['paper_count']} {'paper' if row['paper_count'] == 1 else 'papers'}"
        about = [row["organisation"], row["country"], papers, row["candidate_id"]]
        lines = [*_reasons(row), ("Brings", ", ".join(row.get("brings", [])))]
        if row.get("papers"):
            lines.append(("Read", cite(row["papers"][0])))
        print_card(f"{row['rank']}", row["candidate_name"], _figures(row), about, lines)
    _print_foot(found)


def print_links(found: "pl.DataFrame") -> None:
    """The result of `predict`."""
    say("The likeliest new links", "bold")
    for row in found.head(SHOWN_ROWS).iter_rows(named=True):
        places = dict.fromkeys(filter(None, (row["author_organisation"], row["organisation"])))
        about = [" and ".join(places), f"{row['author_id']} {row['candidate_id']}"]
        names = f"{row['author_name']} and {row['candidate_name']}"
        print_card(f"{row['rank']}", names, _figures(row), about, _reasons(row))
    _print_foot(found)


def print_experts(found: "pl.DataFrame") -> None:
    say("Who knows most about this", "bold")
    for row in found.head(SHOWN_ROWS).iter_rows(named=True):
        lines = [("Knows", ", ".join(row["knows"])), *_papers(row)]
        print_card(f"{row['rank']}", row["name"], f"score {row['score']:.2f}", _about(row), lines)
    if len(found) > SHOWN_ROWS:
        say(f"\n{_more(found)}", "dim")


def print_members(members: "pl.DataFrame", topics: "pl.DataFrame") -> None:
    say("The team", "bold")
    for row in members.iter_rows(named=True):
        roles = ", ".join(filter(None, (row["role"], row["early_career"] and "early career")))
        touched = topics.filter(author_id=row["author_id"], covered=False)["topic"]
        lines = [
            ("Covers", ", ".join(row["covers"])),
            ("Touches", ", ".join(touched)),
            *_papers(row),
            ("Stand-in", row["stand_in"] and f"{row['stand_in']} ({row['stand_in_id']})"),
        ]
        print_card(f"{row['seat']}", row["name"], roles, _about(row), lines)


def print_card(
    number: str, heading: str, figures: str, about: Iterable[str | None], lines: Lines
) -> None:
    from rich.table import Table
    from rich.text import Text

    screen = console()
    top = Table.grid(padding=(0, 2), expand=True)
    top.add_column(style="bold", overflow="fold")
    top.add_column(style="cyan", justify="right", no_wrap=True)
    top.add_row(Text(printable(heading)), Text(figures))
    body = Table.grid(padding=(0, 1))
    body.add_column(style="dim", min_width=6, max_width=24, overflow="fold")
    body.add_column(overflow="fold")
    for label, text in lines:
        if text:
            body.add_row(Text(printable(label)), Text(printable(text)))
    card = Table.grid(padding=(0, 1), expand=True)
    card.add_column(style="bold", justify="right", width=3)
    card.add_column(ratio=1, overflow="fold")
    card.add_row(number, top)
    if facts := " · ".join(filter(None, about)):
        card.add_row("", Text(printable(facts), "dim"))
    if body.row_count:
        card.add_row("", body)
    screen.print()
    screen.print(card, width=min(screen.width, WIDEST))


def cite(paper: Row) -> str:
    return f"{(paper['title'] or paper['paper_id']).rstrip('.')} ({paper['year']})"


def percent(chance: float) -> str:
    """Two significant digits, so that a small chance is neither 0% nor falsely exact."""
    return "<0.01%" if chance < 0.0001 else f"{float(f'{100 * min(chance, 0.99):.2g}'):g}%"


def _about(row: Row) -> list[str | None]:
    return [row["organisation"], row["country"], f"last paper {row['last_year']}", row["author_id"]]


def _papers(row: Row) -> Lines:
    return (("" if place else "Read", cite(paper)) for place, paper in enumerate(row["papers"][:2]))


def _more(found: "pl.DataFrame") -> str:
    return f"There are {len(found) - SHOWN_ROWS:,} more: --output FILE writes them all."


def _reasons(row: Row) -> Lines:
    for label, sentences in ("Why", row["reasons"]), ("Also", row.get("also", [])):
        for place, sentence in enumerate(sentences):
            yield "" if place else label, sentence


def _figures(row: Row) -> str:
    parts = [f"{part} {row[part]:.2f}" for part in ("expertise", "reach") if part in row]
    if row.get("chance") is not None:
        parts.append(f"{percent(row['chance'])} chance")
    if (lift := row.get("lift")) is not None:
        rounded = float(f"{lift:.2g}")
        parts.append(f"{rounded:,.{0 if rounded >= 10 else 1}f}× usual")
    return ", ".join(parts)


def _print_foot(found: "pl.DataFrame") -> None:
    notes = []
    if len(found) > SHOWN_ROWS:
        notes.append(_more(found))
    if "expertise" in found.columns:
        notes.append("Expertise and reach run from 0 to 1, where 1 is the best on offer.")
    if "chance" in found.columns and found["chance"].count():
        notes.append("The chance is that of a first joint paper in this field within three years.")
    if "author_id" in found.columns:
        notes.append("`coscout pair` with two ids lists the papers behind each reason.")
    screen = console()
    screen.print("\n" + " ".join(notes), style="dim", width=min(screen.width, WIDEST))
