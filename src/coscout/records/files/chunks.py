"""Cutting a file of any size between records, into chunks that are read side by side."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from coscout.errors import CoscoutError
from coscout.records.files import limits
from coscout.records.files.archives import Readable, Stream
from coscout.records.files.decoding import plain_lines, substituted, to_text
from coscout.records.staging import ITEM, PART
from coscout.records.unread_fields import Unread

CHUNK_BYTES = 16 * limits.MEGABYTE
_NO_BREAK_SPACE = "\u00a0"
LINE_END = re.compile(rb"\n|\r(?=[^\n])")


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Sequence["Chunk"]], pl.DataFrame]  # gives a staging table
    boundary: re.Pattern[bytes] | None  # a match ends where a record begins; None: never cut
    quoted: bool = False  # boundaries within double quotes do not count
    in_python: bool = True  # whether reading holds the interpreter lock
    unread: Unread = ()


@dataclass(frozen=True)
class Chunk:
    number: int
    file: str
    format: Format
    data: bytes
    line: int  # of its first line in the file
    last: bool
    brief: bool  # a reader need only give what an account tells of

    def plain_bytes(self) -> bytes:
        """The chunk with plain line ends and spaces, and none of the marks reserved in staging."""
        return substituted(self._unmarked(), _NO_BREAK_SPACE.encode(), b" ")

    def text(self) -> str:
        return to_text(self._unmarked(), self.file).replace(_NO_BREAK_SPACE, " ")

    def _unmarked(self) -> bytes:
        return plain_lines(self.data).replace(ITEM.encode(), b" ").replace(PART.encode(), b" ")


def as_bytes(stream: Stream) -> Stream:
    """A stream in which ASCII is itself, so that it can be cut anywhere: UTF-16 becomes UTF-8."""
    if stream.head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))  # to take it out later would copy a whole chunk
    if not stream.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return stream
    return Stream(stream.name, _FromUtf16(stream))


class _FromUtf16:
    def __init__(self, file: Readable) -> None:
        self._file, self._decoder = file, codecs.getincrementaldecoder("utf-16")("replace")

    def read(self, size: int, /) -> bytes:
        return self._decoder.decode(self._file.read(2 * size + 4)).encode()


def cut(stream: Stream, format: Format) -> Iterator[tuple[bytes, int, bool]]:
    """Each chunk's bytes, its first line, and whether it is the last."""
    line, rest = 1, b""
    limit = limits.MAX_RECORD_BYTES if format.boundary else limits.MAX_WHOLE_BYTES
    while data := rest + stream.read(CHUNK_BYTES):
        start, end = len(data), None
        while end is None and (more := stream.read(max(len(data) - start, CHUNK_BYTES // 64, 64))):
            data += more
            end = _next_record(data, start, format)
            if (end or len(data)) - (start if format.boundary else 0) > limit:
                raise _too_large(stream, format, limit, line + data.count(b"\n", 0, start))
        data, rest = data[:end], data[end:] if end else b""
        yield data, line, end is None
        if end is None:
            return
        line += data.count(b"\n") or data.count(b"\r")


def _too_large(stream: Stream, format: Format, limit: int, line: int) -> CoscoutError:
    size = f"over {limit // limits.MEGABYTE} MB"
    if format.boundary is None:
        return CoscoutError(f"{stream.name} is {size}. Split it, or write it as JSON Lines.")
    return CoscoutError(f"{stream.name} has a record of {size} at line {line}. Take it out.")


def _next_record(data: bytes, start: int, format: Format) -> int | None:
    if format.boundary is None:
        return None
    quotes, counted = 0, 0
    for match in format.boundary.finditer(data, start):
        if format.quoted:
            quotes, counted = quotes + data.count(b'"', counted, match.end()), match.end()
        if quotes % 2 == 0 and match.end() < len(data):
            return match.end()
    return None
