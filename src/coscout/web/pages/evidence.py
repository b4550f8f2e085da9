"""The backtest and the study: made in the background, and kept for every visitor."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from coscout.web.answers import AS_FILE, Ending, as_plain
from coscout.web.shelf import Shelf
from coscout.web.visits import ThisVisit

pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["field"])
BACKTEST, STUDY = "backtest.json", "study.json"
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


def _shelf(visit: ThisVisit) -> Shelf:
    return Shelf(visit.project)


ThisShelf = Annotated[Shelf, Depends(_shelf)]


def stored_backtest(shelf: Shelf) -> Trial | None:
    return (
        Trial.model_validate_json(shelf.path(BACKTEST).read_bytes())
        if shelf.has(BACKTEST)
        else None
    )


@pages.post("/field/backtest")
def run_backtest(shelf: ThisShelf, visit: ThisVisit) -> Response:
    def work() -> None:
        report = visit.project.backtest(sample=BACKTEST_SAMPLE)
        for ending in ("html", "xlsx", "csv"):
            report.save(shelf.path(f"backtest.{ending}"))
        trial = Trial.model_validate(as_plain(report, visit) | {"headline": report.headline})
        shelf.put(BACKTEST, trial.model_dump_json())

    return visit.start("Testing the advice on the past", "/field", work)


@pages.post("/field/study")
def run_study(shelf: ThisShelf, visit: ThisVisit) -> Response:
    def work() -> None:
        report = visit.project.study()
        shelf.put("study.html", report.html())
        shelf.put(STUDY, json.dumps(report.summary()))

    return visit.start("Running the study", "/field", work)


@pages.get("/field/{name}.html")
def report_page(name: Literal["backtest", "study"], shelf: ThisShelf) -> Response:
    return _stored(shelf, f"{name}.html", headers={"Content-Security-Policy": REPORT_POLICY})


@api.get("/api/backtest", response_model=Trial)
def backtest_json(shelf: ThisShelf) -> Response:
    """How right the advice would have been, once the field page has had that tested."""
    return _stored(shelf, BACKTEST)


@api.get("/api/backtest.{ending}", **AS_FILE)
def backtest_file(ending: Ending, shelf: ThisShelf) -> Response:
    """The models' scores as CSV; the workbook has every table."""
    saving = {"Content-Disposition": f'attachment; filename="coscout-backtest.{ending}"'}
    return _stored(shelf, f"backtest.{ending}", saving)


@api.get("/api/study", response_model=dict[str, object])
def study_json(shelf: ThisShelf) -> Response:
    """The `study.json` of `coscout study`, once the field page has had the study run."""
    return _stored(shelf, STUDY)


def _stored(shelf: Shelf, name: str, headers: dict[str, str] | None = None) -> Response:
    if not shelf.has(name):
        raise HTTPException(404, "That has not been run on these papers. Start it under Field.")
    return FileResponse(shelf.path(name), headers=headers)
