"""A person's shortlist. Its notes are private, so a read-only app shows none of it."""

from datetime import date
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.pages.corrections import Back, FormText, IdleProject
from coscout.web.pages.people import ThisPerson, person_tab

router = APIRouter(tags=["partners"])


class Shortlisted(BaseModel):
    candidate_id: str
    candidate_name: str
    organisation: str | None
    country: str | None
    orcid: str | None
    note: str
    added: date | None
    in_project: bool


@endpoints(router, "shortlist", Shortlisted)
def shortlist(person: ThisPerson, context: Context) -> pl.DataFrame:
    """The partners whom someone means to approach, with their notes."""
    if context.site.access.read_only:
        raise HTTPException(403, "Shortlists are private, and this app is read-only.")
    return context.project.shortlist(person.author_id)


@router.get("/person/shortlist")
def shortlist_page(person: ThisPerson, context: Context) -> Response:
    entries = shortlist(person, context).to_dicts()
    return person_tab(context, "shortlist.html", person, entries=entries)


@router.post("/shortlist/add")
def add(
    project: IdleProject, person: FormText, other: FormText, back: Back, context: Context
) -> Response:
    project.add_to_shortlist(person, other)
    if "hx-request" in context.request.headers:  # the button of a suggestion
        return context.page("shortlisted.html", own=person)
    return RedirectResponse(back, 303)


@router.post("/shortlist/note")
def save_note(
    project: IdleProject,
    person: FormText,
    other: FormText,
    back: Back,
    note: Annotated[str, Form()] = "",
) -> Response:
    project.add_to_shortlist(person, other, note.replace("\r\n", "\n"))
    return RedirectResponse(back, 303)


@router.post("/shortlist/remove")
def remove(project: IdleProject, person: FormText, other: FormText, back: Back) -> Response:
    project.remove_from_shortlist(person, other)
    return RedirectResponse(back, 303)
