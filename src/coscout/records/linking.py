"""Finding the author whom a record means elsewhere: beside an address, an identifier, an e-mail.

A match counts only where exactly one author of the record fits.
"""

import polars as pl

from coscout.records.names import split_names
from coscout.spelling import fold_all

# Comparing every e-mail address with every author is quadratic, and in so long a byline, guesswork.
_MAX_AUTHORS_FOR_EMAILS = 200

_FAMILY, _GIVEN = pl.col("family_key"), pl.col("given_key")
_INITIAL = _GIVEN.str.head(1)
_SURNAME, _FORENAME = (part.str.replace_all(" ", "", literal=True) for part in (_FAMILY, _GIVEN))
_FIRST_WORD = _FAMILY.str.split(" ").list.first() + " " + _INITIAL
_LAST_WORD = _FAMILY.str.split(" ").list.last() + " " + _INITIAL

# Ever looser readings of a name, as (the author's, the mention's).
_AS_WRITTEN = ((pl.col("written"), pl.col("written")), (pl.col("short_name"), pl.col("written")))
_LOOSELY = (
    (_SURNAME + _FORENAME, _SURNAME + _FORENAME),
    (_SURNAME + _FORENAME, _FORENAME + _SURNAME),
    (_SURNAME + _INITIAL, _SURNAME + _INITIAL),
    (_FIRST_WORD, _FIRST_WORD),
    (_LAST_WORD, _LAST_WORD),
)


def with_keys(names: pl.DataFrame) -> pl.DataFrame:
    """Add the folded `family_key` and `given_key`, empty where unknown."""
    return names.with_columns(
        family_key=fold_all(names["family"]).fill_null(""),
        given_key=fold_all(names["given"]).fill_null(""),
    )


def link_names(mentions: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    """Add `position` to mentions (record, written): null where no one author fits.

    `authors` has record, position, written, short_name and the columns of `with_keys`.
    """
    positions = pl.repeat(None, mentions.height, dtype=pl.UInt16, eager=True)
    left = mentions.select("record", "written").with_row_index("mention").drop_nulls()
    for reading in (*_AS_WRITTEN, *_LOOSELY):
        if left.is_empty():
            break
        authors = authors.join(left, on="record", how="semi")
        if reading is _LOOSELY[0]:
            left = with_keys(left.hstack(split_names(left["written"])))
        found = _matches(left, authors, *reading)
        if any(reading is loose for loose in _LOOSELY[2:]):
            found = found.filter(_may_be_one_given_name(_GIVEN, pl.col("authors_given")))
        positions = positions.scatter(found["mention"], found["position"])
        left = left.join(found, on="mention", how="anti")
    return mentions.with_columns(position=positions)


def _matches(
    mentions: pl.DataFrame, authors: pl.DataFrame, of_author: pl.Expr, of_mention: pl.Expr
) -> pl.DataFrame:
    keyed = authors.select("record", "position", key=of_author, authors_given=_GIVEN)
    alone = keyed.drop_nulls("key").unique(["record", "key"], keep="none")
    return mentions.with_columns(key=of_mention).join(alone, on=["record", "key"])


def _may_be_one_given_name(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    """With a shared initial: "j", "ja" and "jon" may be "jonathan", but "jun" is not "jie"."""
    one, other = (name.str.split(" ").list.first() for name in (one, other))
    initials = [
        (name.str.len_bytes() < 3) | ~name.str.contains("^.+[aeiouy]") for name in (one, other)
    ]
    return initials[0] | initials[1] | (one.str.head(3) == other.str.head(3))


def link_emails(emails: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    """Add `position` to (record, email), by the name before the @; null where it fits no one author."""
    emails = emails.with_row_index("mention")
    few = authors.filter(pl.len().over("record") <= _MAX_AUTHORS_FOR_EMAILS).select(
        "record", "position", surname=_SURNAME, first=_GIVEN.str.split(" ").list.first()
    )
    local = pl.col("email").str.split("@").list.first().str.replace_all("[^a-z]+", "")
    pairs = emails.select("mention", "record", local=local).join(few, on="record")
    local, surname, first = pl.col("local"), pl.col("surname"), pl.col("first")
    pairs = pairs.filter(local.str.starts_with(surname) | local.str.ends_with(surname))
    rest = (
        pl.when(local.str.starts_with(surname))
        .then(local.str.strip_prefix(surname))
        .otherwise(local.str.strip_suffix(surname))
    )
    fit = (
        pl.when((first != "") & rest.str.starts_with(first))
        .then(3)
        .when((first != "") & rest.str.starts_with(first.str.head(1)))
        .then(2)
        .when((surname.str.len_bytes() > 3) & (rest == ""))
        .then(1)
    )
    fitting = pairs.select("mention", "position", fit=fit).drop_nulls()
    best = fitting.filter(pl.col("fit") == pl.col("fit").max().over("mention"))
    found = best.unique("mention", keep="none").drop("fit")
    return emails.join(found, on="mention", how="left", maintain_order="left").drop("mention")
