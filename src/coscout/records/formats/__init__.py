"""The export formats, recognised by content and never by a file's name."""

from coscout.errors import CoscoutError
from coscout.records.decoding import decode
from coscout.records.files import HEAD_BYTES, Stray, Stream
from coscout.records.formats import bibtex, json_records, medline, pubmed_xml, ris, tabular, wos
from coscout.records.pieces import Format

_KNOWN = (
    "is no export that coscout knows. It reads Web of Science, PubMed, Scopus, OpenAlex, Embase, "
    "Lens and Dimensions exports, RIS, BibTeX, JSON Lines, and sheets with author and year columns"
)


def recognise(stream: Stream) -> Format | Stray:
    """The stream's format, or why it has none."""
    head = stream.head
    if len(head) >= HEAD_BYTES:
        head = head.rstrip(bytes(range(128, 256)))  # it may end within a character
    try:
        text = decode(head, stream.name)
    except CoscoutError:
        return Stray(
            stream.name, "is not text in a known encoding; if it is an export, save it as UTF-8"
        )
    if not text.strip():
        return Stray(stream.name, "is empty")
    for module in (pubmed_xml, wos, json_records, medline, ris, bibtex):
        if found := module.recognise(text):
            return found
    sheet = tabular.recognise(text)
    return sheet if isinstance(sheet, Format) else Stray(stream.name, sheet or _KNOWN)
