"""Which records are copies of one paper. An empty value matches nothing."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import polars as pl

from coscout.blocks import map_blocks, spans
from coscout.names.compare import same_family
from coscout.spelling import fold_all

# Thousands of abstracts can share a supplement's DOI, so each is compared with only so many others.
_MAX_RIVALS = 20
_FOLDED_AT_ONCE = 20_000
_SIMILAR_TITLES = 85
_TELLING_WORDS = 4
_STOCK_TITLE = re.compile(
    r"(?:(?:the|a|an|in|guest|invited|authors?|editors?|from|to|and|s|of|for|this|special|issue|"
    r"editorial|reply|replies|response|responds?|letters?|comments?|commentary|discussion|preface|"
    r"foreword|introduction|correspondence|erratum|correction|untitled|title|no|not|available|book|"
    r"reviews?|note|news|obituary|abstracts?|message|case|report|\d+)(?: |$))*"
)


class Copy(NamedTuple):
    """What identifies a record. Text is folded."""

    own_id: str | None
    source_id: str | None
    pmid: str | None
    doi: str | None
    title: str | None
    first: str | None  # the first author's family name
    venue: str | None
    genre: str | None  # an erratum or a meeting abstract, which may bear its paper's title


Ids = dict[str, str]  # by kind: "own", "pmid", "doi" and each database
Test = Callable[[Copy, Copy, set[str]], bool]  # the set: the kinds of id in which the papers differ


def _same_id(a: Copy, b: Copy, differing: set[str]) -> bool:
    return True


def _same_source_id(a: Copy, b: Copy, differing: set[str]) -> bool:
    return _agree(a, b, strictly=False)


def _same_pmid(a: Copy, b: Copy, differing: set[str]) -> bool:
    return _agree(a, b, strictly=bool(differing - {"doi"}))


def _same_doi(a: Copy, b: Copy, differing: set[str]) -> bool:
    """A letter and its reply may share a DOI, but then their database has an id for each."""
    return _agree(a, b, strictly=bool(differing))


def _same_title(a: Copy, b: Copy, differing: set[str]) -> bool:
    if differing or a.genre != b.genre or not a.title or _STOCK_TITLE.fullmatch(a.title):
        return False
    if not a.first or not b.first or not same_family(a.first, b.first):
        return False
    return len(a.title.split()) >= _TELLING_WORDS or (a.venue is not None and a.venue == b.venue)


_RULES: tuple[tuple[tuple[str, ...], Test], ...] = (
    (("own_id",), _same_id),
    (("source_id",), _same_source_id),
    (("pmid",), _same_pmid),
    (("doi", "title"), _same_doi),
    (("doi",), _same_doi),
    (("title", "year", "first"), _same_title),
    (("title", "year"), _same_title),
)


def _agree(a: Copy, b: Copy, strictly: bool) -> bool:
    """A like title or the same first author, as far as both records have them; `strictly`, both."""
    verdicts = []
    if a.title and b.title and (a.title != b.title or not _STOCK_TITLE.fullmatch(a.title)):
        verdicts.append(_like_titles(a.title, b.title, strictly))
    if a.first and b.first:
        verdicts.append(same_family(a.first, b.first))
    if strictly:
        return len(verdicts) == 2 and all(verdicts)
    return any(verdicts) or not verdicts


def _are_several_papers(holders: Iterable[Copy]) -> bool:
    """Whether an id was given to many papers, as by a converter or to a supplement's abstracts.

    That shows in two records with neither title nor first author in common, or in three titles.
    """
    unlike: list[Copy] = []
    for copy in holders:
        title = copy.title or ""
        if title and not any(_like_titles(title, seen.title or "", False) for seen in unlike):
            if len(unlike) > 1 or (unlike and not _agree(copy, unlike[0], strictly=False)):
                return True
            unlike.append(copy)
    return False


def _like_titles(a: str, b: str, strictly: bool) -> bool:
    if strictly or a == b:
        return a.replace(" ", "") == b.replace(" ", "")
    from rapidfuzz.fuzz import ratio

    short, long = sorted((a, b), key=len)
    subtitled = long.startswith(short) and len(short.split()) >= _TELLING_WORDS
    return subtitled or ratio(a[:300], b[:300]) >= _SIMILAR_TITLES


def suspects(records: pl.DataFrame) -> pl.DataFrame:
    """The records that share a key with another, with `title`, `first` and `venue` folded."""
    titles = records["title"]
    slices = [titles[start:stop] for start, stop in spans(len(titles), _FOLDED_AT_ONCE)] or [titles]
    records = records.with_columns(pl.concat(map_blocks(_folded_block, None, slices)))
    keys = [set(key) for key, _ in _RULES]
    widest = (tuple(key) for key in keys if not any(other < key for other in keys))
    found = records.filter(pl.any_horizontal(map(_shared, widest)))
    return found.with_columns(_folded(found[name]) for name in ("first", "venue"))


def _folded_block(_: None, texts: pl.Series) -> pl.Series:
    return _folded(texts)


def _folded(texts: pl.Series) -> pl.Series:
    return fold_all(texts).replace("", None)


def _shared(key: tuple[str, ...]) -> pl.Expr:
    known = pl.all_horizontal(pl.col(key).is_not_null())
    return known & pl.struct(key).hash().is_duplicated()


def group_copies(records: pl.DataFrame) -> pl.Series:
    """For each of the `suspects`, the first row that is the same paper.

    Rules run from the surest to the least sure. Papers with different own ids are never joined. The
    outcome follows the order of the rows, so that must derive from their content.
    """
    copies = [Copy(*row) for row in records.select(Copy._fields).iter_rows()]
    ids = [_ids(copy) for copy in copies]
    leaders = list(range(len(copies)))

    def leader(row: int) -> int:
        while leaders[row] != row:
            leaders[row] = leaders[leaders[row]]
            row = leaders[row]
        return row

    def joined(row: int, other: int, test: Test) -> bool:
        low, high = sorted((leader(row), leader(other)))
        if low == high:
            return True
        differing = {
            kind for kind, value in ids[high].items() if ids[low].get(kind, value) != value
        }
        if "own" in differing or not test(copies[row], copies[other], differing):
            return False
        leaders[high], ids[low] = low, ids[high] | ids[low]
        return True

    numbered = records.with_row_index("row")
    for key, test in _RULES:
        groups = numbered.filter(_shared(key)).group_by(key, maintain_order=True).agg("row")
        for group in groups["row"].to_list():
            if test is not _same_id and _are_several_papers(copies[row] for row in group):
                continue
            rivals: list[int] = []
            for row in group:
                if (
                    not any(joined(row, rival, test) for rival in rivals)
                    and len(rivals) < _MAX_RIVALS
                ):
                    rivals.append(row)
    return pl.Series([leader(row) for row in range(len(copies))], dtype=pl.UInt32)


def _ids(copy: Copy) -> Ids:
    ids = {"own": copy.own_id, "pmid": copy.pmid, "doi": copy.doi}
    if copy.source_id:
        ids[copy.source_id.partition(":")[0]] = copy.source_id
    return {kind: value for kind, value in ids.items() if value}
