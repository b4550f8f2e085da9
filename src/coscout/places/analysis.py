"""All that an address says by itself: its parts, and the records of the registry that it names."""

import polars as pl

from coscout.files.memo import Analyser
from coscout.places.addresses import parse_addresses
from coscout.places.registry.table import Registry, load_registry
from coscout.spelling import fold_all

# What a country's short name may also mean. The city then decides.
_NEIGHBOURS = {"Congo": "Democratic Republic of the Congo", "South Korea": "North Korea"}
_MEDICAL_SCHOOL = r"(?i)\w (?:med(?:ical)? sch(?:ool)?|sch(?:ool of)? med(?:icine)?)$"
_WELL_KNOWN = 15  # records in a city from which its name alone implies the country


def address_analyser(registry: Registry) -> Analyser:
    def analyse_addresses(distinct: pl.DataFrame) -> pl.DataFrame:
        """Adds the columns of `parse_addresses`, and two lists of ROR ids.

        `named` is in the address's order. `possible` has the likeliest first, and counts only
        where the export says so too.
        """
        from coscout.places.registry.resolver import OVERLAP, resolve

        parsed = locate(registry, distinct["address"])
        found = resolve(registry, distinct["address"], parsed["country"])
        found = found.with_columns(ror=registry.table["ror"].gather(found["record"]))
        taken = found.filter(~pl.col("sure")).join(found.filter("sure"), on="row").filter(OVERLAP)
        ror, sure = pl.col("ror"), pl.col("sure")
        lists = (
            found.join(taken, on=["row", "record"], how="anti", maintain_order="left")
            .group_by("row")
            .agg(
                named=ror.filter(sure),
                possible=ror.sort_by("probability", descending=True, maintain_order=True),
            )
        )
        rows = distinct.hstack(parsed).with_row_index("row")
        rows = rows.join(lists, on="row", how="left", maintain_order="left").drop("row")
        rows = rows.with_columns(pl.col("named", "possible").fill_null([]))
        return _with_medical_schools(registry, rows)

    return analyse_addresses


def _with_medical_schools(registry: Registry, rows: pl.DataFrame) -> pl.DataFrame:
    """Add the university of a medical school that stands beside a hospital.

    "Harvard Medical School" is no name of Harvard University, and so weak a match is drowned out by
    the hospital's. Read by itself it is clear.
    """
    from coscout.places.registry.resolver import resolve

    keys, named = ["organisation", "country"], pl.col("named")
    schools = rows.filter(
        named.list.len() > 0, pl.col("organisation").str.contains(_MEDICAL_SCHOOL)
    )
    schools = schools.select(keys).unique()
    found = resolve(registry, schools["organisation"], schools["country"]).filter("sure")
    records = registry.table.select("ror", "kind")[found["record"]]
    schools = schools[found["row"]].hstack(records).filter(kind="education").drop("kind")
    rows = rows.join(
        schools.unique(keys, keep="none"),
        on=keys,
        how="left",
        nulls_equal=True,
        maintain_order="left",
    )
    universities = registry.table.filter(kind="education")["ror"].implode()
    lacking = ~named.list.eval(pl.element().is_in(universities)).list.any() & (named.list.len() > 0)
    added = pl.concat_list(named, pl.when(lacking).then("ror")).list.drop_nulls()
    return rows.with_columns(named=added).drop("ror")


def locate(registry: Registry, addresses: pl.Series) -> pl.DataFrame:
    """`parse_addresses`, with the country that a city implies where none is clearly written."""
    parsed = parse_addresses(addresses)
    cities = parsed.select(key=fold_all(parsed["city"]))
    cities = cities.join(registry.cities, on="key", how="left", maintain_order="left")
    written, implied = pl.col("country"), pl.lit(cities["country"])
    neighbour = written.replace_strict(_NEIGHBOURS, default=None, return_dtype=pl.String)
    known = written.is_null() & (cities["records"] >= _WELL_KNOWN)
    return parsed.with_columns(
        country=pl.when(known | (neighbour == implied)).then(implied).otherwise(written)
    )


def records_named(texts: list[str]) -> list[list[str]]:
    """For each text that a user typed, the ids of the shipped registry's records that it names."""
    analysed = address_analyser(load_registry())(pl.DataFrame({"address": texts}, {"address": str}))
    return analysed["named"].to_list()
