"""The first page, and putting papers into the project."""

import hashlib
from datetime import date
from pathlib import Path
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from coscout.download import NCBI_NOTICE, fetch_pubmed
from coscout.errors import CoscoutError
from coscout.project.contents import Summary
from coscout.records import Account
from coscout.web import wording
from coscout.web.answers import offer_table
from coscout.web.examples import example_people
from coscout.web.guard import UPLOAD_PATH
from coscout.web.shapes import Person
from coscout.web.uploads import save_uploads
from coscout.web.visits import ThisVisit, Visit

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["data"])


class File(BaseModel):
    id: str
    name: str


class Unreadable(BaseModel):
    file: str
    line: int
    reason: str


@pages.get("/")
def first_page(visit: ThisVisit) -> Response:
    if not visit.site.project.exists():
        if job := visit.site.jobs.running:
            return RedirectResponse(f"/jobs/{job.number}", 303)
        return visit.page("start.html", **_ways(visit))
    return visit.page("home.html", examples=example_people(visit.project))


@pages.get("/data")
def data_page(visit: ThisVisit, job: int = 0) -> Response:
    read = {"account": visit.project.account(), "sources": files(visit).to_dicts()}
    return visit.page("data.html", job=visit.site.jobs.find(job), **read, **_ways(visit))


def _ways(visit: Visit) -> dict[str, object]:
    return {
        "notice": NCBI_NOTICE,
        "this_year": date.today().year,
        "upload_megabytes": visit.site.access.upload_megabytes,
    }


@pages.post(UPLOAD_PATH)
def add_files(visit: ThisVisit, files: list[UploadFile]) -> Response:
    visit.site.jobs.check_idle()
    folder = visit.site.folder()  # it outlasts the request, and goes with the job
    paths = save_uploads(files, Path(folder.name))

    def build() -> None:
        with folder:
            visit.site.project.build(*paths)

    return visit.start(f"Reading {wording.counted(len(paths), 'file')}", "/data", build)


@pages.post("/data/pubmed")
def add_from_pubmed(
    visit: ThisVisit,
    query: Annotated[str, Form(max_length=4000)],
    first: Annotated[int, Form()],
    last: Annotated[int, Form()],
) -> Response:
    # The same request gets the same folder, and so resumes a download that was cut off.
    folder = visit.site.scratch / hashlib.sha256(f"{first} {last} {query}".encode()).hexdigest()

    def build() -> None:
        fetch_pubmed(query, folder, years=(first, last))
        visit.site.project.build(folder)

    return visit.start("Getting papers from PubMed", "/data", build)


@pages.post("/data/demo")
def add_demo(visit: ThisVisit) -> Response:
    return visit.start("Making the demo", "/data", visit.site.project.build_demo)


@pages.post("/data/remove")
def remove_files(visit: ThisVisit, id: Annotated[list[str] | None, Form()] = None) -> Response:
    if not id:
        raise CoscoutError("Tick the files to take out first.")
    title = f"Taking out {wording.counted(len(id), 'file')}"
    return visit.start(title, "/data", lambda: visit.project.build(remove=id))


@api.get("/api/summary")
def summary(visit: ThisVisit) -> Summary:
    """The project's size, years and settings."""
    return visit.project.summary()


@api.get(
    "/api/account",
    response_model_exclude={
        "files": {"__all__": {"name"}},
        "problems": {"__all__": {"file"}},
        "passed_over": {"__all__": {"file"}},
    },
)
def account(visit: ThisVisit) -> Account:
    """What became of every record, and what the exports lack. Paths on the server are left out."""
    return visit.project.account()


@offer_table(api, "files", File)
def files(visit: ThisVisit) -> pl.DataFrame:
    """The files that were read."""
    name = pl.col("name").map_elements(wording.file_name, pl.String)
    by_number = pl.col("name").str.extract(r"(\d{1,9})\D*$").cast(pl.Int32)
    stem = pl.col("name").str.replace_all(r"\d+", "")
    return visit.project.sources().with_columns(name).sort(stem, by_number, "name", "id")


@offer_table(api, "unreadable", Unreadable)
def unreadable(visit: ThisVisit) -> pl.DataFrame:
    """Every record that could not be read."""
    problems = visit.project.account().problems
    rows = [(wording.file_name(each.file), each.line, each.reason) for each in problems]
    schema = {"file": pl.String, "line": pl.Int64, "reason": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


@offer_table(api, "people", Person)
def everyone(visit: ThisVisit) -> pl.DataFrame:
    """Everyone in the field."""
    return visit.project.authors()
