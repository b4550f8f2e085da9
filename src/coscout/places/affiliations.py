"""The organisation of each address of each paper.

It depends on the address, on what the export states for that paper and on the user's aliases, never
on other papers, so later papers cannot regroup earlier ones.
"""

from collections.abc import Mapping

import polars as pl

from coscout.files.memo import Memo
from coscout.places.analysis import address_analyser
from coscout.places.organisations import organisation_key, organisation_keys, preferred_names, unify
from coscout.places.registry.table import Registry
from coscout.places.stated import with_stated

_PREFERRED_KINDS = {"education": 0, "healthcare": 1}
_UNIVERSITY = r"(?i)\buniv(?:\b|ersi)"
_NOT_ITSELF = r"(?i)hosp|[ck]lini|cent(?:er|re)|\bctr\b|\binst|depart|\bdept\b|\blab"


def place_addresses(
    addresses: pl.DataFrame,
    stated: pl.DataFrame,
    aliases: Mapping[str, str],
    memo: Memo,
    registry: Registry,
) -> pl.DataFrame:
    """Add to (paper, address) rows: department, spelling, organisation, ror, named, city, country.

    `stated` has (paper, ror, name, address) for what the exports say themselves.
    """
    users_own = pl.Series([*aliases, *aliases.values()], dtype=pl.String)
    texts = pl.concat([addresses["address"], stated["name"].drop_nulls(), users_own]).unique()
    analysed = memo.apply(address_analyser(registry), texts.to_frame("address"))
    analysed = analysed.rename({"organisation": "spelling"})
    addresses = addresses.join(
        analysed.select("address", named=pl.col("named").list.join(" ")),
        on="address",
        maintain_order="left",
    )
    if len(stated):
        addresses = with_stated(addresses, stated, analysed, registry)
    places = addresses.group_by("address", "named").len("uses")
    places = places.join(analysed.drop("named", "possible"), on="address")
    places = _named(_with_institution(places, registry), registry)
    if aliases:
        places = _with_aliases(places, aliases, analysed, registry)
    joined = addresses.join(places, on=["address", "named"], maintain_order="left")
    return joined.with_columns(named=pl.col("counted").replace("", None))


def _with_institution(places: pl.DataFrame, registry: Registry) -> pl.DataFrame:
    """Add the main institution's `ror` and `label`: a university before a hospital before others.

    An umbrella comes last, and so does one in another country than the address.
    """
    places = places.with_row_index("row")
    named = places.select("row", "country", "spelling", ror=pl.col("named").str.split(" "))
    owners = registry.records.select("ror", "institution")
    about = registry.records.select(
        "label", "kind", "umbrella", institution="ror", home="country", seat="city"
    )
    named = named.explode("ror").join(owners, on="ror", maintain_order="left")
    named = named.join(about, on="institution", maintain_order="left")
    kind, spelling = pl.col("kind"), pl.col("spelling")
    # A university that the registry lacks still outranks the council that shares its laboratory.
    outranked = spelling.str.contains(_UNIVERSITY) & ~spelling.str.contains(_NOT_ITSELF)
    named = named.filter(
        kind.is_in(list(_PREFERRED_KINDS)) | ~(outranked & pl.col("umbrella")).fill_null(False)
    )
    order = (
        "umbrella",
        (pl.col("home") != pl.col("country")).fill_null(False),
        kind.replace_strict(_PREFERRED_KINDS, default=len(_PREFERRED_KINDS)),
    )
    main = named.sort(*order, maintain_order=True).unique("row", keep="first")
    main = main.select("row", "label", "kind", "home", "seat", ror="institution")
    places = places.join(main, on="row", how="left")
    # A firm has sites abroad. For others, another country is that of another address in the text.
    abroad = (pl.col("home") != pl.col("country")) & (kind != "company")
    return places.with_columns(
        city=pl.when(abroad).then("seat").otherwise(pl.coalesce("city", "seat")),
        country=pl.when(abroad).then("home").otherwise(pl.coalesce("country", "home")),
        counted="named",
    ).drop("row", "kind", "home", "seat")


def _named(places: pl.DataFrame, registry: Registry) -> pl.DataFrame:
    """Add `organisation`. A spelling that is the name of a record elsewhere gets its place."""
    unmatched = pl.when(pl.col("ror").is_null()).then("spelling")
    spelled = unify(places.select("city", "country", "uses", organisation=unmatched))
    namesakes = registry.records.select(
        organisation="label",
        home="country",
        same="ror",
        university=(pl.col("kind") == "education") & pl.col("part_of").is_null(),
    )
    places = places.with_columns(spelled).join(namesakes, on="organisation", how="left")
    name, place = pl.col("organisation"), pl.coalesce("city", "country")
    # The one university of just this name in this country is meant, whatever else the address says.
    itself = (pl.col("university") & (pl.col("home") == pl.col("country"))).fill_null(False)
    foreign = pl.col("same").is_not_null() & place.is_not_null() & ~itself
    own = pl.when(foreign).then(name + ", " + place).otherwise(name)
    return places.with_columns(
        organisation=pl.coalesce("label", own), ror=pl.when(itself).then("same").otherwise("ror")
    ).drop("home", "same", "university")


def _with_aliases(
    places: pl.DataFrame, aliases: Mapping[str, str], analysed: pl.DataFrame, registry: Registry
) -> pl.DataFrame:
    """The user's names come first. One that is a record's name stands for that record."""
    preferred = preferred_names(aliases)
    records = _records_named([*aliases, *aliases.values()], analysed, registry)
    by_record = {ror: preferred[organisation_key(name)] for name, ror in sorted(records.items())}
    of_name = {name: ror for ror, name in by_record.items()}
    of_name |= {name: records[name] for name in of_name if name in records}

    def chosen(values: pl.Series, by: Mapping[str, str]) -> pl.Series:
        return values.replace_strict(by, default=None, return_dtype=pl.String)

    by_spelling = chosen(organisation_keys(places["spelling"]), preferred)
    name = by_spelling.fill_null(chosen(places["ror"], by_record))
    name = name.fill_null(chosen(organisation_keys(places["organisation"]), preferred))
    ror = chosen(name, of_name)
    return places.with_columns(
        organisation=name.fill_null(places["organisation"]),
        ror=ror.zip_with(name.is_not_null(), places["ror"]),
        counted=ror.zip_with(by_spelling.is_not_null(), places["counted"]),
    )


def _records_named(names: list[str], analysed: pl.DataFrame, registry: Registry) -> dict[str, str]:
    """The id of each text that is a name of an institution, and no more than that."""
    rows = analysed.filter(pl.col("address").is_in(names)).select("address", ror="named")
    rows = rows.explode("ror").join(registry.records.filter(pl.col("part_of").is_null()), on="ror")
    known = rows.select("address", "ror", pl.concat_list("label", "name", "names", "acronyms"))
    return {
        text: ror
        for text, ror, its_names in known.iter_rows()
        if organisation_key(text) in map(organisation_key, its_names)
    }
