"""Other tagged texts, each a row of a table: Ovid, Cochrane, RefWorks and EndNote."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import polars as pl

from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats import ovid, ris
from coscout.records.formats.tagged import Fields
from coscout.records.staging import CUT_OFF, ITEM, Row, staged

_NUMBERED = re.compile(r"Record #(\d+) of (\d+)")


@dataclass(frozen=True)
class _Style:
    name: str
    opening: str  # matches the start of a record's first line
    line: str  # matches a line up to its value, and captures the tag
    tags: Collection[str]  # those that are read
    record: Callable[[Fields], Row]

    def __call__(self, chunks: Sequence[Chunk]) -> pl.DataFrame:
        return staged([row for chunk in chunks for row in self._rows(chunk)])

    def split(self, text: str) -> Iterator[tuple[int, Fields]]:
        """Each record's fields, after the number of lines above it."""
        opening, tagged = re.compile(self.opening), re.compile(self.line)
        start, fields, is_open = -1, list[tuple[str, list[str]]](), False
        for number, line in enumerate([*text.split("\n"), None]):
            if line is None or opening.match(line):
                if start >= 0:
                    yield start, [(tag, ITEM.join(lines)) for tag, lines in fields if any(lines)]
                start, fields, is_open = number, [], False
            if line and (match := tagged.match(line)):
                fields.append((match[1], [line[match.end() :].strip()]))
                is_open = True
            elif line and is_open and line.strip():
                fields[-1][1].append(line.strip())
            else:
                is_open = False

    def _rows(self, chunk: Chunk) -> list[Row]:
        text = chunk.text()
        records = list(self.split(text))
        rows = [
            {"chunk": chunk.number, "line": chunk.line + line, **self.record(fields)}
            for line, fields in records
        ]
        if chunk.last and rows and _is_cut_off(text, [fields for _, fields in records[-4:]]):
            rows[-1]["problem"] = CUT_OFF
        return rows


def _is_cut_off(text: str, records: list[Fields]) -> bool:
    """No line closes a record, so the last is judged by its number, or by those before it."""
    numbered = _NUMBERED.match(text, max(text.rfind("Record #"), 0))
    if numbered and int(numbered[1]) < int(numbered[2]):
        return True
    *earlier, last = records
    endings = {fields[-1][0] for fields in earlier if fields}
    unended = not text.endswith("\n") and len(endings) == 1
    return not last or (unended and endings.isdisjoint(tag for tag, _ in last))


def _ovid(fields: Fields) -> Row:
    values = defaultdict(list)
    for tag, value in fields:
        values[tag].append(value)
    return ovid.record(values)


def _as_ris(tags: dict[str, str], fields: Fields) -> Row:
    translated = [
        (tags[tag], part.strip())
        for tag, value in fields
        if tag in tags
        for part in (re.split(f"[;{ITEM}]", value) if tags[tag] == "KW" else [value])
    ]
    row = ris.record(translated)
    stated = [value.removeprefix("PUBMED ") for tag, value in translated if tag == "PM"]
    return row | {"pmid": stated[0]} if stated else row


def _like_ris(name: str, opening: str, line: str, translation: str) -> _Style:
    """`translation` gives each tag as RIS has it: "YR=PY". A tag alone is the same in both."""
    tags = {pair.partition("=")[0]: pair.rpartition("=")[2] for pair in translation.split()}
    return _Style(name, opening, line, tags, partial(_as_ris, tags))


_STYLES = (
    _Style(
        "Ovid text", r"<\d+\.? ?>[ \t]*(?![^\r\n])", r"([A-Z][A-Z0-9]) {1,2}[-–] ", ovid.TAGS, _ovid
    ),
    _like_ris(
        "Cochrane text",
        r"Record #\d+ of \d+",
        r"([A-Z]{2,3}): ",
        "AU TI AB PM SO=JF YR=PY DOI=DO PT=M3 KY=KW US=UR AD",
    ),
    _like_ris(
        "RefWorks text",
        r"RT [A-Z][a-z]",
        r"([A-Z][A-Z0-9]|PMID|vo)(?: |$)",
        "RT=TY A1=AU T1 AB JF JO T2 YR=PY FD=DA DO K1=KW AD UL=UR LK=L2 AN DB NO=N1 PMID=PM",
    ),
    _like_ris(
        "EndNote text",
        r"%0 [A-Z]",
        r"%(\S)(?: |$)",
        "0=TY 9=M3 A=AU T=TI X=AB J=JF B=T2 D=PY 8=DA R=DO K=KW +=AD U=UR M=AN ~=DB W=DP Z=N1",
    ),
)


def recognise(head: str) -> Format | None:
    for style in _STYLES:
        if not re.search(rf"\n{style.opening}.*\n+{style.line}", f"\n{head}", re.MULTILINE):
            continue
        sample = (
            (style.record(fields), [field for field in fields if field[0] not in style.tags])
            for _, fields in islice(style.split(head), 30)
        )
        boundary = re.compile(rf"[\r\n](?={style.opening})".encode())
        return Format(style.name, style, boundary, unread=ris.unread_tags(sample))
    return None
