"""Suggested partners: for a person, and for a newcomer."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from coscout.web.answers import offer_table
from coscout.web.context import Context
from coscout.web.pages.corrections import JustDone
from coscout.web.pages.people import tab
from coscout.web.picture import draw
from coscout.web.questions import Narrowed, Text, Who
from coscout.web.shapes import Named, Paper

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["partners"])
DRAWN = 10  # suggestions in the picture


class Wish(Narrowed):
    needs: Text = Field("", description="What the partner should know.")
    top: int = Field(10, ge=1, le=100)


class OwnWish(Wish):
    id: Who
    beyond: bool = Field(False, description="Only people with no co-author in common.")


class NewcomerWish(Wish):
    about: Text = Field("", description="What the newcomer works on.")
    at: Who = Field("", description="The newcomer's organisation.")


class Candidate(BaseModel):
    rank: int
    candidate_id: str
    candidate_name: str
    organisation: str | None
    country: str | None
    reasons: list[str]
    chain: list[Named] = Field(description="The people in between.")
    expertise: float | None = None
    reach: float | None = None
    knows: list[str] = []
    papers: list[Paper] = []


class Suggestion(Candidate):
    author_id: str
    author_name: str
    chance: float | None = Field(description="Of a first joint paper within three years.")
    lift: float | None = Field(description="How many times the usual rate that is.")
    also: list[str] = Field(description="What is true but did not raise the score.")
    introducers: list[Named]
    shared_topics: list[str]
    brings: list[str]


@offer_table(api, "partners", Suggestion)
def partners(asked: Annotated[OwnWish, Query()], context: Context) -> pl.DataFrame:
    """New partners for a person, the likeliest first."""
    return context.project.recommend(
        asked.id,
        asked.top,
        filters=asked.filters(context),
        beyond_circle=asked.beyond,
        needs=asked.needs or None,
    )


@pages.get("/person")
def person_page(asked: Annotated[OwnWish, Query()], done: JustDone, context: Context) -> Response:
    project = context.project
    person = project.person(asked.id)
    suggested = context.attempt(lambda: partners(asked, context).to_dicts())
    drawn = (suggested or [])[:DRAWN]
    candidates = [each["candidate_id"] for each in drawn]
    first_steps = [(e["chain"][0]["author_id"], e["candidate_id"]) for e in drawn if e["chain"]]
    circle = project.circle(person.author_id, candidates, [via for via, _ in first_steps])
    return tab(
        context,
        "partners.html",
        person,
        asked=asked,
        done=done,
        suggested=suggested,
        picture=draw(circle, first_steps),
        model=project.describe_model(),
    )


@offer_table(api, "newcomer", Candidate)
def newcomer(asked: Annotated[NewcomerWish, Query()], context: Context) -> pl.DataFrame:
    """Partners for someone with no paper in the project."""
    return context.project.recommend_newcomer(
        asked.about,
        asked.at or None,
        asked.top,
        needs=asked.needs or None,
        filters=asked.filters(context),
    )


@pages.get("/newcomer")
def newcomer_page(asked: Annotated[NewcomerWish, Query()], context: Context) -> Response:
    suggested = (
        context.attempt(lambda: newcomer(asked, context).to_dicts()) if asked.about else None
    )
    return context.page("newcomer.html", asked=asked, suggested=suggested)
