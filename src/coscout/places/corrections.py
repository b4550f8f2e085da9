"""The user's joining and parting of organisations, applied to affiliations.

Names are compared by their key, so a correction outlasts a change of the spelling that is shown.
"""

from collections.abc import Iterable, Sequence

import polars as pl

from coscout.places.organisations import organisation_key, organisation_keys
from coscout.spelling import fold, fold_all

Tables = tuple[pl.DataFrame, pl.DataFrame]  # affiliations, and their records of the registry
_RELATIONS = ("parents", "related", "successors")


def corrected(tables: Tables, corrections: Iterable[Sequence[str]]) -> Tables:
    """Apply in order each of ("join" or "part", an organisation, the other)."""
    for action, one, other in corrections:
        tables = (_join if action == "join" else _part)(*tables, one, other)
    return tables


def _join(affiliations: pl.DataFrame, registered: pl.DataFrame, one: str, other: str) -> Tables:
    """`other` counts as `one`, which takes its id if it has none."""
    ids = [ror for name in (one, other) for ror in _ids(affiliations, registered, name)]
    ror, kept = pl.col("ror"), pl.lit(ids[0] if ids else None, pl.String)
    joined = _is(affiliations["organisation"], one) | _is(affiliations["organisation"], other)
    affiliations = affiliations.with_columns(
        organisation=pl.when(joined).then(pl.lit(one)).otherwise("organisation"),
        ror=pl.when(joined).then(kept).otherwise(ror),
    )
    return affiliations, registered.with_columns(
        institution=pl.when(pl.col("institution").is_in(ids)).then(kept).otherwise("institution"),
        label=pl.when(ror == kept).then(pl.lit(one)).otherwise("label"),
    )


def _part(affiliations: pl.DataFrame, registered: pl.DataFrame, one: str, other: str) -> Tables:
    """The spelling or unit `other` leaves `one`, and no relation between the two remains."""
    ours = _ids(affiliations, registered, one)
    units = registered.filter(_is(registered["label"], other), ~pl.col("ror").is_in(ours))
    unit = pl.lit(units["ror"][0] if len(units) else None, pl.String)
    named = pl.col("named").str.contains(unit, literal=True).fill_null(False)
    leaves = _is(affiliations["organisation"], one) & (written_as(affiliations, other) | named)
    if unit_is_own := bool((units["ror"] == units["institution"]).any()):
        leaves &= ~named  # an address that names both keeps its main organisation
    affiliations = affiliations.with_columns(
        organisation=pl.when(leaves).then(pl.lit(other)).otherwise("organisation"),
        ror=pl.when(leaves).then(unit).otherwise("ror"),
        named=pl.when(leaves).then(unit).otherwise("named"),
    )
    if not unit_is_own:
        freed = pl.when(pl.col("ror") == unit).then(unit).otherwise("institution")
        registered = registered.with_columns(institution=freed)
    sides = [
        registered.filter(pl.col("institution").is_in(ids))["ror"].to_list()
        for ids in (ours, units["ror"].to_list())
    ]
    for these, those in (sides, sides[::-1]):
        registered = registered.with_columns(
            pl.when(pl.col("ror").is_in(these))
            .then(pl.col(column).list.filter(~pl.element().is_in(those)))
            .otherwise(column)
            for column in _RELATIONS
        )
    return affiliations, registered


def written_as(affiliations: pl.DataFrame, name: str) -> pl.Expr:
    """Whether each address has the name as its spelling, or as one of its parts."""
    distinct = affiliations.select(pl.col("address").unique())
    parts = distinct.with_columns(part=pl.col("address").str.split(",")).explode("part")
    holding = parts.filter(fold_all(parts["part"]) == fold(name))["address"]
    return _is(affiliations["spelling"], name) | pl.col("address").is_in(holding.implode())


def _is(names: pl.Series, name: str) -> pl.Expr:
    return pl.lit(organisation_keys(names).eq_missing(organisation_key(name)))


def _ids(affiliations: pl.DataFrame, registered: pl.DataFrame, name: str) -> list[str]:
    """The id of the institution that is shown under a name; none if it has none."""
    own = registered.filter(pl.col("ror") == pl.col("institution"))
    shown = affiliations.filter(_is(affiliations["organisation"], name))["ror"].drop_nulls()
    return [*shown.head(1), *own.filter(_is(own["label"], name))["ror"]][:1]
