"""What ties two people together."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from coscout import Pair
from coscout.report.letters import draft_letters
from coscout.web.context import Context
from coscout.web.endpoints import as_dict, endpoints
from coscout.web.queries import Text, Who
from coscout.web.schemas import Paper, Person, PersonName

router = APIRouter(tags=["partners"])


class Link(PersonName):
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


class PairResponse(BaseModel):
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


@endpoints(router, "pair", PairResponse)
def pair(a: Annotated[Who, Query()], b: Annotated[Who, Query()], context: Context) -> Pair:
    """Two people's chance, joint papers, chains, topics and places. The CSV has the chains."""
    return context.project.pair(a, b)


@router.get("/pair")
def pair_page(
    two: Annotated[Pair, Depends(pair)], context: Context, needs: Annotated[Text, Query()] = ""
) -> Response:
    return context.page("pair.html", pair=as_dict(two), letters=draft_letters(two, needs))
