"""Linking the addresses, identifiers and e-mail addresses of a record to its authors.

A match counts only where exactly one author of the record fits.
"""

import polars as pl

from coscout.names.compare import family_keys, same_first_name
from coscout.names.normalise import compact, respell_all
from coscout.names.parse import split_names
from coscout.spelling import fold_all

# Comparing every e-mail address with every author is quadratic, and guesswork in a long byline.
_MAX_AUTHORS_FOR_EMAILS = 200

_GIVEN = pl.col("given_key")
_SURNAME, _FORENAME = compact(pl.col("family_key")), compact(_GIVEN)
_INITIAL = _GIVEN.str.head(1)
_FAMILY_KEYS = ("whole", "head", "last")

# Ever looser readings of a name: the author's, the mention's, and whether the given names then
# still have to be compared.
_AS_WRITTEN = (
    (pl.col("written"), pl.col("written"), False),
    (pl.col("short_name"), pl.col("written"), False),
)
_LOOSELY = (
    (_SURNAME + _FORENAME, _SURNAME + _FORENAME, False),
    (_SURNAME + _FORENAME, _FORENAME + _SURNAME, False),
)
_BY_INITIAL = tuple(
    (key + _INITIAL, key + _INITIAL, True) for key in (_SURNAME, *map(pl.col, _FAMILY_KEYS))
)


def with_keys(names: pl.DataFrame) -> pl.DataFrame:
    """Add the folded `family_key` and `given_key`, empty where unknown."""
    return names.with_columns(
        family_key=fold_all(names["family"]).fill_null(""),
        given_key=fold_all(names["given"]).fill_null(""),
    )


def link_names(mentions: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    """Add `position` to mentions (record, written): null where no one author fits.

    `authors` has record, position, written, short_name, family and given.
    """
    positions = pl.repeat(None, mentions.height, dtype=pl.UInt16, eager=True)
    left = mentions.select("record", "written").with_row_index("mention").drop_nulls()
    authors = authors.select("record", "position", "written", "short_name", "family", "given")
    for reading in (*_AS_WRITTEN, *_LOOSELY, *_BY_INITIAL):
        if left.is_empty():
            break
        authors = authors.filter(pl.col("record").is_in(left["record"].unique().implode()))
        if reading is _LOOSELY[0]:
            left, authors = with_keys(left.hstack(split_names(left["written"]))), with_keys(authors)
        if reading is _BY_INITIAL[1]:
            initial = _within_record(_INITIAL)
            authors = authors.filter(initial.is_in(left.select(initial).to_series().implode()))
            left, authors = _with_family_keys(left), _with_family_keys(authors)
        found = _matches(left, authors, *reading)
        positions = positions.scatter(found["mention"], found["position"])
        left = left.filter(positions.gather(left["mention"]).is_null())
    return mentions.with_columns(position=positions)


def _with_family_keys(names: pl.DataFrame) -> pl.DataFrame:
    keys = [(family, *family_keys(family)) for family in names["family_key"].unique().to_list()]
    schema = dict.fromkeys(("family_key", *_FAMILY_KEYS), pl.String)
    return names.join(pl.DataFrame(keys, schema, orient="row"), on="family_key")


def _matches(
    mentions: pl.DataFrame, authors: pl.DataFrame, theirs: pl.Expr, its: pl.Expr, vague: bool
) -> pl.DataFrame:
    given = [pl.col("given").fill_null(""), pl.col("family_key")] if vague else []
    keyed = authors.select("position", *given, key=_within_record(theirs)).unique(
        "key", keep="none"
    )
    found = mentions.select("mention", *given, key=_within_record(its)).join(keyed, on="key")
    if not vague:
        return found
    # The initials agree, so most pairs need no closer look.
    ours, other = (pl.col(name).str.extract(r"^([^ .]*)") for name in ("given", "given_right"))
    plain = (ours == other) | (ours.str.len_bytes() == 1) | (other.str.len_bytes() == 1)
    doubtful = found.filter(~plain)
    names = doubtful.select("given", "given_right", "family_key").iter_rows()
    same = pl.Series([same_first_name(*row) for row in names], dtype=pl.Boolean)
    return pl.concat([found.filter(plain), doubtful.filter(same)])


def _within_record(name: pl.Expr) -> pl.Expr:
    """One number for a record and a name, as that is joined on far faster than the two."""
    return name.hash().xor(pl.col("record").cast(pl.UInt64))


def link_emails(emails: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    """Add `position` to e-mail addresses (record, value), by the name before the @."""
    emails = emails.with_row_index("mention")
    few = authors.select("record", "position", "family", "given").filter(
        pl.col("position") <= _MAX_AUTHORS_FOR_EMAILS,
        pl.col("record").is_in(emails["record"].implode()),
    )
    few = with_keys(few).select("record", "position", "given_key", surname=_SURNAME)
    letters = pl.col("value").str.split("@").list.first().str.replace_all("[^a-z]+", "")
    local, surname, first = pl.col("local"), pl.col("surname"), pl.col("first")
    locals_ = emails.select("mention", "record", local=letters)
    pairs = _with_variants(locals_, "local").join(_with_variants(few, "surname"), on="record")
    pairs = pairs.filter(local.str.starts_with(surname) | local.str.ends_with(surname))
    pairs = pairs.with_columns(
        first=_GIVEN.str.split(" ").list.first().replace("", None),
        rest=pl.when(local.str.starts_with(surname))
        .then(local.str.strip_prefix(surname))
        .otherwise(local.str.strip_suffix(surname)),
    )
    rest = pl.col("rest")
    fit = (
        pl.when(rest.str.starts_with(first))
        .then(3)
        .when(rest.str.starts_with(first.str.head(1)))
        .then(2)
        .when((surname.str.len_bytes() > 3) & (rest == ""))
        .then(1)
    )
    exact = ~pl.any_horizontal("^variant.*$")
    fitting = pairs.select("mention", "position", fit=2 * fit + exact).drop_nulls().unique()
    best = fitting.filter(pl.col("fit") == pl.col("fit").max().over("mention"))
    found = best.unique("mention", keep="none").drop("fit")
    return emails.join(found, on="mention", how="left").drop("mention")


def _with_variants(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Add a `variant` row wherever `column` has an equivalent spelling."""
    variants = rows.with_columns(respell_all(rows[column]), variant=True)
    variants = variants.filter(pl.col(column) != rows[column])
    return pl.concat([rows.with_columns(variant=False), variants])
