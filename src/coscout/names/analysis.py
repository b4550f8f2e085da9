"""Normalising a table of names, once for both identity and the search index."""

from collections.abc import Sequence
from itertools import zip_longest

import polars as pl

from coscout.names.normalise import Family, Given, compact, given_words, read_family, read_given
from coscout.spelling import fold_all

_GENERATIONS = {"": None, "jnr": "jr", "snr": "sr", "2nd": "ii", "3rd": "iii"}


def written_names(bylines: pl.DataFrame) -> pl.DataFrame:
    """The key of `analyse_names` for each byline: family, given and suffix, empty where unknown."""
    return bylines.select(pl.col("family", "given", "suffix").fill_null(""))


def distinct_names(bylines: pl.DataFrame) -> pl.DataFrame:
    return written_names(bylines).unique(maintain_order=True)


def analyse_names(bylines: pl.DataFrame) -> pl.DataFrame:
    """A row for each distinct (family, given, suffix), which depends on no other row.

    It adds the fields of `Family` and `Given`, the `folded` family name, both names folded without
    spaces (`compact_family`, `compact_given`), the given `words`, the suffix in its standard form
    (`generation`) and any Chinese `characters`.
    """
    written = distinct_names(bylines)
    family, given = pl.col("family"), pl.col("given")
    han = pl.concat_str(family, given).str.replace_all(r"\P{Han}", "")
    # A Chinese or Korean name in its own script comes as one word, with the family name first.
    unsplit = (given == "") & family.str.contains(r"^[\p{Han}\p{Hangul}]{2,3}$")
    names = written.select(
        family=pl.when(unsplit).then(family.str.head(1)).otherwise(family),
        given=pl.when(unsplit).then(family.str.slice(1)).otherwise(given),
        characters=pl.when(han != "").then(han),
        generation=fold_all(written["suffix"]).replace(_GENERATIONS),
    )
    families = names.select("family").unique()
    families = families.with_columns(folded=fold_all(families["family"])).with_columns(
        folded=pl.when(pl.col("folded") != "").then("folded").otherwise(family),
        in_capitals=~family.str.contains(r"\p{Ll}"),
    )
    read = _table([read_family(folded) for folded in families["folded"].to_list()], Family._fields)
    families = families.with_columns(*read, compact_family=compact(pl.col("folded")))
    names = names.join(families, on="family", maintain_order="left")
    givens = names.select("given", "east_asian", "in_capitals").unique()
    words = [given_words(*row) for row in givens.iter_rows()]
    read = givens.with_columns(
        *_table(list(map(read_given, words, givens["east_asian"].to_list())), Given._fields),
        words=pl.Series(list(map(" ".join, words)), dtype=pl.String),
        compact_given=compact(pl.lit(fold_all(givens["given"]))),
    )
    names = names.join(read, on=givens.columns, maintain_order="left")
    return written.hstack(names.drop("family", "given", "in_capitals"))


def _table(rows: Sequence[Family | Given], fields: Sequence[str]) -> pl.DataFrame:
    columns = zip_longest(fields, zip(*rows, strict=True), fillvalue=())
    return pl.DataFrame(
        pl.Series(str(field), values, pl.Boolean if field == "east_asian" else pl.String)
        for field, values in columns
    )
