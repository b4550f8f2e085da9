"""What one comma-separated part of an address could be, judged by its words alone."""

import polars as pl

from coscout.places.countries import country_names, region_names
from coscout.spelling import fold_all

_DEPARTMENT = (
    r"^(?:the )?(?:dept|dep|depto|depart\w+|dipartiment\w+|div|divisions?|sect|section|unit|unite|"
    r"unita|unidad|service|serv|servicio|abt|abteilung|program|programme|chair|discipline)\b|"
    r"\b(?:dept|department|division|section|unit|program|programme|group|grp|branch)$"
)
_FACULTY = (
    r"^(?:the )?(?:(?:grad|graduate|med|medical) )?(?:sch|school|fac|facul\w+|fak\w*|lab|"
    r"laborato\w+)\b|^(?:the )?(?:coll|college) (?:of|med)\b|\bkey lab"
)
_UNIVERSITY = (
    r"\b(?:univ|universi\w+|univerz\w+|uniwersytet|yliopisto|egyetem|polytech\w*|politec\w+|"
    r"hochschule)\b"
)
_NO_UNIVERSITY = (
    r"^university (?:hospitals?|medical cent\w+)$|^[0-9].* univ|"
    r"univ\w* (?:road|rd|ave|avenue|street|st|drive|dr|blvd|park|pk|campus)$|universitaria"
)
_ATTACHED = r"\b(?:hospital\w*|cent(?:er|re)|institute?|clinic|laboratory|department)\b"
# After a university, from the most to the least likely employer where an address names several.
_BODIES = (
    r"\b(?:institute of technology|karolinska institutet?|(?:imperial|kings|trinity) college|"
    r"college of medicine$|academy of (?:\w+ ){0,2}sciences?|national institutes of health)\b|"
    r"\w (?:medical school|medical college|school of medicine|school of public health)\b|"
    r"^(?:nih|ucla|ucsf|ucl|mit|eth zurich|epfl|ku leuven|charite)\b",
    r"\b(?:hosp|hospitals?|hopita\w+|ospedal\w+|\w*klinikum|\w*krankenhaus|\w*hospitalet|"
    r"\w*sjukhus\w*|\w*ziekenhuis|infirmary|chu|irccs|nhs|inc|ltd|llc|gmbh|corp|corporation|"
    r"pharmaceuticals|(?:medical|med|cancer|canc) (?:center|centre|ctr))\b|^mayo clinic|\w clinic$",
    r"\b(?:inst|in?stitu\w+|acad|academy|coll|college|foundation|fdn|fondazione|museum|museo|"
    r"ministry|minist|council|agency|inserm|cnrs|csic|cnr|company|laboratories|labs)\b",
    r"\b(?:ctr|center|centers|centre|centro|zentrum|clin|clinic|klinik|laboratory|lab|research|res|"
    r"school|sch|sciences?|sci|medicine|health|hlth|service)\b|\wology\b",
)
_STREET = (
    r"\b(?:street|road|rd|avenue|ave|av|avda|avenida|boulevard|blvd|drive|dr|lane|way|highway|"
    r"square|rue|rua|via|viale|calle|piazza\w*|\w*strasse|str|\w+weg|\w+laan|\w+vej|\w*platz|box|"
    r"pob|building|bldg|room|rm|floor|suite|campus|district|dist|ku|gu|dong|ro|cho|private bag)\b|"
    r"\w st$|^(?:no )?[0-9]{1,2}[a-z]? [a-z]|[a-z]{2}[a-wyz] [0-9]{1,2}[a-z]?$"
)
_POSTCODE = r"[^ ]*[0-9][^ ]*|(?i-u:\b(?:cedex|province|prefecture)\b)"
_CODE_BESIDE_TOWN = r"^ *(?:[A-Z]{1,2} +)+|(?: +[A-Z]{1,2})+ *$"
# Web of Science abbreviates everything, and puts the organisation first.
_ABBREVIATED = r"\b(?:univ|dept|hosp|inst|ctr|sch|coll|acad|labs|fac|div|natl|res|sci|med|clin)\b"
_SPELLED_OUT = (
    r"\b(?:universi\w+|departments?|hospital|institut\w*|cent(?:er|re)|school|laboratory)\b"
)

# The values of `rank`: 0 for a university, the `_BODIES` from 1, and then these.
INSTITUTE, CENTRE, PLAIN, SUBUNIT = range(3, 7)


def judge_parts(parts: pl.Series) -> pl.DataFrame:
    """A row for each part. A lower `rank` is a likelier organisation."""
    ranking = pl.when(_has(_UNIVERSITY) & ~_has(_NO_UNIVERSITY)).then(0)
    ranked = ranking.when(_has(f"{_DEPARTMENT}|{_FACULTY}")).then(SUBUNIT)
    for rank, words in enumerate(_BODIES, 1):
        ranked = ranked.when(_has(words)).then(rank)
    judged = pl.DataFrame({"part": parts, "key": fold_all(parts)}).with_columns(
        rank=ranked.otherwise(PLAIN).cast(pl.Int8),
        department=_has(_DEPARTMENT),
        attached=_has(_ATTACHED),
        abbreviated=_has(_ABBREVIATED),
        spelled_out=_has(_SPELLED_OUT),
        street=_has(_STREET),
    )
    places = _places(judged.filter(rank=PLAIN).select("part", "key"))
    return judged.join(places, on="part", how="left").with_columns(
        pl.col("region").fill_null(False)
    )


def _has(words: str) -> pl.Expr:
    """Folded text is ASCII, where word boundaries are far quicker to find."""
    return pl.col("key").str.contains(f"(?-u:{words.replace('.*', '[ -~]*')})")


def _places(parts: pl.DataFrame) -> pl.DataFrame:
    """`country`, `state` (the country that a state implies), `region` and `town` of plain parts."""
    countries, regions = country_names(), region_names()
    bare, town = pl.col("bare"), pl.col("town")
    parts = parts.with_columns(
        bare=pl.col("key")
        .str.replace_all(_POSTCODE, "")
        .str.strip_chars()
        .str.strip_prefix("the "),
        town=pl.col("part").str.replace_all(_POSTCODE, ""),
    ).with_columns(
        region=bare.is_in(list(regions)),
        town=town.str.replace_all(_CODE_BESIDE_TOWN, "").str.strip_chars(" -"),
    )
    last_word = pl.when(~pl.col("region")).then(bare.str.split(" ").list.last())
    coded = pl.col("part").str.contains(r"^(?:[^ ]*[0-9][^ ]* )?[A-Z]{2}(?: [0-9]{5}.*)?$")
    return parts.select(
        "part",
        "region",
        country=pl.coalesce(
            name.replace_strict(countries, default=None, return_dtype=pl.String)
            for name in (bare, last_word)
        ),
        state=pl.when((bare.str.len_bytes() > 2) | coded).then(
            bare.replace_strict(regions, default=None, return_dtype=pl.String)
        ),
        town=pl.when(~town.str.contains(r"^(?:[A-Z]{0,3}|and)$")).then(town),
    )
