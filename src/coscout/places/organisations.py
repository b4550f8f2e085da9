"""Which spellings are one organisation, where the registry does not know it.

That depends on the address alone. Only the spelling that is shown is put to the vote.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

import polars as pl

from coscout.errors import CoscoutError
from coscout.spelling import fold, fold_all

# Web of Science's abbreviations, each with the beginnings of the words that it stands for.
_ABBREVIATIONS = """
acad academ, adv advanced, agr agricultur, amer american, anthropol anthropolog,
archaeol archaeolog archeolog, assoc associat, biol biolog, biomed biomedic, calif california,
canc cancer, cardiol cardiolog, cardiovasc cardiovascular, cent central, chem chemi, clin clinic,
coll college, ctr center centre centro, dent dental dentistry, dept department, dis disease,
educ education, engn engineering, environm environment, fac facul,
fdn foundation fondazione fundacion, fed federal, gen general, govt government, hlth health,
hop hopita, hosp hospital, ind industr,
inst institut istitut, int international, lab laborator, med medic medizin, mem memorial,
mil military, minist ministry, mol molecular, mt mount, natl national, nacl nacional,
neurol neurolog, no northern, penn pennsylvania, pharmaceut pharmaceutic, phys physics,
polytech polytechn, prov provincial, psychiat psychiatr, publ public, reg regional, res research,
sch school, sci scien, so southern, st saint, tech technical technische, technol technolog,
tradit traditional, univ universi, vet veterans veterinary, 1 first, 2 second, 3 third, 4 fourth
"""
_STOP_WORD = re.compile(
    "the|of|and|at|in|for|de|del|della|degli|di|da|do|du|des|la|le|les|d|y|e|et|fur|zu|der|studi|"
    "inc|ltd|llc|gmbh|co|corp|corporation"
)
# Washington University is not the University of Washington.
_ORDER_MATTERS = frozenset({"washington", "miami", "york", "victoria", "georgia", "soochow"})
# A name of such words alone, as "University Hospital", needs its place to tell it from others.
_COMMON = frozenset(
    """univ hosp hop med ctr inst gen cent natl reg childrens city peoples affiliated teaching canc
    heart res sch coll fac clin hlth publ minist acad sci technol tech vet affairs va state mil
    museum archaeol 1 2 3 4""".split()  # noqa: SIM905
)
# With these, a name may also be a part of any organisation, as "Department of Neurology" is.
_GENERIC = _COMMON.union(
    """biol biomed brain chem dent dept dis fdn graduate lab mol neurol neuroscience neurosciences
    pharmacy psychiat trust unit""".split()  # noqa: SIM905
)
_NATIONAL = frozenset({"natl", "minist", "acad"})
_WITH_CAMPUSES = frozenset({"univ calif", "univ texas", "calif state univ", "state univ new york"})


def organisation_key(name: str) -> str:
    """What spellings of one organisation have in common.

    >>> organisation_key("The University of Tokyo") == organisation_key("Tokyo Univ.")
    True
    """
    return _key(fold(name))


def is_generic(key: str) -> bool:
    """Whether an `organisation_key` names no organisation on its own."""
    return _GENERIC.issuperset(key.split())


@lru_cache(1 << 17)
def _key(folded: str) -> str:
    words = [short for short in map(abbreviate, folded.split()) if short]
    if len(words) == 2 and words[1] == "univ" and words[0] not in _ORDER_MATTERS:
        words.reverse()
    return " ".join(words) or folded


@cache
def _beginnings() -> tuple[re.Pattern[str], dict[str, str]]:
    entries = [entry.split() for entry in _ABBREVIATIONS.split(",")]
    short = {beginning: entry[0] for entry in entries for beginning in entry[1:]}
    return re.compile(f"({'|'.join(short)})[a-z]{{0,5}}"), short


@lru_cache(1 << 16)
def abbreviate(word: str) -> str:
    """The standard form of a folded word; empty for a stop word."""
    if _STOP_WORD.fullmatch(word):
        return ""
    pattern, short = _beginnings()
    match = pattern.fullmatch(word)
    return short[match[1]] if match else word


def unify(places: pl.DataFrame) -> pl.Series:
    """One spelling of `organisation` for each row of (organisation, city, country, uses)."""
    written = pl.col("organisation")
    places = places.with_columns(bare=organisation_keys(places["organisation"]))
    within = {key: _within(key) for key in places["bare"].drop_nulls().unique().to_list()}
    scope = pl.col("bare").replace_strict(within, default=None, return_dtype=pl.String)
    place = pl.when(scope == "city").then("city").when(scope == "country").then("country")
    places = places.select("bare", "uses", spelling=pl.coalesce(written + ", " + place, written))
    places = places.with_columns(key=organisation_keys(places["spelling"]))
    places = places.join(_elected(places), on="key", how="left", maintain_order="left")
    return places.select(organisation="elected").to_series()


def organisation_keys(names: pl.Series) -> pl.Series:
    distinct = names.drop_nulls().unique()
    keys = [_key(folded) for folded in fold_all(distinct).to_list()]
    return names.replace(distinct, pl.Series(keys, dtype=pl.String))


def _elected(places: pl.DataFrame) -> pl.DataFrame:
    """Each key's commonest spelling, and not in capitals if there is a choice."""
    votes = places.drop_nulls("key").group_by("key", "spelling").agg(pl.col("uses").sum())
    shouted = pl.col("spelling") == pl.col("spelling").str.to_uppercase()
    ranked = votes.sort(shouted, "uses", "spelling", descending=[False, True, False])
    return ranked.unique("key", keep="first").select("key", elected="spelling")


def _within(key: str) -> str | None:
    if key in _WITH_CAMPUSES:
        return "city"
    words = set(key.split())
    if not words or not words <= _COMMON:
        return None
    return "country" if words & _NATIONAL and "med" not in words else "city"


def preferred_names(aliases: Mapping[str, str]) -> dict[str, str]:
    """The user's name for each key, following aliases of aliases."""
    direct = {organisation_key(alias): name.strip() for alias, name in sorted(aliases.items())}
    for name in sorted(direct.values()):
        direct.setdefault(organisation_key(name), name)
    preferred = {}
    for key, name in direct.items():
        seen = {key}
        while (onward := organisation_key(name)) != organisation_key(direct[onward]):
            if onward in seen:
                raise CoscoutError(f"The aliases of {name!r} run in a circle. Remove one of them.")
            seen.add(onward)
            name = direct[onward]
        preferred[key] = direct[onward]
    return preferred
