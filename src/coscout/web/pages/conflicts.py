"""The conflict matrix."""

from itertools import islice
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from coscout import Conflicts
from coscout.project.project import CONFLICT_YEARS
from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.queries import People, QueryParameters

router = APIRouter(tags=["groups"])
MOST_CELLS = 20_000  # a larger matrix is for a spreadsheet
MOST_EXPLAINED = 200  # pairs whose evidence the page spells out


class ConflictQuery(QueryParameters):
    applicants: People = ""
    reviewers: People = ""
    years: int = Field(CONFLICT_YEARS, ge=1, le=200)


class ReviewPair(BaseModel):
    applicant_id: str | None
    reviewer_id: str | None
    applicant: str | None
    reviewer: str | None
    applicant_written: str
    reviewer_written: str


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
    """Joint papers and shared organisations. An unknown name is unchecked.

    The CSV has the conflicts; Excel adds every pair and every person.
    """
    return context.project.conflicts(
        context.list_of("Applicants", asked.applicants),
        context.list_of("Reviewers", asked.reviewers),
        asked.years,
    )


@router.get("/conflicts")
def conflicts_page(asked: Annotated[ConflictQuery, Query()], context: Context) -> Response:
    begun = asked.applicants or asked.reviewers
    check = context.attempt(lambda: conflicts(asked, context)) if begun else None
    matrix = _matrix(check) if check else {}
    return context.page("conflicts.html", asked=asked, check=check, **matrix)


def _matrix(check: Conflicts) -> dict[str, object]:
    pair = ("applicant_number", "reviewer_number")
    evidence = check.findings
    by_pair = evidence.group_by(pair, maintain_order=True)
    explained = [rows.to_dicts() for _, rows in islice(by_pair, MOST_EXPLAINED)]
    sides = {f"{role}s": check.people.filter(role=role) for role in ("applicant", "reviewer")}
    return {
        "results": dict(check.pairs["result"].value_counts().iter_rows()),
        **{side: _with_twins(people).to_dicts() for side, people in sides.items()},
        "cells": check.pairs.to_dicts() if len(check.pairs) <= MOST_CELLS else None,
        "explained": explained,
        "unexplained": evidence.n_unique(pair) - len(explained),
        "anchors": {(rows[0][pair[0]], rows[0][pair[1]]): n for n, rows in enumerate(explained, 1)},
    }


def _with_twins(people: pl.DataFrame) -> pl.DataFrame:
    """Mark the entries whose heading another has too."""
    return people.with_columns(twin=pl.coalesce("name", "written").is_duplicated())
