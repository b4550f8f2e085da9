"""Turning an uploaded list of people into text that a form can hold."""

import polars as pl
from fastapi import APIRouter, UploadFile
from pydantic import BaseModel

from coscout.records import read_roster
from coscout.web.guard import LIST_PATH
from coscout.web.uploads import save_uploads
from coscout.web.visits import ThisVisit

api = APIRouter(tags=["groups"])
KEPT = ("name", "orcid", "id", "organisation")


class PeopleText(BaseModel):
    text: str


@api.post(LIST_PATH)
def read_list(file: UploadFile, visit: ThisVisit) -> PeopleText:
    """A CSV, Excel or text file of people as text for `roster`, `applicants` or `reviewers`.

    Other columns, such as e-mail addresses, are dropped, and the file is not kept.
    """
    (path,) = save_uploads([file], visit.folder())
    return PeopleText(text=as_text(read_roster(path)))


def as_text(roster: pl.DataFrame) -> str:
    """A roster as a form's box holds it: the columns that say who is meant, between tabs."""
    filled = pl.DataFrame([each for each in roster if each.name in KEPT and each.count()])
    return filled.write_csv(separator="\t", include_header=filled.width > 1)
