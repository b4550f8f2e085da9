"""An address taken apart into department, organisation, city and country; each may be unknown.

An address is read by itself, so no other address changes the outcome.
"""

import polars as pl

from coscout.places.countries import UNITED_STATES, ending_names
from coscout.places.parts import CENTRE, INSTITUTE, PLAIN, SUBUNIT, judge_parts
from coscout.spelling import fold_all, replaced

# Where the commas are not the whole truth: (sign of the need, pattern, replacement).
_REPUNCTUATION = (
    (r"\(|^From |^[0-9]\] ", r" *\([^()]*\)|^From (?:the )?|^[0-9]\] ", ""),
    (", and ", r"(National \w+), (\w+), and ", "$1 $2 and "),
    ("[;，]", "[;，]", ","),
    (", (?:Inc|Ltd|LLC|Co\\.)", r", (Inc|Ltd|LLC|Co\.)", " $1"),
    (", and ", ", and ", ", "),
    (
        "(?:Hospital|Center|Centre|Institute|University|Academy) a(?:nd|t) ",
        r"(Hospital|Center|Centre|Institute|University|Academy) (?:and|at) (?:[Tt]he )?"
        r"([^,]*(?:Universit|Medical School|Hospital))",
        "$1, $2",
    ),
)
_SCHOOL = (
    r"(?:Graduate |Medical )?(?:Medical School|"
    r"(?:School|College|Faculty|Institute|Center|Centre|Department) (?:of|for) .*)"
)
# After whom a school is named, as "Edwin K. Sallow".
_DONOR = r"(?:(?: [A-Z][a-z]+ [A-Z]\.| [A-Z]\.)+ [A-Z][a-z]+)?"
# A university's school, medical centre or affiliated hospital is that university.
_PART_OF_UNIVERSITY = (
    rf"^.*Hospital,? (?:of|[Aa]ffiliated (?:to|with)) (?:the )?(.*University(?: of .*)?)$|"
    rf"^(.*University (?:of .+?|College [A-Z][a-z]+)){_DONOR} {_SCHOOL}$|"
    rf"^(.+ University) (?:[A-Za-z.]+ ){{0,3}}{_SCHOOL}$|"
    r"^(.+ University|.*University of [^ ]+) (?:Graduate School|(?:[A-Z][\w']+ ){1,3}"
    r"(?:Hospital|Cent(?:er|re))(?: (?:&|and) (?:Research )?Institute)?)$"
)
# From the name in an address to its organisation's: (sign of the need, pattern, replacement).
_RENAMING = (
    ("[0-9]", r"(?: [A-Z]{1,2}[0-9][0-9A-Z]? [0-9][A-Z]{2}| [0-9]{5,6})$", ""),
    ("University", _PART_OF_UNIVERSITY, "$1$2$3$4"),
)
_CITY_STATES = ("Singapore", "Hong Kong", "Macao", "Monaco", "Luxembourg")

_RANK, _AT, _ROW = pl.col("rank"), pl.col("at"), pl.col("row")


def parse_addresses(addresses: pl.Series) -> pl.DataFrame:
    """(department, organisation, city, country) for each address. All but the last as written."""
    parts = _parts(addresses)
    organisations = _organisations(parts)
    found = pl.select(row=pl.int_range(len(addresses), dtype=pl.UInt32))
    found = found.join(organisations, on="row", how="left", maintain_order="left")
    parts = parts.with_columns(found["chosen"].gather(parts["row"]))
    for column in (_departments(parts), _cities(parts), _countries(parts)):
        found = found.join(column, on="row", how="left", maintain_order="left")
    georgian = pl.col("city").str.contains("(?i)tbilisi|batumi|kutaisi|telavi")
    country = pl.when(~georgian, country="Georgia").then(pl.lit(UNITED_STATES)).otherwise("country")
    found = found.select("department", "organisation", "city", country=country)
    rows = found["country"].is_null().arg_true()
    return found.with_columns(found["country"].scatter(rows, _implied(addresses.gather(rows))))


def _implied(addresses: pl.Series) -> pl.Series:
    """The country that the last words imply, where no part of an address names one."""
    names = ending_names()
    words = fold_all(addresses.str.replace_all(r"\([^()]*\)[ .]*$|[0-9]+", " "))
    last = words.str.extract(rf"(?:^| )({'|'.join(names)})(?: e ?mail)?$")
    return last.replace_strict(names, default=None, return_dtype=pl.String)


def _parts(addresses: pl.Series) -> pl.DataFrame:
    """A row for each part, with its address's `row`, its place `at`, and what it could be."""
    for sign, pattern, replacement in _REPUNCTUATION:
        addresses = replaced(addresses, sign, pattern, replacement)
    parts = (
        addresses.str.split(",")
        .to_frame("part")
        .with_row_index("row")
        .with_columns(at=pl.int_ranges(pl.col("part").list.len(), dtype=pl.Int32))
        .explode("part", "at")
        .with_columns(pl.col("part").str.strip_chars(" ."))
        .filter(pl.col("part") != "")
    )
    return parts.join(judge_parts(parts["part"].unique()), on="part", maintain_order="left")


def _first(parts: pl.DataFrame, cost: pl.Expr) -> pl.DataFrame:
    """Each address's part of the least cost, and the earliest of equals."""
    parts = parts.with_columns(cost=cost).drop_nulls("cost")
    least = parts.filter(pl.col("cost") == pl.col("cost").min().over("row"))
    return least.filter(_ROW.ne_missing(_ROW.shift()))


def _organisations(parts: pl.DataFrame) -> pl.DataFrame:
    nameless = ~pl.any_horizontal("street", "region", pl.col("country").is_not_null())
    town = nameless & pl.col("town").is_not_null()
    parts = parts.with_columns(
        leads=pl.col("abbreviated").any().over("row") & ~pl.col("spelled_out").any().over("row"),
        any_body=_RANK.min().over("row") < PLAIN,
        last_town=pl.when(town).then(_AT).max().over("row"),
    )
    own_body = ~pl.col("department") & ((_RANK < SUBUNIT) | ~pl.col("any_body"))
    # A part without telling words is a firm or an acronym if it leads, or if a town follows it.
    firm = (_RANK == PLAIN) & nameless & ((_AT == 0) | (town & (pl.col("last_town") > _AT)))
    merit = (
        pl.when(_AT == 0, "leads", own_body)
        .then(-1)
        .when((_RANK < PLAIN) | firm | ((_RANK == SUBUNIT) & ~pl.col("department")))
        .then(_RANK.cast(pl.Int32))
    )
    # Addresses run from the small to the large, so of two institutes the later is the parent.
    later = pl.when(merit.is_between(INSTITUTE, CENTRE)).then(_AT.clip(0, 99)).otherwise(0)
    # A university outranks a body that only bears its name.
    attached = (merit == 0) & pl.col("attached")
    best = _first(parts, merit * 100 - later + attached.cast(pl.Int32))
    names = best["part"]
    for sign, pattern, replacement in _RENAMING:
        names = replaced(names, sign, pattern, replacement)
    return best.select("row", chosen="at", organisation=names)


def _departments(parts: pl.DataFrame) -> pl.DataFrame:
    smaller = _RANK.is_in([INSTITUTE, CENTRE, SUBUNIT]) & _AT.ne_missing(pl.col("chosen"))
    others = parts.select("row", "part", "department", smaller=smaller).filter("smaller")
    return _first(others, (~pl.col("department")).cast(pl.Int8)).select("row", department="part")


def _cities(parts: pl.DataFrame) -> pl.DataFrame:
    """The last plain part. A region's name counts only for want of another: "New York, NY"."""
    towns = parts.filter(
        pl.col("town").is_not_null(),
        pl.col("country").is_null() | pl.col("town").is_in(_CITY_STATES),
        pl.col("chosen").fill_null(0) < _AT,
        ~pl.col("street"),
    )
    return _first(towns, pl.when("region").then(_AT).otherwise(-_AT)).select("row", city="town")


def _countries(parts: pl.DataFrame) -> pl.DataFrame:
    """From the last two parts alone, so that Georgia Tech and Beth Israel stay where they are."""
    ends = parts.select("row", "at", "country", "state").filter(_ROW.ne_missing(_ROW.shift(-2)))
    cost = pl.when(pl.col("country").is_not_null()).then(-_AT).when(pl.col("state").is_not_null())
    return _first(ends, cost.then(1)).select("row", country=pl.coalesce("country", "state"))
