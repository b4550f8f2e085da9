"""The team builder."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from coscout import Team
from coscout.records.rosters import roster_text
from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.examples import example_topics
from coscout.web.queries import FilterQuery, Text, Who
from coscout.web.schemas import Paper, PersonName, PersonPlace

router = APIRouter(tags=["groups"])


class TeamQuery(FilterQuery):
    text: Text = Field("", description="A call for proposals, or what the team is for.")
    topics: Text = Field("", description="Topics to cover in place of the text's, one a line.")
    require: list[Who] = Field([], description="Topics to cover besides the text's.")
    ignore: list[Who] = Field([], description="Topics of the text to leave out.")
    size: int = 5
    lead: Who = ""
    pin: list[Who] = Field([], description="People who must be in the team.")
    keep: list[Who] = Field([], description="As `pin`; the page drops them at the next search.")
    drop: list[Who] = Field([], description="People who must not be.")
    organisations: int = Field(0, description="The least number of organisations.")
    early_career: bool = False
    ties_first: bool = Field(False, description="Let ties count as much as coverage.")
    eased: bool = Field(False, description="For the page to say that conditions were eased.")
    was: float | None = Field(None, ge=0, le=1, description="A coverage for the page to compare.")


class Member(PersonPlace):
    seat: int
    role: str | None
    early_career: bool
    covers: list[str]
    papers: list[Paper]
    stand_in_id: str | None
    stand_in: str | None


class TeamTopic(BaseModel):
    topic: str
    weight: float
    required: bool
    papers_in_corpus: int
    coverage: float
    covered: bool
    author_id: str | None
    name: str | None
    papers: list[Paper]


class Tie(PersonName):
    other_id: str
    other: str
    joint_papers: int
    last_year: int | None
    chance: float | None


class TeamResponse(BaseModel):
    coverage: float
    members: list[Member]
    topics: list[TeamTopic]
    ties: list[Tie]
    notes: list[str]


@endpoints(router, "team", TeamResponse)
def team(asked: Annotated[TeamQuery, Query()], context: Context) -> Team:
    """People who together cover a call. The CSV has the members; Excel adds topics and ties."""
    return context.project.team(
        asked.text or None,
        asked.size,
        lead=asked.lead or None,
        topics=[topic.strip() for topic in asked.topics.splitlines() if topic.strip()],
        include=[*asked.keep, *asked.pin],
        exclude=asked.drop,
        min_organisations=asked.organisations,
        early_career=asked.early_career,
        cover_first=not asked.ties_first,
        require=asked.require,
        ignore=asked.ignore,
        filters=asked.filters(context),
    )


@router.get("/team")
def team_page(asked: Annotated[TeamQuery, Query()], context: Context) -> Response:
    chosen = context.attempt(lambda: team(asked, context)) if asked.text or asked.topics else None
    if chosen and asked.eased:
        context.note("The conditions were eased to what the smaller team meets.")
    if chosen:  # a member's buttons know the pinned by id
        asked.pin = list(dict.fromkeys(context.project.person(who).author_id for who in asked.pin))
    return context.page(
        "team.html",
        asked=asked,
        team=chosen,
        known=context.people_by_id(filter(None, (asked.lead, *asked.pin, *asked.drop))),
        roster=chosen and roster_text(chosen.members.select("name", id="author_id")),
        examples=[] if chosen else example_topics(context.project),
    )
