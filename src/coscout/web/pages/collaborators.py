"""A person's co-authors, as funders ask for them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from coscout import Collaborators
from coscout.web.context import Context
from coscout.web.endpoints import TablePage, endpoints
from coscout.web.pages.people import ThisPerson, person_tab
from coscout.web.schemas import Paper

router = APIRouter(tags=["people"])
Months = Annotated[int, Query(ge=1, le=1200, description="How far back from today.")]


class Collaborator(BaseModel):
    author_id: str | None
    name: str
    organisation: str | None
    department: str | None
    papers: int
    last_year: int | None
    latest: list[Paper]
    note: str | None


class CollaboratorsResponse(BaseModel):
    author_id: str
    name: str
    since: int
    until: int
    completed: bool
    caveats: list[str]
    table: list[dict[str, Any]]
    evidence: list[Collaborator]


@endpoints(router, "person/collaborators", CollaboratorsResponse)
def collaborators(person: ThisPerson, context: Context, months: Months = 48) -> Collaborators:
    """Recent co-authors. The files have table 4 of NSF's Collaborators and Other Affiliations."""
    return context.project.collaborators(person.author_id, months)


@router.get("/person/collaborators")
def collaborators_page(
    person: ThisPerson, context: Context, months: Months = 48, page: int = 1
) -> Response:
    found = collaborators(person, context, months)
    part = TablePage.of(found.evidence, page, 100)
    return person_tab(context, "collaborators.html", person, found=found, months=months, part=part)
