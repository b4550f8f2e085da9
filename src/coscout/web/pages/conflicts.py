"""The conflict matrix."""

from itertools import islice
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from coscout import Conflicts
from coscout.project.project import CONFLICT_YEARS
from coscout.records.rosters import read_roster, roster_text
from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.pages.search import NAMESAKES
from coscout.web.queries import People, QueryParameters, Who
from coscout.web.rendering import address

router = APIRouter(tags=["groups"])
MOST_CELLS = 2500  # a larger matrix is for a spreadsheet
MOST_AT_ONCE = 8  # namesakes who can all be checked in place of one line
MOST_EXPLAINED = 200  # pairs whose evidence the page spells out


class ConflictQuery(QueryParameters):
    applicants: People = ""
    reviewers: People = ""
    years: int = Field(CONFLICT_YEARS, ge=1, le=200)


class AmbiguousLineQuery(ConflictQuery):
    side: Literal["applicants", "reviewers"]
    line: int
    written: Who


class ReviewPair(BaseModel):
    applicant_id: str | None
    reviewer_id: str | None
    applicant: str | None
    reviewer: str | None


class Conflict(ReviewPair):
    kind: str
    year: int | None
    evidence: str | None
    note: str | None
    doi: str | None
    pmid: str | None


class PairResult(ReviewPair):
    result: str
    joint_papers: int | None
    organisations: list[str] | None


class RosterEntry(BaseModel):
    role: str
    written: str
    checked: bool
    author_id: str | None
    name: str | None
    note: str | None


class ConflictsResponse(BaseModel):
    since: int
    until: int
    caveats: list[str]
    conflicts: list[Conflict]
    pairs: list[PairResult]
    people: list[RosterEntry]
    notes: list[str]


@endpoints(router, "conflicts", ConflictsResponse)
def conflicts(asked: Annotated[ConflictQuery, Query()], context: Context) -> Conflicts:
    """Joint papers and shared organisations. An unknown or ambiguous name is unchecked.

    The CSV has the conflicts; Excel adds every pair and every person.
    """
    return context.project.conflicts(
        context.file_of("Applicants", asked.applicants),
        context.file_of("Reviewers", asked.reviewers),
        asked.years,
    )


@router.get("/conflicts")
def conflicts_page(asked: Annotated[ConflictQuery, Query()], context: Context) -> Response:
    begun = asked.applicants or asked.reviewers
    check = context.attempt(lambda: conflicts(asked, context)) if begun else None
    matrix = _matrix(check) if check else {}
    return context.page("conflicts.html", asked=asked, check=check, **matrix)


@router.get("/conflicts/which")
def ambiguous_line_page(
    asked: Annotated[AmbiguousLineQuery, Query()], context: Context
) -> Response:
    """Offer the people whom a line may mean, each as the same check with their id in that line."""
    listed = context.file_of(asked.side.capitalize(), getattr(asked, asked.side))
    roster = read_roster(listed, asked.side.removesuffix("s"))

    def address_with(*ids: str) -> str:
        meant = pl.when(line=asked.line, written=asked.written)
        chosen = meant.then(list(ids)).otherwise(pl.concat_list("id"))
        mended = roster_text(roster.with_columns(id=chosen).explode("id"))
        panel = asked.model_dump(include=set(ConflictQuery.model_fields))
        return address("/conflicts", **panel | {asked.side: mended})

    people = context.project.search(asked.written, NAMESAKES)
    offered = [(person, address_with(person["author_id"])) for person in people.to_dicts()]
    # One person may stand under two entries, each with conflicts of its own.
    everyone = address_with(*people["author_id"]) if 1 < len(people) <= MOST_AT_ONCE else None
    return context.page(
        "disambiguation.html", typed=asked.written, offered=offered, everyone=everyone
    )


def _matrix(check: Conflicts) -> dict[str, object]:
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
