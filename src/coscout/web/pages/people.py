"""A person's papers and co-authors."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel

from coscout.project.profiles import Profile
from coscout.web.answers import Part, as_plain, offer_table
from coscout.web.context import Context, RequestContext
from coscout.web.pages.corrections import JustDone
from coscout.web.pages.search import NAMESAKES
from coscout.web.questions import Who
from coscout.web.shapes import Named, Paper, Placed

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["people"])
TOPICS = 8


class Year(BaseModel):
    year: int
    papers: int


class Topic(BaseModel):
    topic: str
    papers: int
    weight: float


class Workplace(BaseModel):
    organisation: str
    papers: int
    first_year: int
    last_year: int


class Duplicate(Placed):
    probability: float | None
    reason: str | None


class About(Placed):
    orcid: str | None
    first_year: int
    last_year: int
    years: list[Year]
    topics: list[Topic]
    organisations: list[Workplace]
    duplicates: list[Duplicate]


class OwnPaper(Paper):
    venue: str | None
    position: int
    organisation: str | None


class Coauthor(Named):
    organisation: str | None
    papers: int
    last_year: int


def _profile(id: Annotated[Who, Query()], context: Context) -> Profile:
    return context.project.person(id)


ThisPerson = Annotated[Profile, Depends(_profile)]


@api.get("/api/person", response_model=About)
def person_json(person: ThisPerson, context: Context) -> object:
    """Who someone is: their places, topics and papers by year."""
    return as_plain(person, context) | {
        "topics": context.project.topics(person.author_id).to_dicts()
    }


@offer_table(api, "person/papers", OwnPaper)
def papers(person: ThisPerson) -> pl.DataFrame:
    """A person's papers, the newest first."""
    return person.papers


@offer_table(api, "person/coauthors", Coauthor)
def coauthors(person: ThisPerson) -> pl.DataFrame:
    """A person's co-authors, with the number of joint papers and the year of the last."""
    return person.coauthors


@pages.get("/person/papers")
def papers_page(person: ThisPerson, done: JustDone, context: Context, page: int = 1) -> Response:
    part, ids = Part.of(person.papers, page, 100), person.papers["paper_id"]
    elsewhere = ids.filter(~ids.is_in([paper["paper_id"] for paper in part.rows]))
    return tab(context, "papers.html", person, done=done, part=part, elsewhere=elsewhere)


@pages.get("/person/join")
def join_page(person: ThisPerson, other: Annotated[Who, Query()], context: Context) -> Response:
    """The entries that a typed name may mean, to choose the one to join."""
    found = context.project.search(other, NAMESAKES).filter(pl.col("author_id") != person.author_id)
    return tab(context, "join.html", person, done=None, typed=other, people=found.to_dicts())


@pages.get("/person/coauthors")
def coauthors_page(person: ThisPerson, context: Context, page: int = 1) -> Response:
    return tab(context, "coauthors.html", person, done=None, part=Part.of(person.coauthors, page))


def tab(context: RequestContext, template: str, person: Profile, **shown: object) -> Response:
    """One of the pages under a person's name and topics."""
    topics = context.project.topics(person.author_id, TOPICS).to_dicts()
    return context.page(template, person=person, topics=topics, **shown)
