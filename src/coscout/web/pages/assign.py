"""Assigning reviewers to a round's proposals."""

from importlib.util import find_spec
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from coscout import Assignment, progress
from coscout.errors import CoscoutError
from coscout.project.project import CONFLICT_YEARS
from coscout.web.context import Context, RequestContext
from coscout.web.endpoints import TablePage, endpoints
from coscout.web.queries import People, QueryParameters, Who
from coscout.web.rendering import address
from coscout.web.rounds import Result
from coscout.web.schemas import Paper
from coscout.web.security import ROUND_PATH

router = APIRouter(tags=["groups"])
SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
PROPOSALS_SHOWN = 25


class RoundQuery(QueryParameters):
    round: Who = Field("", description=f"From the address to which a POST to {ROUND_PATH} leads.")
    reviewers: People = ""
    per_proposal: int = Field(3, ge=1, le=20)
    max_load: int | None = Field(None, ge=1, le=5000)
    years: int = Field(CONFLICT_YEARS, ge=1, le=200)
    distinct_organisations: bool = False
    by_meaning: bool = Field(False, description=f"Also use {SENTENCE_MODEL}.")
    pin: list[Who] = Field([], description="A proposal's id, = and a person.")
    bar: list[Who] = Field([], description="As `pin`.")
    cleared: list[Who] = Field([], description="Applicants who are not found, as written.")


class Seat(BaseModel):
    proposal: str
    reviewer_id: str
    score: float
    reviewer: str
    organisation: str | None
    knows: list[str]
    papers: list[Paper]
    reserve_id: str | None = None
    reserve: str | None = None


class Proposal(BaseModel):
    proposal: str
    open_seats: int
    why_open: str | None
    flag: str | None


class Reviewer(BaseModel):
    reviewer_id: str | None
    reviewer: str
    load: int
    limit: int | None
    note: str | None


class AssignmentResponse(BaseModel):
    seats: list[Seat]
    proposals: list[Proposal]
    reviewers: list[Reviewer]
    outsiders: list[Seat]
    max_load: int
    caveats: list[str]
    notes: list[str]


class Score(BaseModel):
    proposal: str
    reviewer_id: str
    score: float
    conflict: str | None


class RoundForm(RoundQuery):
    files: list[UploadFile] = Field([])


class PageQuery(RoundQuery):
    page: int = 1


@endpoints(router, "assign", AssignmentResponse)
def assignment(asked: Annotated[RoundQuery, Query()], context: Context) -> Assignment:
    """Reviewers for each proposal. The CSV has the seats; Excel adds loads, flags and conflicts."""
    result, notes = _result(asked, context)
    context.notes[:] = notes
    return result


@endpoints(router, "assign/scores", Score)
def scores(asked: Annotated[RoundQuery, Query()], context: Context) -> pl.DataFrame:
    """Every pair's score, and its conflict if it has one."""
    return assignment(asked, context).scores


@router.post(ROUND_PATH)
def start_round(sent: Annotated[RoundForm, Form()], context: Context) -> Response:
    """Keep the files. The work is a job if none runs, and else done when its page is opened."""
    asked = RoundQuery.model_construct(**{n: getattr(sent, n) for n in RoundQuery.model_fields})
    if any(file.filename for file in sent.files) or not asked.round:
        asked.round = context.site.rounds.add(sent.files)
    page = address(ROUND_PATH, **asked.model_dump(exclude_defaults=True))
    if context.site.jobs.running:
        return RedirectResponse(page, 303)

    def work() -> None:
        own = RequestContext(context.request)  # the request's own ends before the job does
        try:
            own.attempt(lambda: _result(asked, own))  # the page shows a mistake beside its form
        finally:
            own.close()

    return context.start("Assigning reviewers", page, work)


@router.post(f"{ROUND_PATH}/forget")
def forget_round(round: Annotated[Who, Form()], context: Context) -> Response:
    context.site.rounds.forget(round)
    return RedirectResponse(ROUND_PATH, 303)


@router.get(ROUND_PATH)
def assign_page(asked: Annotated[PageQuery, Query()], context: Context) -> Response:
    upload = context.attempt(lambda: context.site.rounds.find(asked.round)) if asked.round else None
    result = context.attempt(lambda: assignment(asked, context)) if upload else None
    shown: dict[str, object] = {}
    if result:
        troubled = (pl.col("open_seats") > 0) | pl.col("flag").is_not_null()
        ordered = result.proposals.sort(pl.col("open_seats") == 0, ~troubled, maintain_order=True)
        part = TablePage.of(ordered, asked.page, PROPOSALS_SHOWN)
        listed = pl.col("proposal").is_in([row["proposal"] for row in part.rows])
        shown = {
            "part": part,
            "flagged": result.proposals["flag"].count(),
            "seats": result.seats.filter(listed).rows_by_key(
                "proposal", named=True, include_key=True
            ),
            "outsiders": result.outsiders.filter(listed).rows_by_key(
                "proposal", named=True, include_key=True
            ),
        }
    fixed = [person for _, person in _pairs(asked.pin + asked.bar)]
    return context.page(
        "assign.html",
        asked=asked,
        files=[file.name for file in upload.files] if upload else [],
        result=result,
        people=context.people_by_id(fixed),
        model=SENTENCE_MODEL if find_spec("onnxruntime") else None,
        upload_megabytes=context.site.access.upload_megabytes,
        **shown,
    )


def _pairs(texts: list[str]) -> list[tuple[str, str]]:
    return [text.rpartition("=")[::2] for text in texts]


def _result(asked: RoundQuery, context: RequestContext) -> Result:
    project, upload = context.project, context.site.rounds.find(asked.round)
    if asked.by_meaning and context.site.access.read_only:
        raise CoscoutError("This app is read-only, so it downloads no model.")
    reviewers = context.list_of("Reviewers", asked.reviewers) if asked.reviewers else None
    with progress.listening(progress.Silent()):  # a kept list may have changed under its name
        panel = project.match(reviewers, role="reviewer")["author_id"] if reviewers else ()
    options = asked.model_dump(include=set(RoundQuery.model_fields))

    def make() -> Result:
        with progress.noting(context.note):
            result = project.assign(
                upload.proposals,
                reviewers,
                per_proposal=asked.per_proposal,
                max_load=asked.max_load,
                pin=_pairs(asked.pin),
                bar=_pairs(asked.bar),
                distinct_organisations=asked.distinct_organisations,
                cleared=asked.cleared,
                years=asked.years,
                sentence_model=SENTENCE_MODEL if asked.by_meaning else None,
            )
        return result, [note for note in context.notes if note not in result.caveats]

    return upload.result((repr(options), project.evidence_digest(), *panel), make)
