"""The first page, and putting papers into the project."""

import hashlib
from datetime import date
from pathlib import Path
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout import Account, Summary
from coscout.download import NCBI_NOTICE, fetch_pubmed
from coscout.errors import CoscoutError
from coscout.report.wording import counted
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import endpoints
from coscout.web.examples import example_people
from coscout.web.schemas import Person
from coscout.web.security import UPLOAD_PATH
from coscout.web.template_filters import file_name
from coscout.web.uploads import save_uploads

router = APIRouter(tags=["data"])


class File(BaseModel):
    id: str
    name: str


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
    read = {"account": context.project.account(), "sources": files(context).to_dicts()}
    return context.page(
        "data.html", job=context.site.jobs.find(job), **read, **_form_values(context)
    )


def _form_values(context: RequestContext) -> dict[str, object]:
    return {
        "notice": NCBI_NOTICE,
        "this_year": date.today().year,
        "upload_megabytes": context.site.access.upload_megabytes,
    }


@router.post(UPLOAD_PATH)
def add_files(context: Context, files: list[UploadFile]) -> Response:
    context.site.jobs.check_idle()
    folder = context.site.folder()  # it outlasts the request, and goes with the job
    paths = save_uploads(files, Path(folder.name))

    def build() -> None:
        with folder:
            context.site.project.build(*paths)

    return context.start(f"Reading {counted(len(paths), 'file')}", "/data", build)


@router.post("/data/pubmed")
def add_from_pubmed(
    context: Context,
    query: Annotated[str, Form(max_length=4000)],
    first: Annotated[int, Form()],
    last: Annotated[int, Form()],
) -> Response:
    # The same request gets the same folder, and so resumes a download that was cut off.
    folder = context.site.scratch / hashlib.sha256(f"{first} {last} {query}".encode()).hexdigest()

    def build() -> None:
        fetch_pubmed(query, folder, years=(first, last))
        context.site.project.build(folder)

    return context.start("Getting papers from PubMed", "/data", build)


@router.post("/data/demo")
def add_demo(context: Context) -> Response:
    return context.start("Making the demo", "/data", context.site.project.build_demo)


@router.post("/data/remove")
def remove_files(context: Context, id: Annotated[list[str] | None, Form()] = None) -> Response:
    if not id:
        raise CoscoutError("Tick the files to take out first.")
    title = f"Taking out {counted(len(id), 'file')}"
    return context.start(title, "/data", lambda: context.project.build(remove=id))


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
    """The files that were read."""
    name = pl.col("name").map_elements(file_name, pl.String)
    by_number = pl.col("name").str.extract(r"(\d{1,9})\D*$").cast(pl.Int32)
    stem = pl.col("name").str.replace_all(r"\d+", "")
    return context.project.sources().with_columns(name).sort(stem, by_number, "name", "id")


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
