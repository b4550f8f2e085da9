"""The field as a whole: its growth, its likeliest new links, and how far to trust the advice."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel

from coscout.web.answers import offer_table
from coscout.web.context import Context
from coscout.web.pages.evidence import ThisShelf, stored_backtest
from coscout.web.pages.partners import Suggestion

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["field"])
LINKS_UNASKED = 30_000  # with more active people, the links take long enough to need a click


class Growth(BaseModel):
    year: int
    papers: int
    authors: int
    newcomers: int


@offer_table(api, "growth", Growth)
def growth(context: Context) -> pl.DataFrame:
    """For each year: its papers, their authors, and the newcomers among those."""
    return context.project.growth()


@offer_table(api, "links", Suggestion)
def links(context: Context, top: Annotated[int, Query(ge=1, le=1000)] = 10) -> pl.DataFrame:
    """The field's likeliest new links. The first call scores everyone, which can take minutes."""
    return context.project.predict(top)


@pages.get("/field/links")
def links_page(found: Annotated[pl.DataFrame, Depends(links)], context: Context) -> Response:
    return context.page("links.html", links=found.to_dicts())


@pages.post("/field/links")
def find_links(context: Context) -> Response:
    """The project remembers what it scored, so the page that follows is quick."""
    return context.start("Finding the likeliest new links", "/field/links", lambda: links(context))


@pages.get("/field")
def field_page(cache: ThisShelf, context: Context, job: int = 0) -> Response:
    return context.page(
        "field.html",
        growth=growth(context),
        links_unasked=LINKS_UNASKED,
        backtest=stored_backtest(cache),
        status=cache.status,
        job=context.site.jobs.find(job),
    )
