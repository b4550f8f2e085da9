"""Settling a list of people: who each line is, and the lists that the project keeps."""

from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from coscout.records.rosters import read_roster, roster_text
from coscout.web.context import Context
from coscout.web.endpoints import TablePage, endpoints
from coscout.web.pages.search import NAMESAKES
from coscout.web.queries import LONGEST_LIST, People, QueryParameters, Who
from coscout.web.rendering import address, local_address

router = APIRouter(tags=["groups"])
FormText = Annotated[str, Form(max_length=500)]
DOUBTS_SHOWN, ROWS_SHOWN = 20, 300


class ListQuery(QueryParameters):
    people: People = ""
    page: int = 1
    change: int | None = None  # the number of a line whose choices to show


class LineQuery(QueryParameters):
    """A line in a box of another page, whose own query comes along."""

    at: str = Field(pattern=r"^/[a-z]+$")
    box: Literal["applicants", "reviewers", "roster", "people"]
    line: int
    written: Who


class Candidate(BaseModel):
    author_id: str | None
    name: str | None
    organisation: str | None
    papers: int | None


class Line(Candidate):
    number: int
    written: str
    status: str
    evidence: str
    doubtful: bool
    candidates: list[Candidate]


@endpoints(router, "match", Line)
def match(asked: Annotated[ListQuery, Query()], context: Context) -> pl.DataFrame:
    """Who each line of a list is, with the evidence."""
    return context.project.match(context.list_of("The list", asked.people))


@router.get("/lists")
def lists_page(asked: Annotated[ListQuery, Query()], context: Context) -> Response:
    project, shown = context.project, dict[str, object]()
    lines = context.attempt(lambda: match(asked, context)) if asked.people else None
    if lines is not None:
        doubtful = (
            lines.filter("doubtful") if asked.change is None else lines.filter(number=asked.change)
        )
        shown = {
            "total": len(lines),
            "found": lines["author_id"].count(),
            "unsettled": lines["doubtful"].sum(),
            "doubts": doubtful.head(DOUBTS_SHOWN).to_dicts(),
            "lines": TablePage.of(lines, asked.page, ROWS_SHOWN),
        }
    kept = project.list_named(asked.people)
    return context.page(
        "lists.html", asked=asked, kept=kept, lists=project.lists().to_dicts(), **shown
    )


@router.post("/lists/keep")
def keep(
    name: FormText, people: Annotated[str, Form(max_length=LONGEST_LIST)], context: Context
) -> Response:
    context.project.match(context.list_of("The list", people), keep=name)
    return _to_list(name)


@router.post("/lists/choose")
def choose(
    name: FormText,
    number: Annotated[int, Form()],
    context: Context,
    person: FormText = "",
    answer: Annotated[Literal["person", "nobody", "reopen"], Form()] = "person",
) -> Response:
    if answer == "reopen":
        context.project.reopen(name, number)
    else:
        context.project.choose(name, number, None if answer == "nobody" else person)
    return _to_list(name)


@router.post("/lists/forget")
def forget(name: FormText, context: Context) -> Response:
    context.project.forget_list(name)
    return RedirectResponse("/lists", 303)


@router.get("/lists/which")
def which_page(asked: Annotated[LineQuery, Query()], context: Context) -> Response:
    """Offer the people whom a line may mean, each as the same page with their id in that line."""
    request, project = context.request, context.project
    text = request.query_params.get(asked.box, "")
    if kept := project.list_named(text):
        return RedirectResponse(address("/lists", people=kept, change=asked.line) + "#results", 303)
    role = asked.box.removesuffix("s") if asked.box.endswith("s") else ""
    listed = context.file_of(asked.box.capitalize(), text)
    roster = read_roster(listed, role)

    def address_with(author_id: str) -> str:
        chosen = pl.when(line=asked.line, written=asked.written).then(pl.lit(author_id))
        mended = roster_text(roster.with_columns(id=chosen.otherwise("id")))
        changes = dict.fromkeys(LineQuery.model_fields) | {asked.box: mended}
        return local_address(request, asked.at, **changes) + "#results"

    lines = project.match(listed, role=role).filter(line=asked.line, written=asked.written)
    people = [one for row in lines.head(1).to_dicts() for one in row["candidates"]]
    people += project.search(asked.written, NAMESAKES).to_dicts()
    by_id = {person["author_id"]: person for person in people}
    offered = [(person, address_with(author_id)) for author_id, person in by_id.items()]
    return context.page("disambiguation.html", typed=asked.written, offered=offered)


def _to_list(name: str) -> Response:
    return RedirectResponse(address("/lists", people=name) + "#results", 303)
