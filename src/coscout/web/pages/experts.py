"""Who knows a subject."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import Field

from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.examples import example_topics
from coscout.web.queries import FilterQuery, People, Text
from coscout.web.schemas import Paper, PersonPlace

router = APIRouter(tags=["groups"])


class ExpertQuery(FilterQuery):
    text: Text = Field("", description="A phrase, an abstract or a call for proposals.")
    top: int = Field(10, ge=1, le=200)
    applicants: People = Field("", description="Leave out whoever has a conflict with these.")


class Expert(PersonPlace):
    rank: int
    score: float = Field(description="From 0 to 1, on one scale for every question.")
    match: str = Field(description="strong, fair or weak.")
    matching_papers: int
    knows: list[str]
    papers: list[Paper]
    conflicts: str | None = None
    since: int | None = None
    until: int | None = None
    caveat: str | None = None


@endpoints(router, "experts", Expert)
def experts(asked: Annotated[ExpertQuery, Query()], context: Context) -> pl.DataFrame:
    """Who knows most about a text, with their best papers on it."""
    applicants = context.list_of("Applicants", asked.applicants) if asked.applicants else None
    return context.project.experts(
        asked.text, asked.top, filters=asked.filters(context), no_conflicts_with=applicants
    )


@router.get("/experts")
def experts_page(asked: Annotated[ExpertQuery, Query()], context: Context) -> Response:
    found = context.attempt(lambda: experts(asked, context).to_dicts()) if asked.text else None
    examples = [] if asked.text else example_topics(context.project)
    return context.page("experts.html", asked=asked, experts=found, examples=examples)
