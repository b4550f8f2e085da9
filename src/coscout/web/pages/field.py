"""The field as a whole: its growth, its likeliest new links, and how far to trust the advice."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, Query, Response

from coscout.web.context import Context
from coscout.web.endpoints import endpoints
from coscout.web.pages.partners import Suggestion
from coscout.web.pages.reports import Reports, stored_backtest
from coscout.web.schemas import Year

router = APIRouter(tags=["field"])
# With more active people than this, finding the links is slow and waits for a click.
AUTOMATIC_LINKS_LIMIT = 30_000


class Growth(Year):
    authors: int
    newcomers: int
    partial: bool


@endpoints(router, "growth", Growth)
def growth(context: Context) -> pl.DataFrame:
    """For each year: its papers, their authors, the newcomers, and whether it is partial."""
    return context.project.growth()


@endpoints(router, "links", Suggestion)
def links(context: Context, top: Annotated[int, Query(ge=1, le=1000)] = 10) -> pl.DataFrame:
    """The field's likeliest new links. The first call scores everyone, which can take minutes."""
    return context.project.predict(top)


@router.get("/field/links")
def links_page(found: Annotated[pl.DataFrame, Depends(links)], context: Context) -> Response:
    return context.page("links.html", links=found.to_dicts())


@router.post("/field/links")
def find_links(context: Context) -> Response:
    """The project remembers what it scored, so the page that follows is quick."""
    return context.start("Finding the likeliest new links", "/field/links", lambda: links(context))


@router.get("/field")
def field_page(cache: Reports, context: Context, job: int = 0) -> Response:
    return context.page(
        "field.html",
        growth=growth(context),
        automatic_links_limit=AUTOMATIC_LINKS_LIMIT,
        backtest=stored_backtest(cache),
        status=cache.status,
        job=context.site.jobs.find(job),
    )
