"""Finding the author whom a record means elsewhere: beside an address, an identifier, an e-mail.

A match counts only where exactly one author of the record fits.
"""

import polars as pl

from coscout.names.parse import split_names
from coscout.spelling import fold_all

# Comparing every e-mail address with every author is quadratic, and guesswork in a long byline.
_MAX_AUTHORS_FOR_EMAILS = 200

_FAMILY, _GIVEN = pl.col("family_key"), pl.col("given_key")
_INITIAL = _GIVEN.str.head(1)
_SURNAME, _FORENAME = (part.str.replace_all(" ", "", literal=True) for part in (_FAMILY, _GIVEN))
_FIRST_WORD = _FAMILY.str.split(" ").list.first() + " " + _INITIAL
_LAST_WORD = _FAMILY.str.split(" ").list.last() + " " + _INITIAL

# Ever looser readings of a name: the author's, the mention's, and whether the given names then
# still have to be compared.
_AS_WRITTEN = (
    (pl.col("written"), pl.col("written"), False),
    (pl.col("short_name"), pl.col("written"), False),
)
_LOOSELY = (
    (_SURNAME + _FORENAME, _SURNAME + _FORENAME, False),
    (_SURNAME + _FORENAME, _FORENAME + _SURNAME, False),
    (_SURNAME + _INITIAL, _SURNAME + _INITIAL, True),
    (_FIRST_WORD, _FIRST_WORD, True),
    (_LAST_WORD, _LAST_WORD, True),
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
    for reading in (*_AS_WRITTEN, *_LOOSELY):
        if left.is_empty():
            break
        authors = authors.filter(pl.col("record").is_in(left["record"].unique().implode()))
        if reading is _LOOSELY[0]:
            left, authors = with_keys(left.hstack(split_names(left["written"]))), with_keys(authors)
        found = _matches(left, authors, *reading)
        positions = positions.scatter(found["mention"], found["position"])
        left = left.filter(positions.gather(left["mention"]).is_null())
    return mentions.with_columns(position=positions)


def _matches(
    mentions: pl.DataFrame, authors: pl.DataFrame, theirs: pl.Expr, its: pl.Expr, vague: bool
) -> pl.DataFrame:
    given = [_GIVEN] if vague else []
    keyed = authors.select("position", *given, key=_within_record(theirs)).unique(
        "key", keep="none"
    )
    found = mentions.select("mention", *given, key=_within_record(its)).join(keyed, on="key")
    return found.filter(_may_be_one_name(_GIVEN, pl.col("given_key_right"))) if vague else found


def _within_record(name: pl.Expr) -> pl.Expr:
    """One number for a record and a name, as that is joined on far faster than the two."""
    return name.hash().xor(pl.col("record").cast(pl.UInt64))


def _may_be_one_name(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    """With a shared initial: "j", "ja" and "jon" may be "jonathan", but "jun" is not "jie"."""
    initials = r"^[a-z]?[a-z](?: |$)|^[a-z][^aeiouy ]*(?: |$)"
    either = one.str.contains(initials) | other.str.contains(initials)
    return either | (one.str.head(3) == other.str.head(3))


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
    pairs = emails.select("mention", "record", local=letters).join(few, on="record")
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
    fitting = pairs.select("mention", "position", fit=fit).drop_nulls()
    best = fitting.filter(pl.col("fit") == pl.col("fit").max().over("mention"))
    found = best.unique("mention", keep="none").drop("fit")
    return emails.join(found, on="mention", how="left").drop("mention")
