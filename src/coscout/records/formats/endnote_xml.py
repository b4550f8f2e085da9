"""EndNote XML, which Zotero and Mendeley write too. Each record is cut out and parsed alone."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats import ris
from coscout.records.formats.tagged import Fields
from coscout.records.staging import CUT_OFF, ITEM, Row, staged

_SIGNATURE = re.compile(
    r"<records>\s*<record[\s>].*?<(?:ref-type|contributors|titles)\b", re.DOTALL
)
_OPENING = re.compile(r"<record[\s>]")
_CLOSING = "</record>"
_RIS_TAGS = {
    "contributors/authors/author": "AU", "auth-address": "AD", "titles/title": "TI",
    "titles/secondary-title": "T2", "periodical/full-title": "JO", "abstract": "AB",
    "dates/year": "PY", "dates/pub-dates/date": "DA", "keywords/keyword": "KW",
    "electronic-resource-num": "DO", "accession-num": "AN", "urls/*/url": "UR", "work-type": "M3",
    "remote-database-name": "DB", "remote-database-provider": "DP", "notes": "N1", "custom2": "C2",
}  # fmt: skip


def recognise(head: str) -> Format | None:
    return _XML if head.lstrip().startswith("<") and _SIGNATURE.search(head) else None


def read_xml(chunks: Sequence[Chunk]) -> pl.DataFrame:
    return staged([row for chunk in chunks for row in _rows(chunk)])


def _rows(chunk: Chunk) -> Iterator[Row]:
    from lxml import etree

    text = chunk.text()
    starts = [opening.start() for opening in _OPENING.finditer(text)]
    is_cut_off = chunk.last and "</records>" not in text[starts[-1] if starts else 0 :]
    line, counted = chunk.line, 0
    for start, limit in zip(starts, [*starts[1:], len(text)], strict=False):
        line, counted = line + text.count("\n", counted, start), start
        place: Row = {"chunk": chunk.number, "line": line}
        if is_cut_off and limit == len(text):
            yield place | {"problem": CUT_OFF}
            continue
        try:
            yield place | ris.record(_fields(text[start:limit].partition(_CLOSING)[0] + _CLOSING))
        except etree.XMLSyntaxError as error:
            yield place | {"problem": f"its XML is damaged ({error.msg.split(', line')[0]})"}


def _fields(record: str) -> Fields:
    from lxml import etree

    root = etree.fromstring(record, etree.XMLParser(resolve_entities=False))
    fields = [("TY", kind.get("name", "")) for kind in root.iterfind("ref-type")]
    for path, tag in _RIS_TAGS.items():
        for element in root.iterfind(path):
            lines = "".join(map(str, element.itertext())).strip().splitlines()
            fields += [
                (tag, each) for each in (lines if tag == "AD" else [ITEM.join(lines)]) if each
            ]
    return fields


_XML = Format("EndNote XML", read_xml, re.compile(rb"(?=<record[\s>])"))
