"""Reading files, folders and archives into sources."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, groupby, islice
from pathlib import Path

import polars as pl

from coscout import progress
from coscout.blocks import map_blocks
from coscout.errors import CoscoutError, Remedy
from coscout.records.cleaning.fields import tidy
from coscout.records.cleaning.name_checks import SINGLE_LETTERS, is_spelt_out
from coscout.records.files import chunks, limits
from coscout.records.files.archives import SkippedFile, files_under, streams
from coscout.records.files.chunks import Chunk, Format
from coscout.records.formats import recognise
from coscout.records.source import Problem, Source, stack
from coscout.records.staging import CUT_OFF, ITEM, UNENDED

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_TO_USE_THE_REST = {CUT_OFF: "delete that record", UNENDED: "add that line"}
_NOTED_SKIPPED = 10
_SHOWN_LETTERS = 80
_BLOCKS_FOR_PROCESSES = 3
_NOT_IN_ACCOUNTS = (
    *("keywords", "mesh", "emails"),
    *("orcids", "inferred_orcids", "named_orcids", "named_researcher_ids"),
)


@dataclass(frozen=True)
class _Part:
    """What one chunk holds. `record` counts from 0 in each."""

    records: pl.DataFrame
    authors: pl.DataFrame
    addresses: pl.DataFrame
    problems: list[Problem]
    deleted: list[str]
    not_names: list[str]


@dataclass
class _Export:
    """A file on its way to becoming a source."""

    name: str
    format: Format
    digest: str = ""
    chunks: list[int] = field(default_factory=list)


def read(paths: Paths) -> list[Source]:
    """One source for each export among the files, folders and archives.

    Formats are recognised by content. Other files in a folder or archive are named and passed over.
    A path that holds no export is an error, and so is an export that is cut off.
    """
    sources, skipped = read_with_skipped(paths)
    for problem in (problem for source in sources for problem in source.problems):
        if mend := _TO_USE_THE_REST.get(problem.reason):
            raise CoscoutError(f"{problem}. Export it again, or {mend} to use the rest.")
    for stray in skipped[:_NOTED_SKIPPED]:
        progress.note(f"Passed over: {stray}.")
    if len(skipped) > _NOTED_SKIPPED:
        progress.note(f"Passed over {len(skipped) - _NOTED_SKIPPED} more files.")
    return sources


def read_with_skipped(paths: Paths, brief: bool = False) -> tuple[list[Source], list[SkippedFile]]:
    """`read` without its complaints. `brief` keeps only what an account tells of."""
    named = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not named:
        raise CoscoutError("Name at least one export file, folder or archive.")
    files = {path: files_under(path) for path in named}
    size = sum(file.stat().st_size for each in files.values() for file in each if file.is_file())
    found: dict[Path, list[_Export | SkippedFile]] = {path: [] for path in files}
    with progress.task("Reading exports", size or None) as advance:
        parts = _read_blocks(_blocks(_chunks(files, found, brief, advance)))
    sources: list[Source] = []
    skipped: list[SkippedFile] = []
    for path, contents in found.items():
        held = [_source(each, parts) if isinstance(each, _Export) else each for each in contents]
        _check_any_export(path, held)
        sources += [each for each in held if isinstance(each, Source)]
        skipped += [each for each in held if isinstance(each, SkippedFile)]
    return sources, skipped


def _chunks(
    files: dict[Path, list[Path]],
    found: dict[Path, list[_Export | SkippedFile]],
    brief: bool,
    advance: Callable[[int], None],
) -> Iterator[Chunk]:
    """The chunks of all exports. `found` learns what each named path holds."""
    numbers = count()
    for path, paths in files.items():
        for member in (member for file in paths for member in streams(file, advance)):
            if isinstance(member, SkippedFile):
                found[path].append(member)
                continue
            stream = chunks.as_bytes(member)
            format = recognise(stream)
            if isinstance(format, SkippedFile):
                found[path].append(format)
                continue
            export, digest = _Export(stream.name, format), hashlib.sha256()
            found[path].append(export)
            for data, line, last in chunks.cut(stream, format):
                digest.update(data)
                export.chunks.append(number := next(numbers))
                yield Chunk(number, stream.name, format, data, line, last, brief)
            export.digest = digest.hexdigest()
        if all(isinstance(each, SkippedFile) for each in found[path]):
            _check_any_export(path, [each for each in found[path] if isinstance(each, SkippedFile)])


def _read_blocks(blocks: Iterator[list[Chunk]]) -> dict[int, _Part]:
    """In threads, or in processes where Python does the work and there is enough to repay them."""
    parts: dict[int, _Part] = {}
    for in_python, run in groupby(blocks, lambda block: any(p.format.in_python for p in block)):
        first = list(islice(run, _BLOCKS_FOR_PROCESSES))
        processes = in_python and len(first) == _BLOCKS_FOR_PROCESSES
        for done in map_blocks(_read_block, None, chain(first, run), processes=processes):
            parts |= done
    return parts


def _blocks(stream: Iterator[Chunk]) -> Iterator[list[Chunk]]:
    """Small files are read together, as each pass over tables has a fixed cost.

    That cost weighs most where the tables do all the work, so those blocks are the larger.
    """
    block, size = [], 0
    for chunk in stream:
        block.append(chunk)
        size += len(chunk.data)
        if size >= chunks.CHUNK_BYTES * (1 if chunk.format.in_python else 2):
            yield block
            block, size = [], 0
    if block:
        yield block


def _read_block(_: None, block: list[Chunk]) -> dict[int, _Part]:
    staging = pl.concat(
        read(list(run)) for read, run in groupby(block, lambda chunk: chunk.format.read)
    )
    crowded = pl.col("names").str.count_matches(ITEM, literal=True) >= limits.MAX_AUTHORS
    too_many = pl.when(crowded).then(pl.lit(f"it has over {limits.MAX_AUTHORS:,} authors"))
    spelt = pl.when(is_spelt_out(pl.col("names")), pl.col("own_id").is_null())
    staging = staging.with_columns(
        pl.coalesce("problem", too_many, spelt.then(pl.lit(SINGLE_LETTERS)))
    )
    if block[0].brief:
        staging = staging.with_columns(
            pl.col("abstract", "references").str.head(12),
            *(pl.lit(None, pl.String).alias(name) for name in _NOT_IN_ACCOUNTS),
        )
    problems: dict[int, list[Problem]] = {chunk.number: [] for chunk in block}
    deleted: dict[int, list[str]] = {chunk.number: [] for chunk in block}
    files = {chunk.number: chunk.file for chunk in block}
    for number, line, reason in staging.select("chunk", "line", "problem").drop_nulls().iter_rows():
        problems[number].append(Problem(files[number], line, reason))
    for number, pmids in staging.select("chunk", "deleted").drop_nulls().iter_rows():
        deleted[number] += pmids.split(ITEM)
    staging = staging.filter(pl.col("problem").is_null(), pl.col("deleted").is_null())
    (records, authors, addresses), rejected = tidy(staging)
    not_names: dict[int, list[str]] = {chunk.number: [] for chunk in block}
    for number, written in rejected.iter_rows():
        not_names[number].append(written[:_SHOWN_LETTERS])
    starts = (
        staging["chunk"].search_sorted(pl.Series(list(files), dtype=pl.UInt32), "left").to_list()
    )
    return {
        number: _Part(
            records[start:stop],
            _of_records(authors, start, stop),
            _of_records(addresses, start, stop),
            problems[number],
            deleted[number],
            not_names[number],
        )
        for number, start, stop in zip(files, starts, [*starts[1:], staging.height], strict=True)
    }


def _of_records(table: pl.DataFrame, start: int, stop: int) -> pl.DataFrame:
    first, end = table["record"].search_sorted(pl.Series([start, stop], dtype=pl.UInt32), "left")
    rows = table[first:end]
    return rows.with_columns(rows["record"] - start) if start else rows


def _source(export: _Export, parts: dict[int, _Part]) -> Source | SkippedFile:
    own = [parts.pop(number) for number in export.chunks]
    records, authors, addresses = stack(
        (part.records, part.authors, part.addresses) for part in own
    )
    problems = tuple(problem for part in own for problem in part.problems)
    deleted = tuple(pmid for part in own for pmid in part.deleted)
    if records.is_empty() and not problems and not deleted:
        return SkippedFile(export.name, "holds no records")
    return Source(
        *(export.name, export.digest, export.format.name, records, authors, addresses),
        problems,
        deleted,
        not_names=tuple(text for part in own for text in part.not_names),
        unread=export.format.unread,
    )


def _check_any_export(path: Path, held: Iterable[Source | SkippedFile]) -> None:
    held = list(held)
    if any(isinstance(each, Source) and (each.records.height or each.deleted) for each in held):
        return
    if problems := [each.problems[0] for each in held if isinstance(each, Source)]:
        raise CoscoutError(f"No record of {path} can be read. {problems[0]}.")
    by_reason = {each.reason: each for each in held if isinstance(each, SkippedFile)}
    examples = list(by_reason.values())[:3]
    remedy = next((Remedy[each.download] for each in examples if each.download), None)
    opening = [] if len(held) == 1 and not path.is_dir() else [f"{path} holds no export."]
    raise CoscoutError(" ".join([*opening, *(f"{each}." for each in examples)]), remedy)
