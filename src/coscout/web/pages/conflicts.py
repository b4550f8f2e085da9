"""The conflict matrix."""

from itertools import islice
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from coscout.advice import Conflicts
from coscout.project.project import CONFLICT_YEARS
from coscout.records.rosters import read_roster, roster_text
from coscout.web.answers import AS_FILE, Ending, as_plain, download
from coscout.web.context import Context
from coscout.web.pages.search import NAMESAKES
from coscout.web.questions import People, Question, Who
from coscout.web.rendering import address

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["groups"])
MOST_CELLS = 2500  # a larger matrix is for a spreadsheet
MOST_AT_ONCE = 8  # namesakes who can all be checked in place of one line
MOST_EXPLAINED = 200  # pairs whose evidence the page spells out


class Panel(Question):
    applicants: People = ""
    reviewers: People = ""
    years: int = Field(CONFLICT_YEARS, ge=1, le=200)


class Unclear(Panel):
    side: Literal["applicants", "reviewers"]
    line: int
    written: Who


class Sides(BaseModel):
    applicant_id: str | None
    reviewer_id: str | None
    applicant: str | None
    reviewer: str | None


class Conflict(Sides):
    kind: str
    year: int | None
    evidence: str | None
    note: str | None
    doi: str | None
    pmid: str | None


class Verdict(Sides):
    result: str
    joint_papers: int | None
    organisations: list[str] | None


class Entry(BaseModel):
    role: str
    written: str
    checked: bool
    author_id: str | None
    name: str | None
    note: str | None


class Check(BaseModel):
    since: int
    until: int
    caveats: list[str]
    conflicts: list[Conflict]
    pairs: list[Verdict]
    people: list[Entry]
    notes: list[str]


def conflicts(asked: Annotated[Panel, Query()], context: Context) -> Conflicts:
    return context.project.conflicts(
        context.file_of("Applicants", asked.applicants),
        context.file_of("Reviewers", asked.reviewers),
        asked.years,
    )


Checked = Annotated[Conflicts, Depends(conflicts)]


@api.get("/api/conflicts", response_model=Check)
def conflicts_json(check: Checked, context: Context) -> object:
    """Joint papers and shared organisations. An unknown or ambiguous name is unchecked."""
    return as_plain(check, context)


@api.get("/api/conflicts.{ending}", **AS_FILE)
def conflicts_file(check: Checked, ending: Ending, context: Context) -> Response:
    """The conflicts as CSV; the workbook adds every pair and every person."""
    return download(context, "conflicts", ending, check.sheets())


@pages.get("/conflicts")
def conflicts_page(asked: Annotated[Panel, Query()], context: Context) -> Response:
    begun = asked.applicants or asked.reviewers
    check = context.attempt(lambda: conflicts(asked, context)) if begun else None
    return context.page(
        "conflicts.html", asked=asked, check=check, **_laid_out(check) if check else {}
    )


@pages.get("/conflicts/which")
def which_page(asked: Annotated[Unclear, Query()], context: Context) -> Response:
    """Offer the people whom a line may mean, each as the same check with their id in that line."""
    listed = context.file_of(asked.side.capitalize(), getattr(asked, asked.side))
    roster = read_roster(listed, asked.side.removesuffix("s"))

    def address_with(*ids: str) -> str:
        meant = pl.when(line=asked.line, written=asked.written)
        chosen = meant.then(list(ids)).otherwise(pl.concat_list("id"))
        mended = roster_text(roster.with_columns(id=chosen).explode("id"))
        panel = asked.model_dump(include=set(Panel.model_fields))
        return address("/conflicts", **panel | {asked.side: mended})

    people = context.project.search(asked.written, NAMESAKES)
    offered = [(person, address_with(person["author_id"])) for person in people.to_dicts()]
    # One person may stand under two entries, each with conflicts of its own.
    everyone = address_with(*people["author_id"]) if 1 < len(people) <= MOST_AT_ONCE else None
    return context.page("which_one.html", typed=asked.written, offered=offered, everyone=everyone)


def _laid_out(check: Conflicts) -> dict[str, object]:
    pair = ("applicant_id", "reviewer_id")
    evidence = check.conflicts.drop_nulls(pair)
    by_pair = evidence.group_by(pair, maintain_order=True)
    explained = [rows.to_dicts() for _, rows in islice(by_pair, MOST_EXPLAINED)]
    return {
        "results": dict(check.pairs["result"].value_counts().iter_rows()),
        "applicants": check.people.filter(role="applicant").to_dicts(),
        "reviewers": check.people.filter(role="reviewer").to_dicts(),
        "cells": check.pairs.to_dicts() if len(check.pairs) <= MOST_CELLS else None,
        "explained": explained,
        "unexplained": evidence.n_unique(pair) - len(explained),
        "anchors": {(rows[0][pair[0]], rows[0][pair[1]]): n for n, rows in enumerate(explained, 1)},
    }
