"""Turning an uploaded call into text that a form can hold."""

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel

from coscout.errors import CoscoutError
from coscout.records.files.documents import read_document
from coscout.web.context import Context
from coscout.web.queries import LONGEST_TEXT
from coscout.web.security import DOCUMENT_PATH
from coscout.web.uploads import save_uploads

router = APIRouter(tags=["groups"])


class DocumentText(BaseModel):
    text: str


@router.post(DOCUMENT_PATH)
def document_text(file: UploadFile, context: Context) -> DocumentText:
    """A .docx, .pdf or text file as the `text` of a question. The file is not kept."""
    (path,) = save_uploads([file], context.folder())
    text = read_document(path)
    if len(text) + text.count("\n") > LONGEST_TEXT:  # a form ends each line with two characters
        raise CoscoutError(
            f"{path.name} has more than the {LONGEST_TEXT:,} characters that this box holds. "
            "Paste the part that describes the science."
        )
    return DocumentText(text=text)
