"""The export formats, recognised by content and never by a file's name."""

from collections.abc import Callable

from coscout.errors import CoscoutError
from coscout.records.files.archives import HEAD_BYTES, SkippedFile, Stream
from coscout.records.files.chunks import Format
from coscout.records.files.decoding import decode
from coscout.records.formats import (
    bibtex,
    endnote_xml,
    json_records,
    labelled,
    medline,
    pubmed_xml,
    ris,
    tabular,
    unsupported,
    wos,
)

# In this order, as the later ones go by looser signs.
_RECOGNISERS: tuple[Callable[[str], Format | None], ...] = tuple(
    module.recognise
    for module in (pubmed_xml, endnote_xml, wos, json_records, medline, ris, bibtex, labelled)
)
_NO_TEXT = "is not text in UTF-8, UTF-16 or the Windows code page"
_UNKNOWN = (
    "is no export that coscout knows (Web of Science, PubMed, Scopus, OpenAlex, Embase, Lens, "
    "Dimensions, Ovid, Cochrane, RIS, BibTeX, EndNote, RefWorks, CSL JSON, JSON Lines, or a sheet "
    "with author and year columns). Most databases can export RIS"
)


def recognise(stream: Stream) -> Format | SkippedFile:
    """The stream's format, or why it has none."""
    head = stream.head
    if len(head) >= HEAD_BYTES:
        head = head.rstrip(bytes(range(128, 256)))  # it may end within a character
    try:
        text = decode(head, stream.name)
    except CoscoutError:
        named = unsupported.name_format(head.decode("latin-1"))
        return SkippedFile(stream.name, named or _NO_TEXT)
    if not text.strip():
        return SkippedFile(stream.name, "is empty")
    for recognised in _RECOGNISERS:
        if found := recognised(text):
            return found
    sheet = tabular.recognise(text)
    if isinstance(sheet, Format):
        return sheet
    if named := unsupported.name_format(text):
        return SkippedFile(stream.name, named)
    reason, remedy = unsupported.name_list(text) or (_UNKNOWN, None)
    return SkippedFile(stream.name, sheet or reason, remedy and remedy.name)
