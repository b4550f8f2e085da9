"""The stored index of names."""

from dataclasses import dataclass

import polars as pl

from coscout.names.analysis import analyse_names, written_names
from coscout.names.compare import Fit
from coscout.names.normalise import PARTICLES, compact, respell_all
from coscout.spelling import fold_all


@dataclass(frozen=True)
class NameIndex:
    """Bylines under their family name, each word of a compound one, and equivalent spellings.

    `table` has family (folded, without spaces), the `fit` of that key, the `words` and
    `compact_given` of `analyse_names`, and authorship. It is sorted by family, and does not depend
    on who is who.
    """

    table: pl.DataFrame

    @classmethod
    def of(cls, bylines: pl.DataFrame, analysed: pl.DataFrame | None = None) -> "NameIndex":
        """Index the bylines. `analysed` is their `analyse_names`, if that is at hand."""
        written = written_names(bylines.with_columns(suffix=pl.lit("")))
        analysed = analyse_names(written) if analysed is None else analysed
        names = analysed.unique(["family", "given"])
        names = names.select(
            "family", "given", "words", "compact_given", key=fold_all(names["family"])
        )
        key = pl.col("key")
        parts = (
            names.filter(key.str.contains(" ", literal=True))
            .with_columns(key.str.split(" "), fit=int(Fit.PART))
            .explode("key", empty_as_null=False)
            .filter(~key.is_in(PARTICLES))
        )
        keys = pl.concat([names.with_columns(compact(key), fit=int(Fit.FULL)), parts])
        variants = keys.with_columns(respell_all(keys["key"]), pl.col("fit") | int(Fit.VARIANT))
        keys = pl.concat([keys, variants.filter(key != keys["key"])])
        table = written.with_row_index("authorship").join(keys, on=["family", "given"])
        table = table.select("authorship", "fit", "words", "compact_given", family=key)
        return cls(table.sort("family", "authorship", "fit"))
