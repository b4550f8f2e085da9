"""The backtest and the study: made in the background, and kept for every visitor."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from coscout.web.context import Context
from coscout.web.endpoints import AS_FILE, Ending, as_dict
from coscout.web.report_cache import Report, ReportCache
from coscout.web.study_archive import keep_study, study_archive

router = APIRouter(tags=["field"])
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


class BacktestSummary(BaseModel):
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


Reports = Annotated[ReportCache, Depends(_cache)]


def stored_backtest(cache: ReportCache) -> BacktestSummary | None:
    if cache.status("backtest") != "current":
        return None
    return BacktestSummary.model_validate_json(cache.path("backtest", "json").read_bytes())


@router.post("/field/backtest")
def run_backtest(cache: Reports, context: Context) -> Response:
    def work() -> None:
        report = context.project.backtest(sample=BACKTEST_SAMPLE)
        cache.check_unchanged()
        for ending in ("html", "xlsx", "csv"):
            report.save(cache.path("backtest", ending))
        summary = BacktestSummary.model_validate(as_dict(report, BacktestSummary))
        cache.complete("backtest", summary.model_dump_json())

    return context.start("Testing the advice on the past", "/field", work)


@router.post("/field/study")
def run_study(cache: Reports, context: Context) -> Response:
    def work() -> None:
        with context.site.folder() as scratch:
            keep_study(context.project.study(), cache, Path(scratch))

    return context.start("Running the study", "/field", work)


@router.get("/field/{name}.html")
def report_page(name: Report, cache: Reports) -> Response:
    policy = {"Content-Security-Policy": REPORT_POLICY}
    return FileResponse(_current(cache, name, "html"), headers=policy)


@router.get("/api/backtest", response_model=BacktestSummary)
def backtest_json(cache: Reports) -> Response:
    """How right the advice would have been, once the field page has had that tested."""
    return FileResponse(_current(cache, "backtest", "json"))


@router.get("/api/backtest.{ending}", **AS_FILE)
def backtest_file(ending: Ending, cache: Reports) -> Response:
    """The models' scores as CSV; the workbook has every table."""
    return FileResponse(_current(cache, "backtest", ending), filename=f"coscout-backtest.{ending}")


@router.get("/api/study", response_model=dict[str, object])
def study_json(cache: Reports) -> Response:
    """The `study.json` of `coscout study`, once the field page has had the study run."""
    return FileResponse(_current(cache, "study", "json"))


@router.get("/api/study.{ending}", **AS_FILE)
def study_file(ending: Literal["csv", "xlsx", "zip"], cache: Reports, context: Context) -> Response:
    """The models' accuracy as CSV, every table as a workbook, or all the study's files as ZIP."""
    path = _current(cache, "study", ending)
    if ending == "zip":
        path = study_archive(cache, context.folder())
    return FileResponse(path, filename=f"coscout-study.{ending}")


def _current(cache: ReportCache, report: Report, ending: str) -> Path:
    match cache.status(report):
        case "outdated":
            cause = f"The {report} is out of date: the project has changed since."
            raise HTTPException(404, f"{cause} Run it again under Field.")
        case "absent":
            raise HTTPException(404, "That has not been run on these papers. Start it under Field.")
    return cache.path(report, ending)
