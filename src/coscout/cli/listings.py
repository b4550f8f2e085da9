"""People as numbered entries of a few lines each, since reasons do not fit in a table's cell."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich.table import Table
from rich.text import Text

from coscout.cli.output import SHOWN_ROWS, console, note_unshown, say
from coscout.cli.terminal import printable
from coscout.report import wording

if TYPE_CHECKING:
    import polars as pl

WIDEST = 110  # longer lines are hard to read, and the chance would stand far from its name

Row = dict[str, Any]
Lines = Iterable[Sequence[str | None]]  # a label and its texts, each on a line; blanks are left out


def print_partners(found: "pl.DataFrame") -> None:
    """The result of `recommend` for one person or a newcomer."""
    first = found.row(0, named=True)
    whom = f"{first['author_name']} ({first['author_id']})" if "author_id" in first else "you"
    who = "Group leaders elsewhere" if "group" in first else "New partners"
    for row in found.head(SHOWN_ROWS).iter_rows(named=True):
        if row["rank"] == 1:
            knowing = f" who know “{wording.shortened(row['need'])}”" if "need" in row else ""
            say(f"{'' if row == first else chr(10)}{who} for {whom}{knowing}", "bold")
        papers = wording.counted(row["paper_count"], "paper")
        left = None if row["active"] else f"no paper since {row['last_year']}"
        about = [row["organisation"], row["country"], papers, left, row["candidate_id"]]
        brings = "Brings", ", ".join(row.get("brings", []))
        lines = [*_reasons(row), _group(row), brings, _to_read(row, 1)]
        print_entry(f"{row['rank']}", row["candidate_name"], _figures(row), about, lines)
    _print_footnotes(found)


def print_links(found: "pl.DataFrame") -> None:
    """The result of `predict`."""
    say("The likeliest new links", "bold")
    for row in found.head(SHOWN_ROWS).iter_rows(named=True):
        places = dict.fromkeys(filter(None, (row["author_organisation"], row["organisation"])))
        about = [" and ".join(places), f"{row['author_id']} {row['candidate_id']}"]
        names = f"{row['author_name']} and {row['candidate_name']}"
        print_entry(f"{row['rank']}", names, _figures(row), about, _reasons(row))
    _print_footnotes(found)


def print_experts(found: "pl.DataFrame") -> None:
    say("Nearest to this" if found["match"][0] == "weak" else "Who knows most about this", "bold")
    for row in found.head(SHOWN_ROWS).iter_rows(named=True):
        lines = [
            ("Mentions" if row["match"] == "weak" else "Knows", ", ".join(row["knows"])),
            _to_read(row),
        ]
        figures = f"{_matching(row)}, {row['match']} ({row['score']:.2f})"
        print_entry(f"{row['rank']}", row["name"], figures, _about(row), lines)
    note_unshown(found)
    if "conflicts" in found.columns:
        verdict, since, until = found["conflicts", "since", "until"].row(0)
        say(f"\nConflicts with the applicants in {wording.years(since, until)}: {verdict}.")


def print_members(members: "pl.DataFrame", topics: "pl.DataFrame") -> None:
    say("The team", "bold")
    for row in members.iter_rows(named=True):
        roles = ", ".join(filter(None, (row["role"], row["early_career"] and "early career")))
        touched = topics.filter(author_id=row["author_id"], covered=False)["topic"]
        lines = [
            ("Covers", ", ".join(row["covers"])),
            ("Touches", ", ".join(touched)),
            _to_read(row),
            ("Stand-in", row["stand_in"] and f"{row['stand_in']} ({row['stand_in_id']})"),
        ]
        print_entry(f"{row['seat']}", row["name"], roles, _about(row), lines)


def print_entry(
    number: str, heading: str, figures: str, about: Iterable[str | None], lines: Lines
) -> None:
    screen = console()
    top = Table.grid(padding=(0, 2), expand=True)
    top.add_column(style="bold", overflow="fold")
    top.add_column(style="cyan", justify="right", no_wrap=True)
    top.add_row(Text(printable(heading)), Text(figures))
    body = Table.grid(padding=(0, 1))
    body.add_column(style="dim", min_width=6, max_width=24, overflow="fold")
    body.add_column(overflow="fold")
    for label, *texts in lines:
        for place, text in enumerate(filter(None, texts)):
            body.add_row(Text("" if place else printable(label or "")), Text(printable(text)))
    entry = Table.grid(padding=(0, 1), expand=True)
    entry.add_column(style="bold", justify="right", width=3)
    entry.add_column(ratio=1, overflow="fold")
    entry.add_row(number, top)
    if facts := " · ".join(filter(None, about)):
        entry.add_row("", Text(printable(facts), "dim"))
    if body.row_count:
        entry.add_row("", body)
    screen.print()
    screen.print(entry, width=min(screen.width, WIDEST))


def _about(row: Row) -> list[str | None]:
    return [row["organisation"], row["country"], f"last paper {row['last_year']}", row["author_id"]]


def _matching(row: Row) -> str:
    return wording.counted(row["matching_papers"], "matching paper")


def _to_read(row: Row, count: int = 2) -> Sequence[str]:
    return "Read", *map(wording.citation, (row.get("papers") or [])[:count])


def _group(row: Row) -> Sequence[str]:
    if "group" not in row:
        return ("Group",)
    return "Group", wording.group(row), "; ".join(member["name"] for member in row["group"])


def _reasons(row: Row) -> Lines:
    return ("Why", *row["reasons"]), ("Also", *row.get("also", []))


def _figures(row: Row) -> str:
    parts = [f"{part} {row[part]:.2f}" for part in ("expertise", "reach") if part in row]
    if "matching_papers" in row:
        parts.insert(0, _matching(row))
    if row.get("chance") is not None:
        parts.append(f"{wording.chance(row['chance'])} chance")
    if (lift := row.get("lift")) is not None:
        parts.append(f"{wording.lift(lift)} usual")
    return ", ".join(parts)


def _print_footnotes(found: "pl.DataFrame") -> None:
    note_unshown(found)
    notes = []
    if "expertise" in found.columns:
        notes.append("Expertise and reach run from 0 to 1. Expertise under 0.25 is a weak match.")
    if "chance" in found.columns and found["chance"].count():
        notes.append("The chance is that of a first joint paper in this field within three years.")
    if "author_id" in found.columns:
        notes.append("`coscout pair` with two ids lists the papers behind each reason.")
    screen = console()
    screen.print("\n" + " ".join(notes), style="dim", width=min(screen.width, WIDEST))
