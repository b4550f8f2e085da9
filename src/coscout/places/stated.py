"""Taking into account the organisations that an export states for a paper."""

import polars as pl

from coscout.places.registry.table import Registry
from coscout.spelling import fold_all

_PAIR = ["paper", "address"]


def with_stated(
    addresses: pl.DataFrame, stated: pl.DataFrame, analysed: pl.DataFrame, registry: Registry
) -> pl.DataFrame:
    """Amend `named`, the ids between spaces, of (paper, address) rows.

    An id that is stated for an address is taken as it is. One that is stated for the whole paper
    settles an address that names nothing for sure.
    """
    records = registry.records
    ids = stated.drop_nulls("ror").select("paper", "ror", "address")
    names = stated.select("paper", "name").join(analysed, left_on="name", right_on="address")
    names = names.select("paper", ror="named", address=pl.lit(None, pl.String)).explode("ror")
    stated = pl.concat([ids, names]).join(records.select("ror", "institution", "country"), on="ror")
    pairs = addresses.select(*_PAIR, "named").join(stated, on="paper", how="semi").unique(_PAIR)
    own = pairs.select(*_PAIR, ror=pl.col("named").str.split(" ")).explode("ror")
    own = own.join(records, on="ror", maintain_order="left")

    tied = stated.join(pairs, on=_PAIR, how="semi").sort("ror")
    agreeing = own.join(tied, on=[*_PAIR, "country"], how="semi", maintain_order="left")
    given = pl.concat([rows.select(*_PAIR, "ror") for rows in (agreeing, tied)])
    unknown = pairs.filter(named="").join(tied, on=_PAIR, how="anti").select(_PAIR)
    unknown = unknown.join(analysed.select("address", "possible", "city"), on="address")
    # What another address accounts for says nothing of this one, which may only resemble it.
    unexplained = stated.join(own, on=["paper", "institution"], how="anti")
    confirmed = _confirmed(unknown, unexplained)
    explained = pl.concat([rows.select("paper", "ror") for rows in (own, given, confirmed)])
    unknown = unknown.join(confirmed, on=_PAIR, how="anti")
    settled = pl.concat([given, confirmed, _left_over(unknown, stated, explained, records)])
    amended = settled.group_by(_PAIR).agg(
        named=pl.col("ror").unique(maintain_order=True).str.join(" ")
    )
    joined = addresses.join(amended, on=_PAIR, how="left", maintain_order="left")
    return joined.with_columns(named=pl.coalesce("named_right", "named")).drop("named_right")


def _confirmed(unknown: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
    """Each address's likeliest candidate among those that are stated for its paper."""
    possible = unknown.select(*_PAIR, ror="possible").explode("ror")
    possible = possible.join(stated, on=["paper", "ror"], how="semi", maintain_order="left")
    return possible.unique(_PAIR, keep="first")


def _left_over(
    unknown: pl.DataFrame, stated: pl.DataFrame, explained: pl.DataFrame, records: pl.DataFrame
) -> pl.DataFrame:
    """A paper's only open address is of its only stated institution that is in the same city and
    that no other address accounts for."""
    kin = pl.concat_list("ror", "institution", "parents", "related", "successors")
    explained = explained.unique().join(records.select("ror", kin=kin), on="ror")
    explained = explained.select("paper", institution="kin").explode("institution")
    spare = stated.join(explained, on=["paper", "institution"], how="anti").select("paper", "ror")
    spare = spare.unique().join(records.filter(~pl.col("umbrella")).select("ror", "city"), on="ror")
    spare, unknown = (
        rows.with_columns(fold_all(rows["city"]))
        for rows in (spare, unknown.unique("paper", keep="none"))
    )
    found = unknown.join(spare, on=["paper", "city"]).unique("paper", keep="none")
    return found.select(*_PAIR, "ror")
