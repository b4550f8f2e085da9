"""The backtest and the study: made in the background, and kept for every visitor."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from coscout.web.answers import AS_FILE, Ending, as_plain
from coscout.web.context import Context
from coscout.web.report_cache import Report, ReportCache
from coscout.web.study_archive import keep_study, study_archive

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["field"])
# Enough people to know a hit rate within about a point. `coscout backtest` asks everyone.
BACKTEST_SAMPLE = 20_000
# A report brings its own styles, so it gets a policy under which nothing in it can run or load.
REPORT_POLICY = (
    "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; "
    "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


class Score(BaseModel):
    model: str
    ndcg: float | None
    hit: float | None
    hit_low: float | None
    hit_high: float | None
    recall: float | None


class Trial(BaseModel):
    headline: str
    cutoff: int
    last_year: int
    top: int
    active: int
    asked: int
    scored: int
    models: list[Score]
    caveats: list[str]


def _cache(context: Context) -> ReportCache:
    return ReportCache(context.project)


ThisShelf = Annotated[ReportCache, Depends(_cache)]


def stored_backtest(cache: ReportCache) -> Trial | None:
    if cache.status("backtest") != "current":
        return None
    return Trial.model_validate_json(cache.path("backtest", "json").read_bytes())


@pages.post("/field/backtest")
def run_backtest(cache: ThisShelf, context: Context) -> Response:
    def work() -> None:
        report = context.project.backtest(sample=BACKTEST_SAMPLE)
        cache.check_unchanged()
        for ending in ("html", "xlsx", "csv"):
            report.save(cache.path("backtest", ending))
        trial = Trial.model_validate(as_plain(report, context) | {"headline": report.headline})
        cache.complete("backtest", trial.model_dump_json())

    return context.start("Testing the advice on the past", "/field", work)


@pages.post("/field/study")
def run_study(cache: ThisShelf, context: Context) -> Response:
    def work() -> None:
        with context.site.folder() as scratch:
            keep_study(context.project.study(), cache, Path(scratch))

    return context.start("Running the study", "/field", work)


@pages.get("/field/{name}.html")
def report_page(name: Report, cache: ThisShelf) -> Response:
    _check_current(cache, name)
    policy = {"Content-Security-Policy": REPORT_POLICY}
    return FileResponse(cache.path(name, "html"), headers=policy)


@api.get("/api/backtest", response_model=Trial)
def backtest_json(cache: ThisShelf) -> Response:
    """How right the advice would have been, once the field page has had that tested."""
    _check_current(cache, "backtest")
    return FileResponse(cache.path("backtest", "json"))


@api.get("/api/backtest.{ending}", **AS_FILE)
def backtest_file(ending: Ending, cache: ThisShelf) -> Response:
    """The models' scores as CSV; the workbook has every table."""
    _check_current(cache, "backtest")
    return FileResponse(cache.path("backtest", ending), filename=f"coscout-backtest.{ending}")


@api.get("/api/study", response_model=dict[str, object])
def study_json(cache: ThisShelf) -> Response:
    """The `study.json` of `coscout study`, once the field page has had the study run."""
    _check_current(cache, "study")
    return FileResponse(cache.path("study", "json"))


@api.get("/api/study.{ending}", **AS_FILE)
def study_file(
    ending: Literal["csv", "xlsx", "zip"], cache: ThisShelf, context: Context
) -> Response:
    """The models' accuracy as CSV, every table as a workbook, or all the study's files as ZIP."""
    _check_current(cache, "study")
    path = (
        study_archive(cache, context.folder()) if ending == "zip" else cache.path("study", ending)
    )
    return FileResponse(path, filename=f"coscout-study.{ending}")


def _check_current(cache: ReportCache, report: Report) -> None:
    match cache.status(report):
        case "outdated":
            cause = f"The {report} is out of date: the project has changed since."
            raise HTTPException(404, f"{cause} Run it again under Field.")
        case "absent":
            raise HTTPException(404, "That has not been run on these papers. Start it under Field.")
