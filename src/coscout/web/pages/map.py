"""The field as a map."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from markupsafe import Markup
from pydantic import BaseModel, Field

from coscout import FieldMap
from coscout.choices import Level
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import endpoints
from coscout.web.queries import FilterQuery
from coscout.web.rendering import address

router = APIRouter(tags=["field"])


class MapQuery(FilterQuery):
    level: Level = "people"
    size: int | None = Field(None, ge=2, le=2000, description="How many to show.")
    first: int | None = Field(None, ge=0, le=9999, description="The first year of the papers.")
    last: int | None = Field(None, ge=0, le=9999, description="The last year of the papers.")


class MapTables(BaseModel):
    caption: str
    members: list[dict[str, Any]]
    clusters: list[dict[str, Any]]
    links: list[dict[str, Any]]
    predicted: list[dict[str, Any]]
    notes: list[str]


def download(name: str, content: str, media_type: str) -> Response:
    saving = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=saving, media_type=media_type)


def organisation_page(name: str) -> str:
    return address("/organisation", name=name)


def page_of(level: Level, member: Mapping[str, Any]) -> str:
    """Where a click on an item leads."""
    return {
        "people": address("/person", id=member["id"]),
        "organisations": organisation_page(member["id"]),
        "countries": address("/map", level="organisations", country=member["id"]),
        "topics": address("/experts", text=member["id"]),
    }[level]


@endpoints(router, "map", MapTables)
def field_map(asked: Annotated[MapQuery, Query()], context: Context) -> FieldMap:
    """People, organisations, countries or topics, with their clusters, places and links."""
    years = (asked.first or 0, asked.last or 9999) if asked.first or asked.last else None
    return context.project.map(asked.level, asked.size, years=years, filters=asked.filters(context))


@router.get("/map.{ending}")
def map_file(
    ending: Literal["html", "svg"], asked: Annotated[MapQuery, Query()], context: Context
) -> Response:
    found = field_map(asked, context)
    if ending == "svg":
        return download("coscout-map.svg", found.svg(), "image/svg+xml")
    return download("coscout-map.html", found.html(), "text/html")


@router.get("/map")
def map_page(asked: Annotated[MapQuery, Query()], context: Context) -> Response:
    return context.page("map.html", asked=asked, viewer=_viewer(asked, context))


def _viewer(asked: MapQuery, context: RequestContext) -> Markup | None:
    return context.attempt(lambda: field_map(asked, context).viewer(partial(page_of, asked.level)))
