"""Who knows a subject."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import Field

from coscout.web.answers import offer_table
from coscout.web.context import Context
from coscout.web.examples import example_topics
from coscout.web.questions import Narrowed, People, Text
from coscout.web.shapes import Paper, Placed

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["groups"])


class Subject(Narrowed):
    text: Text = Field("", description="A phrase, an abstract or a call for proposals.")
    top: int = Field(10, ge=1, le=200)
    applicants: People = Field("", description="Leave out whoever has a conflict with these.")


class Expert(Placed):
    rank: int
    score: float
    knows: list[str]
    papers: list[Paper]
    conflicts: str | None = None
    since: int | None = None
    until: int | None = None
    caveat: str | None = None


@offer_table(api, "experts", Expert)
def experts(asked: Annotated[Subject, Query()], context: Context) -> pl.DataFrame:
    """Who knows most about a text, with their best papers on it."""
    applicants = context.file_of("Applicants", asked.applicants) if asked.applicants else None
    return context.project.experts(
        asked.text, asked.top, filters=asked.filters(context), no_conflicts_with=applicants
    )


@pages.get("/experts")
def experts_page(asked: Annotated[Subject, Query()], context: Context) -> Response:
    found = context.attempt(lambda: experts(asked, context).to_dicts()) if asked.text else None
    examples = [] if asked.text else example_topics(context.project)
    return context.page("experts.html", asked=asked, experts=found, examples=examples)
