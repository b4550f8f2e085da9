"""Suggested partners: for a person, and for a newcomer."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.network_layout import draw
from coscout.web.pages.people import person_tab
from coscout.web.queries import FilterQuery, Text, Who
from coscout.web.schemas import Paper, PersonName

router = APIRouter(tags=["partners"])
DRAWN = 10  # suggestions in the picture


class PartnerQuery(FilterQuery):
    needs: list[Text] = Field([], description="What a partner should know. Each has its own list.")
    leaders: bool = Field(False, description="Only group leaders at other organisations.")
    top: int = Field(10, ge=1, le=100)


class PersonQuery(PartnerQuery):
    id: Who
    beyond: bool = Field(False, description="Only people with no co-author in common.")


class NewcomerQuery(PartnerQuery):
    about: Text = Field("", description="What the newcomer works on.")
    at: Who = Field("", description="The newcomer's organisation.")


class Candidate(BaseModel):
    rank: int
    candidate_id: str
    candidate_name: str
    organisation: str | None
    country: str | None
    last_year: int
    active: bool = Field(description="Whether they have a paper in the last three years.")
    papers_led: int | None = None
    group_size: int | None = None
    group: list[PersonName] = Field([], description="Its most published other members.")
    need: str | None = None
    reasons: list[str]
    chain: list[PersonName] = Field(description="The people in between.")
    expertise: float | None = None
    reach: float | None = None
    match: str | None = None
    matching_papers: int | None = None
    knows: list[str] = []
    papers: list[Paper] = []


class Suggestion(Candidate):
    author_id: str
    author_name: str
    chance: float | None = Field(description="Of a first joint paper within three years.")
    lift: float | None = Field(description="How many times the usual rate that is.")
    also: list[str] = Field(description="What is true but did not raise the score.")
    introducers: list[PersonName]
    shared_topics: list[str]
    brings: list[str]


@endpoints(router, "partners", Suggestion)
def partners(asked: Annotated[PersonQuery, Query()], context: Context) -> pl.DataFrame:
    """New partners for a person, the likeliest first."""
    return context.project.recommend(
        asked.id,
        asked.top,
        filters=asked.filters(context),
        beyond_circle=asked.beyond,
        needs=asked.needs,
        leaders=asked.leaders,
    )


@router.get("/person")
def person_page(asked: Annotated[PersonQuery, Query()], context: Context) -> Response:
    project = context.project
    person = project.person(asked.id)
    suggested = context.attempt(lambda: partners(asked, context).to_dicts())
    best_first = sorted(suggested or [], key=lambda each: each["rank"])
    drawn = list({each["candidate_id"]: each for each in best_first}.values())[:DRAWN]
    candidates = [each["candidate_id"] for each in drawn]
    first_steps = [(e["chain"][0]["author_id"], e["candidate_id"]) for e in drawn if e["chain"]]
    circle = project.circle(person.author_id, candidates, [via for via, _ in first_steps])
    return person_tab(
        context,
        "partners.html",
        person,
        asked=asked,
        suggested=suggested,
        picture=draw(circle, first_steps),
        model=project.describe_model(),
    )


@endpoints(router, "newcomer", Candidate)
def newcomer(asked: Annotated[NewcomerQuery, Query()], context: Context) -> pl.DataFrame:
    """Partners for someone with no paper in the project."""
    return context.project.recommend_newcomer(
        asked.about,
        asked.at or None,
        asked.top,
        needs=asked.needs,
        leaders=asked.leaders,
        filters=asked.filters(context),
    )


@router.get("/newcomer")
def newcomer_page(asked: Annotated[NewcomerQuery, Query()], context: Context) -> Response:
    suggested = (
        context.attempt(lambda: newcomer(asked, context).to_dicts()) if asked.about else None
    )
    return context.page("newcomer.html", asked=asked, suggested=suggested)
