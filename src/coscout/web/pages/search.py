"""Finding a person by name."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from coscout import AmbiguousName
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import endpoints
from coscout.web.queries import QueryParameters, Who
from coscout.web.rendering import local_address, render
from coscout.web.schemas import Person

router = APIRouter(tags=["people"])
CHOICES = 7
NAMESAKES = 50


class SearchQuery(QueryParameters):
    q: Who = ""
    top: int = Field(25, ge=1, le=1000)


class Match(Person):
    recent_title: str | None


@endpoints(router, "search", Match)
def search(asked: Annotated[SearchQuery, Query()], context: Context) -> pl.DataFrame:
    """The people whose name begins as typed, or who have this ORCID or id."""
    return context.project.search(asked.q, asked.top)


@router.get("/search")
def search_page(asked: Annotated[SearchQuery, Query()], context: Context) -> Response:
    return context.page("search.html", asked=asked, people=search(asked, context).to_dicts())


@router.get("/search/choices")
def choices(asked: Annotated[SearchQuery, Query()], context: Context) -> Response:
    people = context.project.search(asked.q, CHOICES).to_dicts()
    return render(context.request, "choices.html", {"typed": asked.q, "people": people})


def disambiguation_page(request: Request, error: AmbiguousName) -> Response:
    """Offer each person whom a name fits, as the same address with their id in its place."""

    def address_with(author_id: str) -> str:
        changes = {
            name: [
                ";".join(
                    author_id if item.strip() == error.typed.strip() else item
                    for item in value.split(";")
                )
                for value in request.query_params.getlist(name)
            ]
            for name in ("id", "a", "b", "lead", "pin", "without")
        }
        return local_address(request, **changes)

    people = error.people.head(NAMESAKES).to_dicts()
    offered = [(person, address_with(person["author_id"])) for person in people]
    return RequestContext(request).page("disambiguation.html", typed=error.typed, offered=offered)
