"""What every format's reader gives: one row of plain strings for each record.

Readers only say which text is what. Names, identifiers, years and the ties between authors and
addresses are worked out afterwards, once for all formats.
"""

from collections.abc import Iterable

import polars as pl

from coscout.spelling import replaced, rewritten

ITEM = "\x1f"  # between the items of a list; in prose it counts as a space
PART = "\x1e"  # between the affiliations of one author

PROSE = ("title", "abstract", "venue")
LISTS = ("types", "keywords", "mesh", "references", "groups", "retracts")
# Lists with one item, perhaps empty, for each of `names`.
PARALLEL = (
    "short_names",
    "own_ids",
    "orcids",
    "scopus_ids",
    "openalex_ids",
    "inferred_orcids",
    "affiliations",
    "corresponding_marks",  # anything, for a corresponding author
)
# Lists in any order, whose items say whom they belong to.
CLAIMS = (
    "addresses",  # "[Name; Name] address", or the address alone
    "contacts",  # corresponding authors, likewise
    "named_orcids",  # "Name/identifier"
    "named_researcher_ids",
    "emails",  # bare
    "organisations",  # see `stated_organisations`
)
STRINGS = (
    *("own_id", "source_id", "doi", "pmid", "year", "revised", "citations", "names"),
    *PROSE,
    *LISTS,
    *PARALLEL,
    *CLAIMS,
    "cut",  # anything, if the export says that it shortened the byline
    "problem",  # why the record cannot be read
    "deleted",  # PMIDs withdrawn; such a row is no record
)
STAGING = pl.Schema(
    {"chunk": pl.UInt32(), "line": pl.Int64()} | dict.fromkeys(STRINGS, pl.String())
)

CUT_OFF = "the file ends in the middle of this record"
UNENDED = "the file ends without its closing line EF, so it is probably cut off"

_BLANK = r"\x00-\x1f\u00a0\u2000-\u200b\u202f\u3000"
_ODD_SPACE = f"[ {_BLANK}]{{2,}}|[{_BLANK}]"
_DECOMPOSED = r"[\u0300-\u036f\u1100-\u11ff\u3099\u309a]"

Row = dict[str, str | int | None]


def items(values: Iterable[str | None], between: str = ITEM) -> str:
    """Join a list for a staging table; a missing value keeps its place."""
    return between.join([value or "" for value in values])


def staged(rows: list[Row]) -> pl.DataFrame:
    """The staging table of rows that hold any of its columns."""
    present = set().union(*rows)
    columns = {name: [row.get(name) for row in rows] for name in STAGING if name in present}
    return completed(pl.DataFrame(columns, schema={name: STAGING[name] for name in columns}))


def completed(frame: pl.DataFrame) -> pl.DataFrame:
    """A frame with some of a staging table's columns, given all of them."""
    if not frame.width:
        return STAGING.to_frame()
    return frame.match_to_schema(STAGING, missing_columns="insert")


def filled(text: pl.Expr) -> pl.Expr:
    """Stripped text, or null where there is none."""
    return text.str.strip_chars().replace("", None)


def one_line(texts: pl.Series) -> pl.Series:
    """Text in composed Unicode with single spaces, or null where there is none."""
    texts = texts.str.replace_all(ITEM, " ", literal=True)
    texts = replaced(texts, r"[^ -~]|  ", _ODD_SPACE, " ")
    return composed(texts).str.strip_chars().replace("", None)


def composed(texts: pl.Series) -> pl.Series:
    """With a letter and its accent as one character."""
    return rewritten(texts, _DECOMPOSED, lambda some: some.str.normalize("NFC"))


def listed(staging: pl.DataFrame, column: str) -> pl.DataFrame:
    """One row (record, `column`) for each item of a list."""
    present = staging.select("record", column).drop_nulls(column)
    return present.with_columns(pl.col(column).str.split(ITEM)).explode(column)
