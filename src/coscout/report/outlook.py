"""The report on a unit, as one page for a dean and a workbook with every figure's papers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs
from markupsafe import Markup

from coscout.advice.outlook import careers, institutions, strengths
from coscout.advice.outlook.outlook import Outlook
from coscout.report import wording
from coscout.report.map_drawing import COLOURS
from coscout.report.maps import FieldMap, static
from coscout.report.pages import iframe, render
from coscout.report.tables import check_output, has_field, write_file, write_sheets

TABLES = (
    "figures", "groups", "people", "meetings", "partners", "prospects", "strengths", "gaps",
    "rising", "fading", "growing", "stepping_up",
)  # fmt: skip
Address = Callable[[str], str | None]


class _Evidence:
    """The lists of papers that a page's figures open, each paper stored once."""

    def __init__(self, papers: pl.DataFrame) -> None:
        self._rows = {paper: row for row, paper in enumerate(papers["paper_id"])}
        self._papers = [
            (row["title"] or "Untitled paper", row["year"], _venue(row), _link(row))
            for row in papers.iter_rows(named=True)
        ]
        self._lists: list[tuple[str, list[int]]] = []

    def address(self, papers: list[str], heading: str) -> str:
        self._lists.append((heading, [self._rows[paper] for paper in papers]))
        return f"#papers-{len(self._lists) - 1}"

    def data(self) -> dict[str, Any]:
        return {"papers": self._papers, "lists": self._lists}


def _venue(paper: Mapping[str, Any]) -> str | None:
    return wording.journal_case(paper["venue"]) if paper["venue"] else None


def _link(paper: Mapping[str, Any]) -> str | None:
    return next(iter(wording.paper_links(paper).values()), None)


@dataclass(frozen=True)
class OutlookReport(Outlook):
    """The report on an organisation or a list. It displays in a notebook and can be saved.

    Its frames are `figures`, `groups`, `people`, `meetings`, `partners`, `prospects`, `strengths`,
    `gaps`, `rising`, `fading`, `growing`, `stepping_up` and `papers`. Beside each count of papers,
    such as `papers`, stand their ids, in `papers_ids`. `unsettled` has the lines of a list that
    were not found, or only loosely.
    """

    unsettled: pl.DataFrame

    def html(self) -> str:
        """One offline page."""
        style, script = static("page.css", "map.css", "outlook.css"), static("map.js")
        assets = {"style": style, "scripts": [script, static("outlook.js")]}
        return render("outlook.html", (), (), report=self, body=self.body(), **assets)

    def body(self, person: Address = lambda id: None, place: Address = lambda name: None) -> Markup:
        """The report for a page that has its styles and scripts, with links to other pages."""
        evidence = _Evidence(self.papers)
        people = {row["author_id"]: row for row in self.people.iter_rows(named=True)}

        def address(member: Mapping[str, Any]) -> str:
            papers = people[member["id"]]["papers_ids"]
            return person(member["id"]) or evidence.address(papers, member["label"])

        shown = {name: getattr(self, name).to_dicts() for name in (*TABLES, "unsettled")}
        shown |= {"viewer": FieldMap(**vars(self.map)).viewer(address, key=False)}
        shown |= {
            "evidence": evidence,
            "person_page": person,
            "place_page": place,
            "colours": COLOURS,
        }
        rules = {"careers": careers, "institutions": institutions, "strengths": strengths}
        return Markup(render("outlook_body.html", (), (), report=self, rules=rules, **shown))

    def sheets(self) -> dict[str, pl.DataFrame]:
        """The tables with names for people, and `evidence`: one row for each paper of a figure."""
        tables: dict[str, pl.DataFrame] = {name: getattr(self, name) for name in TABLES}
        cited = [
            table.select(
                sheet=pl.lit(name),
                row=pl.col(next(c for c in table.select(cs.string()).columns if c != "author_id")),
                figure=pl.lit(column.removesuffix("_ids")),
                paper_id=column,
            ).explode("paper_id", empty_as_null=False)
            for name, table in tables.items()
            for column in cs.expand_selector(table, cs.ends_with("_ids"))
        ]
        papers = self.papers["paper_id", "year", "title", "doi"]
        evidence = pl.concat(cited).join(papers, on="paper_id", maintain_order="left")
        plain = {name: _plain(table) for name, table in tables.items()}
        return plain | {"unsettled": self.unsettled, "evidence": evidence}

    def save(self, folder: str | Path) -> Path:
        """Write `report.html` and `report.xlsx`. Gives the path of the page."""
        page, workbook = report_files(folder)
        write_sheets(self.sheets(), workbook, self.notes)
        write_file(page, self.html())
        return page

    def _repr_html_(self) -> str:
        return iframe(self.html())


def report_files(folder: str | Path) -> tuple[Path, Path]:
    """The page and the workbook, or an error if they cannot be written there."""
    page, workbook = (Path(folder).expanduser() / f"report.{end}" for end in ("html", "xlsx"))
    for path in (page, workbook):
        check_output(path, (path.suffix,))
    return page, workbook


def _plain(table: pl.DataFrame) -> pl.DataFrame:
    people = [column for column, kind in table.schema.items() if has_field(kind, "name")]
    table = table.with_columns(pl.col(people).list.eval(pl.element().struct.field("name")))
    return table.drop(cs.ends_with("_ids", "_by_year")).with_columns(cs.float().round(4))
