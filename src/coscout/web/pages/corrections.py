"""Correcting who is who, the doubtful cases, and undoing."""

from datetime import date
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Depends, Form, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout import Corrected, Project
from coscout.errors import CoscoutError
from coscout.report.wording import both_people
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import TablePage, endpoints
from coscout.web.rendering import address
from coscout.web.schemas import PersonName

router = APIRouter(tags=["corrections"])

PairCount = Annotated[int, Query(ge=1, le=200)]
FormText = Annotated[str, Form()]
# The page to return to. The pattern keeps it on this site.
Back = Annotated[str, Form(pattern=r"^/[a-z]+(/[a-z]+)?(\?[!-~]*)?$")]


class DoubtfulPair(PersonName):
    organisation: str | None
    papers: int
    other_id: str
    other_name: str
    other_organisation: str | None
    other_papers: int
    probability: float | None
    reason: str | None
    evidence: str


class Correction(BaseModel):
    number: int
    made: date | None
    action: str
    description: str
    status: str


@endpoints(router, "review", DoubtfulPair)
def review(context: Context, top: PairCount = 10) -> pl.DataFrame:
    """Pairs who may be one person, those with most papers at stake first."""
    return context.project.review(top)


@endpoints(router, "corrections", Correction)
def corrections(context: Context) -> pl.DataFrame:
    """The corrections made, the latest first. A read-only app does not tell who is hidden."""
    made = context.project.corrections().reverse()
    if not context.site.access.read_only:
        return made
    # Any other correction about a hidden person names them too.
    visible = pl.element().is_in(context.project.authors()["author_id"].implode())
    return made.filter(
        pl.col("action") != "hide",
        pl.col("status") != "waiting",
        pl.col("author_ids").list.eval(visible).list.all(),
    )


def recent_correction(context: RequestContext) -> dict[str, Any] | None:
    """The correction that the address names as `done`, for the page to confirm."""
    done = context.request.query_params.get("done")
    made = corrections(context).to_dicts() if done else []
    return next((row for row in made if str(row["number"]) == done), None)


@router.get("/review")
def review_page(context: Context, top: PairCount = 10, page: int = 1) -> Response:
    pairs = [both_people(row) for row in review(context, top).to_dicts()]
    made = TablePage.of(corrections(context), page, 20)
    done = recent_correction(context)
    return context.page("review.html", pairs=pairs, top=top, made=made, done=done)


def _idle_project(context: Context) -> Project:
    """Refuse a correction during a build, since the request would hang until that ends."""
    if (job := context.site.jobs.running) and job.result == "/data":
        context.site.jobs.check_idle()
    return context.project


IdleProject = Annotated[Project, Depends(_idle_project)]


@router.post("/corrections/split")
def split(
    project: IdleProject,
    person: FormText,
    back: Back,
    paper: Annotated[list[str] | None, Form()] = None,
) -> Response:
    if not paper:
        raise CoscoutError("Go back and tick the papers that are somebody else's.")
    return redirect_back(back, project.split(person, paper))


@router.post("/corrections/hide")
def hide(project: IdleProject, person: FormText, back: Back) -> Response:
    return redirect_back(back, project.hide(person))


@router.post("/corrections/undo")
def undo(project: IdleProject, number: Annotated[int, Form()], back: Back) -> Response:
    return redirect_back(back, project.undo(number))


@router.post("/corrections/merge")
def merge(
    project: IdleProject, person: FormText, other: FormText, back: Back, context: Context
) -> Response:
    """Join two entries. A typed name may be a namesake's, so it first leads to a list."""
    if other not in context.people_by_id([other]):
        return RedirectResponse(address("/person/join", id=person, other=other), 303)
    return redirect_back(back, project.merge(person, other))


@router.post("/corrections/{action}")
def correct_pair(
    project: IdleProject,
    action: Literal["separate", "dismiss"],
    person: FormText,
    other: FormText,
    back: Back,
) -> Response:
    return redirect_back(back, getattr(project, action)(person, other))


def redirect_back(back: str, corrected: Corrected) -> Response:
    return RedirectResponse(f"{back}{'&' if '?' in back else '?'}done={corrected.number}", 303)
