"""The organisations: their list, each one's page, completions, and corrections."""

from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from coscout import AmbiguousOrganisation
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import TablePage, endpoints
from coscout.web.pages.corrections import (
    Back,
    FormText,
    IdleProject,
    recent_correction,
    redirect_back,
)
from coscout.web.rendering import local_address, render
from coscout.web.schemas import PersonName

router = APIRouter(tags=["organisations"])
CHOICES = 8
OFFERED = 30

Name = Annotated[str, Query(max_length=500, description="A name, an acronym or a ROR id.")]


class OrganisationRow(BaseModel):
    organisation: str
    ror: str | None
    city: str | None
    country: str | None
    people: int
    papers: int
    spellings: list[str]


class Member(PersonName):
    organisation: str
    papers: int
    last_year: int


class Partner(BaseModel):
    organisation: str
    country: str | None
    papers: int
    last_year: int


@endpoints(router, "organisations", OrganisationRow)
def organisations(context: Context, q: Name = "") -> pl.DataFrame:
    """All organisations, the largest first, or those with a name that begins as typed."""
    return context.project.organisations(q.strip() or None)


@endpoints(router, "organisation/people", Member)
def people(name: Name, context: Context) -> pl.DataFrame:
    """Who works at an organisation now, with the papers that they wrote there."""
    return context.project.organisation(name).people


@endpoints(router, "organisation/partners", Partner)
def partners(name: Name, context: Context) -> pl.DataFrame:
    """The organisations with which one has joint papers."""
    return context.project.organisation(name).partners


@router.get("/organisations")
def list_page(context: Context, q: Name = "", page: int = 1) -> Response:
    found = organisations(context, q)
    return context.page("organisations.html", q=q, count=len(found), part=TablePage.of(found, page))


@router.get("/organisation")
def organisation_page(name: Name, context: Context, page: int = 1) -> Response:
    about = context.project.organisation(name)
    part, done = TablePage.of(about.people, page, 20), recent_correction(context)
    return context.page("organisation.html", about=about, part=part, done=done)


@router.get("/organisations/choices")
def choices(context: Context, q: Name = "") -> Response:
    found = organisations(context, q).head(CHOICES).to_dicts()
    return render(context.request, "organisation_choices.html", {"found": found, "typed": q})


@router.post("/corrections/organisations/{action}")
def correct(
    project: IdleProject,
    action: Literal["join", "part"],
    name: FormText,
    other: FormText,
    back: Back,
) -> Response:
    make = project.join_organisations if action == "join" else project.part_organisations
    return redirect_back(back, make(name, other))


def which_organisation_page(request: Request, error: AmbiguousOrganisation) -> Response:
    """Offer each organisation that a name fits, as the same address with its full name."""

    def address_with(name: str) -> str:
        changes = {
            box: [
                ";".join(name if t.strip() == error.typed.strip() else t for t in text.split(";"))
                for text in request.query_params.getlist(box)
            ]
            for box in ("organisation", "at", "name")
        }
        return local_address(request, **changes)

    rows = error.organisations.head(OFFERED).to_dicts()
    offered = [(row, address_with(row["organisation"])) for row in rows]
    return RequestContext(request).page(
        "which_organisation.html", typed=error.typed, offered=offered
    )
