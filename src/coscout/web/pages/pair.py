"""What ties two people together."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from coscout.advice.partners.pairs import Pair
from coscout.web.answers import AS_FILE, Ending, as_plain, download
from coscout.web.context import Context
from coscout.web.questions import Who
from coscout.web.shapes import Named, Paper, Person

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["partners"])


class Link(Named):
    chain: int
    step: int
    other_id: str
    other_name: str
    papers: list[Paper]


class PairTopic(BaseModel):
    topic: str
    kind: str = Field(description="shared, or only that of `one` or of `other`.")
    papers: list[Paper]
    other_papers: list[Paper]


class Place(BaseModel):
    kind: str
    place: str


class Connection(BaseModel):
    people: list[Person]
    chance: float | None
    same_person: float | None
    same_person_reason: str | None
    steps: int | None
    common_coauthors: int
    through_large_papers: int = Field(
        description="The common co-authors who share only large papers with one of the two."
    )
    max_authors: int | None = Field(description="A paper with more is large.")
    joint_papers: list[Paper]
    chains: list[Link]
    topics: list[PairTopic]
    places: list[Place]


def pair(a: Annotated[Who, Query()], b: Annotated[Who, Query()], context: Context) -> Pair:
    return context.project.pair(a, b)


ThisPair = Annotated[Pair, Depends(pair)]


@api.get("/api/pair", response_model=Connection)
def pair_json(two: ThisPair, context: Context) -> object:
    """Two people's chance, joint papers, chains of co-authors, topics and places."""
    return as_plain(two, context)


@api.get("/api/pair.{ending}", **AS_FILE)
def pair_file(two: ThisPair, ending: Ending, context: Context) -> Response:
    """The chains as CSV; the workbook has every table."""
    return download(context, "pair", ending, two.sheets())


@pages.get("/pair")
def pair_page(two: ThisPair, context: Context) -> Response:
    return context.page("pair.html", pair=as_plain(two, context))
