"""The first page, and putting papers into the project."""

from collections.abc import Collection
from datetime import date
from functools import partial
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout import Account, Summary
from coscout.errors import CoscoutError
from coscout.report.wording import counted
from coscout.web.adding import DOWNLOADING, Change, Upload, add_query, measured
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import endpoints
from coscout.web.examples import example_people
from coscout.web.report_cache import discard_reports
from coscout.web.schemas import Person
from coscout.web.security import UPLOAD_PATH
from coscout.web.template_filters import file_name
from coscout.web.uploads import save_uploads

router = APIRouter(tags=["data"])


class File(BaseModel):
    id: str
    name: str
    format: str | None
    records: int | None
    first_year: int | None
    last_year: int | None
    first_title: str | None
    added: date | None
    origin: str | None
    service: str | None
    query: str | None
    from_year: int | None
    to_year: int | None
    downloaded: date | None
    background: bool


class Unreadable(BaseModel):
    file: str
    line: int
    reason: str


@router.get("/")
def first_page(context: Context) -> Response:
    if not context.site.project.exists():
        if job := context.site.jobs.running:
            return RedirectResponse(f"/jobs/{job.number}", 303)
        return context.page("start.html", **_form_values(context))
    return context.page("home.html", examples=example_people(context.project))


@router.get("/data")
def data_page(context: Context, job: int = 0) -> Response:
    project, done = context.project, context.site.jobs.find(job)
    change = done.outcome if done and isinstance(done.outcome, Change) else None
    return context.page(
        "data.html",
        job=done,
        change=change,
        account=project.account(),
        queries=project.queries().to_dicts(),
        sources=_rows(files(context), change.added if change else ()),
        removed=_rows(_in_order(project.sources(removed=True))),
        **_form_values(context),
    )


def _rows(files: pl.DataFrame, new: Collection[str] = ()) -> list[dict[str, Any]]:
    """A row for each file, and one for all the batches of a download."""
    is_download = pl.col("service").is_not_null()
    together = pl.when(is_download).then(pl.concat_str("origin", "downloaded", "background"))
    rows = files.group_by(row=together.otherwise("id"), maintain_order=True).agg(
        pl.exclude("id", "records", "first_year", "last_year").first(),
        pl.min("first_year"),
        pl.max("last_year"),
        records=pl.when(pl.col("records").count() > 0).then(pl.sum("records")),
        ids="id",
        is_new=pl.col("id").is_in(list(new)).any(),
    )
    return rows.with_columns(title=pl.when(is_download).then("origin").otherwise("name")).to_dicts()


def _form_values(context: RequestContext) -> dict[str, object]:
    return {
        "typed": {},
        "this_year": date.today().year,
        "upload_megabytes": context.site.access.upload_megabytes,
    }


@router.post(UPLOAD_PATH)
def add_files(context: Context, files: list[UploadFile]) -> Response:
    context.site.jobs.check_idle()
    upload = Upload(context.site, context.site.folder())
    paths = save_uploads(files, upload.path)
    title = f"Reading {counted(len(paths), 'file')}"
    return context.start(title, "/data", partial(upload.add, paths))


@router.post("/data/pubmed")
def add_from_pubmed(
    context: Context,
    query: Annotated[str, Form(max_length=4000)],
    first: Annotated[int, Form()],
    last: Annotated[int, Form()],
) -> Response:
    typed = {"query": query, "first": first, "last": last}
    work = partial(add_query, context.site, query, (first, last))
    return context.start(DOWNLOADING, "/data", work, form="pubmed", **typed)


@router.post("/data/demo")
def add_demo(context: Context) -> Response:
    project = context.site.project
    return context.start("Making the demo", "/data", partial(measured, project, project.build_demo))


@router.post("/data/remove")
def remove_files(context: Context, id: Annotated[list[str] | None, Form()] = None) -> Response:
    """The tick of a download holds the ids of all its batches."""
    if not (ids := " ".join(id or ()).split()):
        raise CoscoutError("Tick the files to take out first.")
    project = context.project
    if set(project.sources()["id"]) <= set(ids):
        raise CoscoutError("No file would be left. To begin anew, use “Start over” under Data.")
    work = partial(measured, project, partial(project.build, remove=ids))
    return context.start("Taking files out", "/data", work)


@router.post("/data/put-back")
def put_back(context: Context) -> Response:
    project = context.project
    return context.start(
        "Putting files back", "/data", partial(measured, project, project.put_back)
    )


@router.post("/data/start-over")
def start_over(context: Context) -> Response:
    context.site.jobs.check_idle()
    discard_reports(context.project.start_over())
    return RedirectResponse("/", 303)


@router.get("/api/summary")
def summary(context: Context) -> Summary:
    """The project's size, years and settings."""
    return context.project.summary()


@router.get(
    "/api/account",
    response_model_exclude={
        "files": {"__all__": {"name"}},
        "problems": {"__all__": {"file"}},
        "passed_over": {"__all__": {"file"}},
    },
)
def account(context: Context) -> Account:
    """What became of every record, and what the exports lack. Paths on the server are left out."""
    return context.project.account()


@endpoints(router, "files", File)
def files(context: Context) -> pl.DataFrame:
    """The files that were read. Of their paths on the server only the last folder is given."""
    return _in_order(context.project.sources())


def _in_order(sources: pl.DataFrame) -> pl.DataFrame:
    name = pl.col("name").map_elements(file_name, pl.String)
    by_number = pl.col("name").str.extract(r"(\d{1,9})\D*$").cast(pl.Int32)
    stem = pl.col("name").str.replace_all(r"\d+", "")
    return sources.with_columns(name).sort(stem, by_number, "name", "id")


@endpoints(router, "unreadable", Unreadable)
def unreadable(context: Context) -> pl.DataFrame:
    """Every record that could not be read."""
    problems = context.project.account().problems
    rows = [(file_name(each.file), each.line, each.reason) for each in problems]
    schema = {"file": pl.String, "line": pl.Int64, "reason": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


@endpoints(router, "people", Person)
def everyone(context: Context) -> pl.DataFrame:
    """Everyone in the field."""
    return context.project.authors()
