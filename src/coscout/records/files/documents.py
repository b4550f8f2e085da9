"""The text of a call or a proposal, saved as plain text, .docx or .pdf."""

import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path

from coscout.errors import CoscoutError
from coscout.records.files.decoding import read_bytes, read_text
from coscout.records.files.limits import MAX_RECORD_BYTES, MEGABYTE

ENDINGS = (".txt", ".md", ".docx", ".pdf")
OTHER_ENDINGS = (".doc", ".rtf", ".odt", ".pptx", ".xls", ".xlsx")
MAX_PAGES = 500


def read_document(path: str | Path) -> str:
    """A document's text. Paragraphs are set off by an empty line, and list items start with "•"."""
    path = Path(path)
    ending = path.suffix.lower()
    if ending in OTHER_ENDINGS:
        raise CoscoutError(f"Save {path.name} as .docx, .pdf or plain text first.")
    text = {".docx": _read_docx, ".pdf": _read_pdf}.get(ending, read_text)(path)
    if not text.strip():
        scan = " If it is a scan, paste its text instead." if ending == ".pdf" else ""
        raise CoscoutError(f"{path.name} holds no text.{scan}")
    return text


def _read_docx(path: Path) -> str:
    from lxml import etree

    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            body = archive.getinfo("word/document.xml")
            if body.file_size > MAX_RECORD_BYTES:
                limit = MAX_RECORD_BYTES // MEGABYTE
                raise CoscoutError(f"The text of {path.name} is over the limit of {limit} MB.")
            root = etree.fromstring(archive.read(body), etree.XMLParser(resolve_entities=False))
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, etree.XMLSyntaxError):
        raise CoscoutError(
            f"{path.name} is damaged, locked or no Word document. Save it again as .docx."
        ) from None
    etree.strip_elements(root, "{*}Fallback", "{*}moveFrom")  # both repeat text found elsewhere
    marks = {"p": "\n\n", "numPr": "• ", "br": "\n", "tab": " ", "noBreakHyphen": "-"}
    parts = root.iter(*(f"{{*}}{name}" for name in ("t", *marks)))
    return "".join(
        marks.get(etree.QName(part).localname, part.text or "") for part in parts
    ).strip()


def _read_pdf(path: Path) -> str:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, PyPdfError

    try:
        pages = PdfReader(io.BytesIO(read_bytes(path))).pages
        if len(pages) > MAX_PAGES:
            raise CoscoutError(f"{path.name} is over the limit of {MAX_PAGES} pages.")
        text = "\n".join(page.extract_text() for page in pages)
    except (PyPdfError, DependencyError, ValueError, KeyError, TypeError, AttributeError):
        raise CoscoutError(
            f"{path.name} is damaged, locked or no PDF. Print it to a new PDF, or paste its text."
        ) from None
    text = unicodedata.normalize("NFKC", text)  # ligatures
    return re.sub(r"(?<=[a-z])-\n(?=[a-z])", "-", text).replace("\uf0b7", "•")
