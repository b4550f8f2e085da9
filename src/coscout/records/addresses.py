"""An address taken apart into department, organisation, city and country; each may be unknown.

Each comma-separated part is judged by its words alone, and an address by its parts alone, so no
address changes how another is read.
"""

import polars as pl

from coscout.records.countries import UNITED_STATES, country_names, region_names
from coscout.records.draft import filled
from coscout.spelling import fold_all

_DEPARTMENT = (
    r"^(?:the )?(?:dept|dep|depto|depart\w+|dipartiment\w+|div|divisions?|sect|section|unit|unite|"
    r"unita|unidad|service|serv|servicio|abt|abteilung|program|programme|chair|discipline)\b|"
    r"\b(?:dept|department|division|section|unit|program|programme|group|grp|branch|service)$"
)
_FACULTY = (
    r"^(?:the )?(?:(?:grad|graduate|med|medical) )?(?:sch|school|fac|facul\w+|fak\w*|lab|"
    r"laborato\w+)\b|^(?:the )?(?:coll|college) (?:of|med)\b|\bkey lab"
)
_UNIVERSITY = r"\b(?:univ|u?niversi\w+|univerz\w+|uniwersytet|yliopisto|egyetem|polytech\w*|politec\w+|hochschule)\b"
# From the most to the least likely to be the employer, where an address names several bodies.
_BODIES = (
    r"\b(?:institute of technology|karolinska institutet?|(?:imperial|kings|trinity) college|"
    r"college of medicine$|academy of \w+(?: \w+)? sciences?|national institutes of health)\b|"
    r"\w (?:medical school|medical college|school of medicine|school of public health)\b|"
    r"^(?:nih|ucla|ucsf|ucl|mit|eth zurich|epfl|ku leuven|charite)\b",
    r"\b(?:hosp|hospitals?|hopita\w+|ospedal\w+|\w*klinikum|\w*krankenhaus|\w*hospitalet|"
    r"\w*sjukhus\w*|\w*ziekenhuis|infirmary|chu|irccs|nhs|inc|ltd|llc|gmbh|corp|corporation|"
    r"pharmaceuticals|(?:medical|med|cancer|canc) (?:center|centre|ctr))\b|\w clinic\b",
    r"\b(?:inst|i[n]?stitu\w+|acad|academy|coll|college|foundation|fdn|fondazione|museum|museo|"
    r"ministry|minist|council|agency|inserm|cnrs|csic|cnr|company|laboratories|labs)\b",
    r"\b(?:ctr|center|centers|centre|centro|zentrum|clin|clinic|klinik|laboratory|lab|research|res|"
    r"school|sch|sciences?|sci|medicine|health|hlth)\b|\wology\b",
)
_STREET = (
    r"\b(?:street|road|rd|avenue|ave|av|avda|avenida|boulevard|blvd|drive|dr|lane|way|highway|"
    r"square|rue|rua|via|viale|calle|piazza\w*|\w*strasse|str|\w+weg|\w+laan|\w+vej|\w*platz|box|pob|"
    r"building|bldg|room|rm|floor|suite|campus|district|dist|ku|gu|dong|ro|cho|private bag)\b|"
    r"\w st$|^(?:no )?[0-9]{1,3}[a-z]? |[a-z] [0-9]{1,3}[a-z]?$"
)
_POSTCODE = r"(?i)\S*[0-9]\S*|\bcedex\b|\b(?:province|prefecture)\b"
# Web of Science abbreviates everything, and puts the organisation first.
_ABBREVIATED = (
    r"\b(?:univ|dept|hosp|inst|ctr|sch|coll|acad|lab|labs|fac|div|natl|res|sci|med|clin)\b"
)
_SPELLED_OUT = (
    r"\b(?:universi\w+|departments?|hospital|institut\w*|center|centre|school|laboratory)\b"
)
_FACULTY_AFTER_NAME = (
    r"(?i)(university(?: of [\w -]+?)?) (?:graduate |medical )?(?:school|college|faculty) (?:of|for) .*$"
    r"|(university(?: of [\w -]+?)?) medical school$"
)
_CAMPUSES = r"^(?:the )?(?:university of california|california state university|state university of new york)$"
_PLAIN, _SUBUNIT = len(_BODIES) + 1, len(_BODIES) + 2


def parse_addresses(addresses: pl.Series) -> pl.DataFrame:
    """(department, organisation, city, country) for each address, spelled as there but for the country."""
    text = pl.col("address").str.replace_all(r"\s*\([^()]*\)|^From the |^[0-9]\] ", "")
    parts = (
        addresses.to_frame("address")
        .with_row_index("row")
        .select("row", part=text.str.replace_all("[;，]", ",").str.split(","))
        .with_columns(at=pl.int_ranges(pl.col("part").list.len(), dtype=pl.Int32))
        .explode("part", "at")
        .with_columns(pl.col("part").str.strip_chars(" ."))
        .filter(pl.col("part") != "")
    )
    parts = parts.join(_judged(parts["part"].unique()), on="part", maintain_order="left")
    found = pl.DataFrame({"row": pl.int_range(len(addresses), dtype=pl.UInt32, eager=True)})
    organisations = _organisations(parts)
    parts = parts.join(
        organisations.select("row", "chosen"), on="row", how="left", maintain_order="left"
    )
    for column in (
        _departments(parts),
        organisations.drop("chosen"),
        _cities(parts),
        _countries(parts),
    ):
        found = found.join(column, on="row", how="left", maintain_order="left")
    georgian = pl.col("city").str.contains("(?i)tbilisi|batumi|kutaisi|telavi").fill_null(False)
    state = (pl.col("country") == "Georgia") & ~georgian & pl.col("city").is_not_null()
    return found.drop("row").with_columns(
        country=pl.when(state).then(pl.lit(UNITED_STATES)).otherwise("country")
    )


def _judged(parts: pl.Series) -> pl.DataFrame:
    """What each distinct part could be. A lower `rank` is a likelier organisation."""
    frame = parts.to_frame("part").with_columns(key=fold_all(parts))
    key, rank, bare = pl.col("key"), pl.col("rank"), pl.col("bare")
    ranking = pl.when(
        key.str.contains(_UNIVERSITY)
        & ~key.str.contains(r"^university (?:hospitals?|medical cent\w+)$")
    ).then(0)
    subunit = key.str.contains(_DEPARTMENT) | key.str.contains(_FACULTY)
    chain = ranking.when(subunit).then(_SUBUNIT)
    for order, words in enumerate(_BODIES, 1):
        chain = chain.when(key.str.contains(words)).then(order)
    frame = frame.with_columns(
        rank=chain.otherwise(_PLAIN).cast(pl.Int8),
        department=key.str.contains(_DEPARTMENT),
        street=key.str.contains(_STREET),
        abbreviated=key.str.contains(_ABBREVIATED),
        spelled_out=key.str.contains(_SPELLED_OUT),
        bare=key.str.replace_all(_POSTCODE, "").str.strip_chars().str.strip_prefix("the "),
    )
    countries, regions = country_names(), region_names()
    last_word = bare.str.split(" ").list.last()
    country = pl.coalesce(
        bare.replace_strict(countries, default=None, return_dtype=pl.String),
        pl.when(last_word.is_in(["usa", "uk", "china"])).then(
            last_word.replace_strict(countries, default=None, return_dtype=pl.String)
        ),
    )
    coded = pl.col("part").str.contains(r"^(?:\S*[0-9]\S* )?[A-Z]{2}(?: [0-9]{5}.*)?$")
    town = filled(pl.col("part").str.replace_all(_POSTCODE, "").str.replace_all(" +", " "))
    return frame.select(
        "part", "key", "department", "abbreviated", "spelled_out",
        # "University Road" is no university, but "St Mary's Hospital" is no street.
        rank=pl.when(pl.col("street") & (rank == 0) & key.str.contains(r"^[0-9]|univ\w* (?:road|rd|ave\w*|street|st|drive|dr|blvd)$")).then(_PLAIN).otherwise(rank),
        street="street",
        country=country,
        state=pl.when((bare.str.len_bytes() > 2) | coded).then(
            bare.replace_strict(regions, default=None, return_dtype=pl.String)
        ),
        region=bare.is_in(list(regions)),
        town=pl.when(~town.str.contains(r"^\W*[A-Z]{0,3}\W*$")).then(town),
    )  # fmt: skip


def _first(parts: pl.DataFrame, *order: pl.Expr | str) -> pl.DataFrame:
    """Each address's first part in the given order."""
    return (
        parts.sort("row", *order, maintain_order=True).filter(pl.col("row").is_first_distinct())
        if order
        else parts.filter(pl.col("row").is_first_distinct())
    )


def _organisations(parts: pl.DataFrame) -> pl.DataFrame:
    rank, at = pl.col("rank"), pl.col("at")
    place = (
        pl.col("street")
        | pl.col("region")
        | pl.col("country").is_not_null()
        | pl.col("town").is_null()
    )
    leads = (pl.col("abbreviated").any() & ~pl.col("spelled_out").any()).over("row")
    # A part without telling words is a firm or an acronym if a town still follows it.
    towns_after = ((rank == _PLAIN) & ~place).cum_sum(reverse=True).over("row") > 1
    acronym = pl.col("part").str.contains(r"^[A-Z]{3,}\b") & pl.col("country").is_null()
    score = (
        pl.when(
            (at == 0)
            & leads
            & ~pl.col("department")
            & ((rank < _SUBUNIT) | (rank.min().over("row") >= _PLAIN))
        )
        .then(-1)
        .when(rank < _PLAIN)
        .then(rank)
        .when(
            (rank == _PLAIN)
            & (at < 3)
            & ((~place & (towns_after | (at == 0))) | (acronym & (at == 0)))
        )
        .then(_PLAIN)
        .when((rank == _SUBUNIT) & ~pl.col("department"))
        .then(_SUBUNIT)
    )
    following = pl.when(pl.col("row").shift(-1) == pl.col("row")).then(pl.col("town").shift(-1))
    scored = parts.with_columns(score=score, following=following).drop_nulls("score")
    # Addresses run from the small to the large, so of two institutes the later is the parent.
    later = pl.when(pl.col("score").is_between(3, 4)).then(-at).otherwise(at)
    best = _first(scored, "score", later)
    name = pl.col("part").str.replace(_FACULTY_AFTER_NAME, "${1}${2}")
    campus = pl.when(pl.col("key").str.contains(_CAMPUSES)).then("following")
    return best.select(
        "row",
        chosen="at",
        organisation=pl.concat_str(name, campus, separator=", ", ignore_nulls=True),
    )


def _departments(parts: pl.DataFrame) -> pl.DataFrame:
    others = parts.filter(
        pl.col("at").ne_missing(pl.col("chosen")),
        pl.col("rank").is_between(3, _SUBUNIT),
        pl.col("rank") != _PLAIN,
    )
    return _first(others, ~pl.col("department")).select("row", department="part")


def _cities(parts: pl.DataFrame) -> pl.DataFrame:
    """The last plain part; a region's name counts only for want of another, as in "New York, NY"."""
    city_state = (
        pl.col("country")
        .is_in(["Singapore", "Hong Kong", "Macao", "Monaco", "Luxembourg"])
        .fill_null(False)
    )
    towns = parts.filter(
        pl.col("rank") == _PLAIN,
        pl.col("town").is_not_null(),
        pl.col("country").is_null() | city_state,
        pl.col("at") > pl.col("chosen").fill_null(0),
        ~pl.col("street"),
    )
    order = pl.when("region").then("at").otherwise(-pl.col("at"))
    return _first(towns, order).select("row", city="town")


def _countries(parts: pl.DataFrame) -> pl.DataFrame:
    """From the end alone, so that Georgia Tech and Beth Israel stay where they are."""
    last = pl.col("at").max().over("row")
    ends = parts.with_columns(
        country=pl.coalesce(
            pl.when(pl.col("at") >= last - 1).then("country"),
            pl.when(pl.col("at") >= last - 1).then("state"),
        ),
        by_state=pl.col("country").is_null(),
    ).drop_nulls("country")
    return _first(ends, "by_state", -pl.col("at")).select("row", "country")
