"""The report on an organisation or a list of staff."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from coscout import OutlookReport
from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.pages.map import download, organisation_page
from coscout.web.queries import People, QueryParameters, Who, split_boxes
from coscout.web.rendering import address

router = APIRouter(tags=["field"])
Rows = list[dict[str, Any]]


class ReportQuery(QueryParameters):
    organisation: Who = Field("", description="Whom it is about. With `roster`, where they work.")
    roster: People = ""
    peer: list[Who] = Field([], description="Organisations to compare with.")
    title: Who = Field("", description="The page's heading.")


class ReportTables(BaseModel):
    title: str
    years: tuple[int, int]
    figures: Rows
    groups: Rows
    people: Rows
    meetings: Rows
    partners: Rows
    prospects: Rows
    strengths: Rows
    gaps: Rows
    rising: Rows
    fading: Rows
    growing: Rows
    stepping_up: Rows
    unsettled: Rows
    notes: list[str]


@endpoints(router, "report", ReportTables)
def report(asked: Annotated[ReportQuery, Query()], context: Context) -> OutlookReport:
    """An organisation's groups, who should meet, its partners, strengths and people on the move."""
    roster = context.list_of("our people", asked.roster) if asked.roster else None
    peers = split_boxes(asked.peer)
    return context.project.report(asked.organisation, roster, peers=peers, title=asked.title)


@router.get("/report.html")
def report_file(asked: Annotated[ReportQuery, Query()], context: Context) -> Response:
    return download("coscout-report.html", report(asked, context).html(), "text/html")


@router.get("/report")
def report_page(asked: Annotated[ReportQuery, Query()], context: Context) -> Response:
    wanted = asked.organisation or asked.roster
    made = context.attempt(lambda: report(asked, context)) if wanted else None
    body = made and made.body(lambda id: address("/person", id=id), organisation_page)
    return context.page("outlook.html", asked=asked, body=body)
