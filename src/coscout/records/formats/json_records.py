"""JSON: the plain JSON Lines format, and the framing that OpenAlex's files share with it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
import polars as pl

from coscout.errors import CoscoutError
from coscout.records.files.chunks import LINE_END, Chunk, Format
from coscout.records.formats import csl, openalex
from coscout.records.formats.json_fields import Malformed, text, texts
from coscout.records.staging import CUT_OFF, PART, Row, items, staged
from coscout.records.unread_fields import Unread, find_unread

_NEXT_WORK = re.compile(rb'\}\s*,\s*(?=\{\s*"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/W)')
_ONE_A_LINE = re.compile(r'^[ \t]*\{[ \t]*".*(?:\}[, \t]*$|\Z)', re.MULTILINE)
_PAGE = re.compile(r'\{\s*"(?:meta|results)"\s*:')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_RESERVED = re.compile(rb"(\\\\)|\\u001[ef]")
_NOT_A_NUMBER = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity')
_KEYED_TEXT = re.compile(r'"([\w -]{1,40})"\s*:\s*\[?\s*"([^"]*)"')
_KEYS = (
    *("id", "doi", "pmid", "year", "type", "title", "abstract", "venue", "keywords", "references"),
    *("authors", "name", "orcid", "affiliations"),
)
_BETWEEN = re.compile(r"[\s,\[\]]*")


def recognise(head: str) -> Format | None:
    if not head.lstrip().startswith(("{", "[")) and not _ONE_A_LINE.search(head):
        return None
    works = bool(
        re.search(r'"authorships"\s*:', head)
        or (_PAGE.match(head.lstrip()) and '"results"' in head)
    )
    if works:
        name = "OpenAlex JSON"
    elif re.search(r'"authors"\s*:', head):
        name = "JSON Lines"
    elif re.search(r'"(?:issued|container-title)"\s*:', head) and '"message-type"' not in head:
        name = "CSL JSON"
    else:
        return None
    unread = _unread_keys(head) if name == "JSON Lines" else ()
    if _ONE_A_LINE.search(head) and not re.match(r"\s*(?:\[|\{\s*\n)", head):
        return Format(name, read_lines, LINE_END, unread=unread)
    paged = not head.lstrip().startswith("[")
    return Format(name, read_document, _NEXT_WORK if works and not paged else None, unread=unread)


def _unread_keys(head: str) -> Unread:
    return find_unread(field for field in _KEYED_TEXT.findall(head) if field[0] not in _KEYS)


def read_lines(chunks: Sequence[Chunk]) -> pl.DataFrame:
    """One record, or one page of records, a line."""
    rows: list[Row] = []
    for chunk in chunks:
        lines = chunk.text().split("\n")
        for number, line in enumerate(lines):
            place: Row = {"chunk": chunk.number, "line": chunk.line + number}
            if not line or line.isspace() or line.startswith("```"):
                continue
            try:
                rows += _rows(_loads(line.rstrip(", ")), place, reserved="\\u001" in line)
            except orjson.JSONDecodeError as error:
                cut_off = (
                    chunk.last and number == len(lines) - 1 and error.pos >= len(line.rstrip()) - 5
                )
                rows.append(
                    place | {"problem": CUT_OFF if cut_off else f"it is not JSON ({error.msg})"}
                )
    return staged(rows)


def _loads(record: str) -> Any:
    """Python and pandas write NaN for a missing value, which is null in JSON."""
    try:
        return orjson.loads(record)
    except orjson.JSONDecodeError:
        return orjson.loads(_NOT_A_NUMBER.sub(lambda match: match[1] or "null", record))


def read_document(chunks: Sequence[Chunk]) -> pl.DataFrame:
    """An array of records, or records or pages one after the other, laid out in any way."""
    return staged([row for chunk in chunks for row in _document(chunk)])


def _document(chunk: Chunk) -> Iterator[Row]:
    content, decoder = chunk.text(), json.JSONDecoder(parse_constant=lambda _: None)
    line, at, counted = chunk.line, 0, 0
    while (at := _BETWEEN.match(content, at).end()) < len(content):  # type: ignore[union-attr]
        line, counted = line + content.count("\n", counted, at), at
        place: Row = {"chunk": chunk.number, "line": line}
        try:
            record, end = decoder.raw_decode(content, at)
            if _SURROGATE.search(content, at, end):
                record = _loads(content[at:end])
        except (ValueError, RecursionError) as error:
            # Nothing says where the next record begins, so the rest cannot be counted.
            if chunk.last and not content.rstrip().endswith(("]", "}")):
                yield place | {"problem": CUT_OFF}
                return
            raise CoscoutError(
                f"{chunk.file}, record at line {line}: it is not JSON ({error}). Export it again."
            ) from None
        yield from _rows(record, place, reserved=content.find("\\u001", at, end) >= 0)
        at = end


def _rows(record: Any, place: Row, reserved: bool) -> Iterator[Row]:
    if reserved:
        record = orjson.loads(_RESERVED.sub(lambda match: match[1] or b" ", orjson.dumps(record)))
    is_page = (
        isinstance(record, dict)
        and isinstance(record.get("results"), list)
        and "authors" not in record
    )
    for each in record["results"] if is_page else [record]:
        try:
            if not isinstance(each, dict):
                raise Malformed("it is not a JSON object")
            yield place | _record(each)
        except Malformed as error:
            yield place | {"problem": str(error)}


def _record(record: dict[str, Any]) -> Row:
    if "authorships" in record:
        return openalex.work(record)
    is_csl = "authors" not in record and not csl.KEYS.isdisjoint(record)
    return csl.item(record) if is_csl else _paper(record)


def _paper(paper: dict[str, Any]) -> Row:
    listed = paper.get("authors") or []
    if not isinstance(listed, list):
        raise Malformed('"authors" must be a list')
    authors = [{"name": author} if isinstance(author, str) else author for author in listed]
    if not all(isinstance(author, dict) for author in authors):
        raise Malformed('each of "authors" must be an object with a "name"')
    ids = [text(author, "id") for author in authors]
    return {
        "own_id": text(paper, "id"),
        **{
            name: text(paper, name)
            for name in ("doi", "pmid", "year", "title", "abstract", "venue", "citations")
        },
        **{name: items(texts(paper, name)) for name in ("keywords", "references")},
        "types": items(texts(paper, "type")),
        "names": items(
            text(author, "name") or id_ for author, id_ in zip(authors, ids, strict=True)
        ),
        "own_ids": items(ids),
        "corresponding_marks": items(
            "yes" if author.get("corresponding") is True else None for author in authors
        ),
        "orcids": items(text(author, "orcid") for author in authors),
        "affiliations": items(items(texts(author, "affiliations"), PART) for author in authors),
    }
