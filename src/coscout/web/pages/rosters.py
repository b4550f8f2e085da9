"""Turning an uploaded list of people into text that a form can hold."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel

from coscout.errors import CoscoutError
from coscout.records.rosters import read_roster, roster_text
from coscout.web.context import Context
from coscout.web.queries import LONGEST_LIST
from coscout.web.security import LIST_PATH
from coscout.web.uploads import save_uploads

router = APIRouter(tags=["groups"])
Role = Annotated[
    Literal["applicant", "reviewer", ""], Form(description="The side to take, of a file with both.")
]


class PeopleText(BaseModel):
    text: str
    notes: list[str]


@router.post(LIST_PATH)
def read_list(file: UploadFile, context: Context, role: Role = "") -> PeopleText:
    """A CSV, Excel or text file of people as text for `roster`, `applicants` or `reviewers`.

    Names in a column that was not read stay in the text, marked as such. Other columns, such as
    e-mail addresses, are dropped, and the file is not kept.
    """
    (path,) = save_uploads([file], context.folder())
    text = roster_text(read_roster(path, role))
    if len(text) + text.count("\n") > LONGEST_LIST:  # a form ends each line with two characters
        raise CoscoutError(
            f"The people in {path.name} take more than the {LONGEST_LIST:,} characters that this "
            "box holds. Split the list, or give the file to the `coscout` command."
        )
    return PeopleText(text=text, notes=context.notes)
