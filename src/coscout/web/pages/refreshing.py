"""Looking up people's other papers, updating, and what either changed."""

from datetime import date
from functools import partial
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout import Changes, Project
from coscout.choices import BUDGET, LIST_BUDGET, ServiceName
from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.pages.corrections import Back
from coscout.web.queries import LONGEST_LIST

router = APIRouter(tags=["data"])


class Query(BaseModel):
    service: str
    fetch: str
    query: str | None
    person: str | None
    orcid: str | None
    organisation: str | None
    from_year: int | None
    to_year: int | None
    background: bool
    last_run: date


class Completed(BaseModel):
    author_id: str
    name: str
    service: str
    looked_up: date
    from_year: int | None
    to_year: int | None
    complete: bool


@endpoints(router, "queries", Query)
def queries(context: Context) -> pl.DataFrame:
    """What an update sends."""
    return context.project.queries()


@endpoints(router, "completed", Completed)
def completed(context: Context) -> pl.DataFrame:
    """Whose papers were looked up, and when."""
    return context.project.completed()


@router.post("/data/complete")
def complete(
    context: Context,
    people: Annotated[str, Form(max_length=LONGEST_LIST)],
    back: Back,
    service: Annotated[ServiceName, Form()] = "pubmed",
    suggestions: Annotated[bool, Form()] = False,
) -> Response:
    """`people` has one a line. With `suggestions` it is one person."""
    project, lines = context.project, people.splitlines()
    whom = {"around": people} if suggestions else {"people": lines}
    budget = BUDGET if len(lines) == 1 else LIST_BUDGET
    work = partial(Project.complete, project, service=service, budget=budget, **whom)
    return context.start("Looking up other papers", "/changes", work, back=back)


@router.post("/data/update")
def update(context: Context) -> Response:
    return context.start("Fetching what is new", "/changes", context.project.update, back="/data")


@router.get("/changes")
def changes_page(context: Context, job: int = 0) -> Response:
    if not (done := context.site.jobs.find(job)) or not isinstance(done.outcome, Changes):
        return RedirectResponse("/data", 303)
    return context.page("changes.html", job=done, changes=done.outcome)
