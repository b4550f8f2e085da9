"""A person's papers and co-authors."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel

from coscout import Profile
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import TablePage, as_dict, endpoints
from coscout.web.pages.corrections import recent_correction
from coscout.web.pages.search import NAMESAKES
from coscout.web.queries import Who
from coscout.web.schemas import Career, Paper, PersonName, PersonPlace, Year

router = APIRouter(tags=["people"])
TOPICS = 8


class Topic(BaseModel):
    topic: str
    papers: int
    weight: float


class Workplace(Career):
    organisation: str


class Duplicate(PersonPlace):
    probability: float | None
    reason: str | None


class ProfileResponse(PersonPlace):
    orcid: str | None
    first_year: int
    last_year: int
    years: list[Year]
    topics: list[Topic]
    organisations: list[Workplace]
    duplicates: list[Duplicate]


class OwnPaper(Paper):
    venue: str | None
    background: bool
    position: int
    organisation: str | None


class Coauthor(PersonName):
    organisation: str | None
    papers: int
    last_year: int


def _profile(id: Annotated[Who, Query()], context: Context) -> Profile:
    return context.project.person(id)


ThisPerson = Annotated[Profile, Depends(_profile)]


@router.get("/api/person", response_model=ProfileResponse)
def person_json(person: ThisPerson, context: Context) -> object:
    """Who someone is: their places, topics and papers by year."""
    return as_dict(person) | {"topics": context.project.topics(person.author_id).to_dicts()}


@endpoints(router, "person/papers", OwnPaper)
def papers(person: ThisPerson) -> pl.DataFrame:
    """A person's papers, the newest first."""
    return person.papers


@endpoints(router, "person/coauthors", Coauthor)
def coauthors(person: ThisPerson) -> pl.DataFrame:
    """A person's co-authors, with the number of joint papers and the year of the last."""
    return person.coauthors


@router.get("/person/papers")
def papers_page(person: ThisPerson, context: Context, page: int = 1) -> Response:
    part, ids = TablePage.of(person.papers, page, 100), person.papers["paper_id"]
    elsewhere = ids.filter(~ids.is_in([paper["paper_id"] for paper in part.rows]))
    return person_tab(context, "papers.html", person, part=part, elsewhere=elsewhere)


@router.get("/person/join")
def join_page(person: ThisPerson, other: Annotated[Who, Query()], context: Context) -> Response:
    """The entries that a typed name may mean, to choose the one to join."""
    found = context.project.search(other, NAMESAKES).filter(pl.col("author_id") != person.author_id)
    return person_tab(context, "join.html", person, typed=other, people=found.to_dicts())


@router.get("/person/coauthors")
def coauthors_page(person: ThisPerson, context: Context, page: int = 1) -> Response:
    return person_tab(context, "coauthors.html", person, part=TablePage.of(person.coauthors, page))


def person_tab(
    context: RequestContext, template: str, person: Profile, **shown: object
) -> Response:
    """One of the pages under a person's name and topics."""
    topics = context.project.topics(person.author_id, TOPICS).to_dicts()
    done = recent_correction(context)
    shown["shortlisted"] = shortlisted(context, person.author_id)
    return context.page(template, person=person, topics=topics, done=done, **shown)


def shortlisted(context: RequestContext, author_id: str) -> list[str]:
    """The ids on a person's shortlist, which a read-only app keeps to itself."""
    if context.site.access.read_only:
        return []
    entries = context.attempt(lambda: context.project.shortlist(author_id))
    return [] if entries is None else entries["candidate_id"].to_list()
