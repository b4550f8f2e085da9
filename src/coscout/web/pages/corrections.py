"""Correcting who is who, the doubtful cases, and undoing."""

from datetime import date
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Depends, Form, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout.errors import CoscoutError
from coscout.project import Project
from coscout.project.corrections import Corrected
from coscout.web.answers import Part, offer_table
from coscout.web.context import Context
from coscout.web.rendering import address
from coscout.web.shapes import Named

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["corrections"])

Doubts = Annotated[int, Query(ge=1, le=200)]
Sent = Annotated[str, Form()]
# The page to return to. The pattern keeps it on this site.
Back = Annotated[str, Form(pattern=r"^/[a-z]+(/[a-z]+)?(\?[!-~]*)?$")]


class Doubt(Named):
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


@offer_table(api, "review", Doubt)
def review(context: Context, top: Doubts = 10) -> pl.DataFrame:
    """Pairs who may be one person, those with most papers at stake first."""
    return context.project.review(top)


@offer_table(api, "corrections", Correction)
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


def _just_done(context: Context) -> dict[str, Any] | None:
    """The correction that the address names as `done`, for the page to confirm."""
    done = context.request.query_params.get("done")
    made = corrections(context).to_dicts() if done else []
    return next((row for row in made if str(row["number"]) == done), None)


JustDone = Annotated[dict[str, Any] | None, Depends(_just_done)]


@pages.get("/review")
def review_page(done: JustDone, context: Context, top: Doubts = 10, page: int = 1) -> Response:
    pairs = [(row, _other(row)) for row in review(context, top).to_dicts()]
    made = Part.of(corrections(context), page, 20)
    return context.page("review.html", pairs=pairs, top=top, made=made, done=done)


def _other(doubt: dict[str, Any]) -> dict[str, Any]:
    theirs = {
        name.removeprefix("other_"): doubt[name] for name in doubt if name.startswith("other_")
    }
    return theirs | {"author_id": theirs["id"]}


def _idle_project(context: Context) -> Project:
    """A correction would wait for a whole rebuild, with nothing to show for it meanwhile."""
    if (job := context.site.jobs.running) and job.result == "/data":
        context.site.jobs.check_idle()
    return context.project


Idle = Annotated[Project, Depends(_idle_project)]


@pages.post("/corrections/split")
def split(
    project: Idle, person: Sent, back: Back, paper: Annotated[list[str] | None, Form()] = None
) -> Response:
    if not paper:
        raise CoscoutError("Go back and tick the papers that are somebody else's.")
    return _return(back, project.split(person, paper))


@pages.post("/corrections/hide")
def hide(project: Idle, person: Sent, back: Back) -> Response:
    return _return(back, project.hide(person))


@pages.post("/corrections/undo")
def undo(project: Idle, number: Annotated[int, Form()], back: Back) -> Response:
    return _return(back, project.undo(number))


@pages.post("/corrections/merge")
def merge(project: Idle, person: Sent, other: Sent, back: Back, context: Context) -> Response:
    """A name that was typed and not chosen may be anybody's, so it is asked about."""
    if other not in context.people_by_id([other]):
        return RedirectResponse(address("/person/join", id=person, other=other), 303)
    return _return(back, project.merge(person, other))


@pages.post("/corrections/{action}")
def correct_pair(
    project: Idle,
    action: Literal["separate", "dismiss"],
    person: Sent,
    other: Sent,
    back: Back,
) -> Response:
    return _return(back, getattr(project, action)(person, other))


def _return(back: str, corrected: Corrected) -> Response:
    return RedirectResponse(f"{back}{'&' if '?' in back else '?'}done={corrected.number}", 303)
