"""The files within folders, archives and workbooks, as streams. Nothing is unpacked to disk."""

import bz2
import csv
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Protocol, cast

from coscout.errors import CoscoutError
from coscout.files.litter import is_litter
from coscout.records.files import limits, workbooks
from coscout.records.files.decoding import unopened

HEAD_BYTES = 64 << 10
PROJECT_MARK = ".coscout-lock"

_COMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh": bz2.open,
}
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True)
class SkippedFile:
    """A file that is no export."""

    file: str
    reason: str
    download: str | None = None  # the name of the `Remedy` that gets the papers that it lists

    def __str__(self) -> str:
        return f"{self.file} {self.reason}"


class Stream:
    """A file's bytes, whose `head` can be looked at before they are read."""

    def __init__(
        self, name: str, file: Readable, spend: Callable[[int], None] | None = None
    ) -> None:
        self.name, self._file, self._spend = name, file, spend
        self.head = self._next(HEAD_BYTES)
        self._ahead = io.BytesIO(self.head)

    def read(self, size: int, /) -> bytes:
        # Small reads reuse their memory, where each large one takes fresh pages from the system.
        chunks = [self._ahead.read(size)]
        size -= len(chunks[0])
        while size > 0 and (chunk := self._next(min(size, limits.MEGABYTE))):
            chunks.append(chunk)
            size -= len(chunk)
        return b"".join(chunks)

    def whole(self) -> bytes:
        data = self.read(limits.MAX_WHOLE_BYTES + 1)
        if len(data) > limits.MAX_WHOLE_BYTES:
            limit = limits.MAX_WHOLE_BYTES // limits.MEGABYTE
            raise CoscoutError(f"{self.name} is over {limit} MB. Unpack it, or save it as CSV.")
        return data

    def _next(self, size: int) -> bytes:
        with _unpacking(self.name):
            data = self._file.read(size)
        if self._spend:
            self._spend(len(data))
        return data


class _Allowance:
    """How much one file on disk may still unpack to."""

    def __init__(self, name: str, packed: int) -> None:
        self.name = name
        by_ratio = max(packed * limits.MAX_UNPACKED_RATIO, limits.ANY_RATIO_BYTES)
        self.limit = self.left = min(by_ratio, limits.MAX_UNPACKED_BYTES)

    def check(self, size: int) -> None:
        if size > self.left:
            raise CoscoutError(
                f"{self.name} unpacks to over {self.limit // limits.MEGABYTE:,} MB, the limit for "
                "an archive of its size. If you trust it, unpack it and name the files."
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self.left -= size


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order, less hidden ones and coscout's projects."""
    if not path.is_dir():
        return [path]

    def refuse(error: OSError) -> None:
        raise unopened(Path(error.filename), error)

    found: list[Path] = []
    seen: set[Path] = set()
    for folder, folders, names in os.walk(path, onerror=refuse, followlinks=True):
        real = Path(folder).resolve()
        if real in seen or (PROJECT_MARK in names and seen):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        found += [Path(folder, name) for name in sorted(names) if not _is_hidden(name)]
    return [file for file in found if file.is_file() or not file.exists()]


def streams(path: Path, on_read: Callable[[int], None]) -> Iterator[Stream | SkippedFile]:
    """What one file on disk holds. Each stream must be read before the next is asked for."""
    name = os.fsencode(path).decode(errors="replace")
    try:
        file = path.open("rb")
    except OSError as error:
        raise unopened(path, error) from None
    with file:
        size = os.fstat(file.fileno()).st_size
        allowance, stream = _Allowance(name, size), Stream(name, file, on_read)
        if stream.head.startswith(workbooks.ZIP) and file.seekable():
            yield from _unzipped(name, file, allowance, 0)
            on_read(size - len(stream.head))
        else:
            yield from _opened(stream, allowance, 0)


def _opened(stream: Stream, allowance: _Allowance, depth: int) -> Iterator[Stream | SkippedFile]:
    name, head = stream.name, stream.head
    opener = next((open_ for magic, open_ in _COMPRESSORS.items() if head.startswith(magic)), None)
    if depth > limits.MAX_NESTING:
        raise CoscoutError(f"{name} is packed over {limits.MAX_NESTING} deep. Unpack it first.")
    if opener:
        yield from _opened(Stream(name, opener(stream), allowance.spend), allowance, depth + 1)
    elif head[257:262] == b"ustar" and b"\0" in head[:257]:
        yield from _untarred(stream, allowance, depth)
    elif head.startswith(workbooks.ZIP):
        yield from _unzipped(name, io.BytesIO(stream.whole()), allowance, depth)
    elif head.startswith(workbooks.OLD_OFFICE):
        yield from _sheets(name, stream.whole())
    else:
        yield stream


def _untarred(stream: Stream, allowance: _Allowance, depth: int) -> Iterator[Stream | SkippedFile]:
    with (
        _unpacking(stream.name),
        tarfile.open(
            fileobj=cast(Any, stream), mode="r|", errors="replace", bufsize=limits.MEGABYTE // 4
        ) as archive,
    ):
        for member in archive:
            name = f"{stream.name}/{PurePosixPath(member.name)}"
            if member.isdir() or _is_hidden(member.name):
                continue
            if not member.isfile() or member.issparse():
                yield SkippedFile(name, "is a link or a special file")
                continue
            file = cast(Readable, archive.extractfile(member))
            yield from _opened(Stream(name, file), allowance, depth + 1)
    # A compressed stream's checksum stands at its very end.
    while stream.read(limits.MEGABYTE):
        pass


def _unzipped(
    name: str, file: io.BufferedIOBase, allowance: _Allowance, depth: int
) -> Iterator[Stream | SkippedFile]:
    with _unpacking(name), zipfile.ZipFile(file) as archive:
        if workbooks.is_workbook(archive):
            file.seek(0)
            yield from _sheets(name, Stream(name, file).whole())
            return
        if "[Content_Types].xml" in archive.namelist():
            yield SkippedFile(name, "is an office document, not an export")
            return
        allowance.check(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if not member.is_dir() and not _is_hidden(member.filename):
                inner = Stream(f"{name}/{member.filename}", archive.open(member), allowance.spend)
                yield from _opened(inner, allowance, depth + 1)


def _sheets(name: str, data: bytes) -> Iterator[Stream | SkippedFile]:
    """A workbook's sheets as CSV, so that one reader serves both."""
    try:
        sheets = list(workbooks.sheets(data, name))
    except CoscoutError as error:
        yield SkippedFile(name, str(error).removeprefix(f"{name} ").removesuffix("."))
        return
    if not sheets:
        yield SkippedFile(name, "is empty")
    for title, rows in sheets:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        sheet_name = name if len(sheets) == 1 else f"{name}/{title}"
        yield Stream(sheet_name, io.BytesIO(text.getvalue().encode()))


def _is_hidden(name: str) -> bool:
    """Dot files, and what macOS, Windows and an open Office document leave lying about."""
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    return any(part.startswith((".", "__MACOSX", "~$")) or is_litter(part) for part in parts)


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise CoscoutError(
            f"{name} is damaged, cut off or locked ({error}). Download or pack it again."
        ) from None
