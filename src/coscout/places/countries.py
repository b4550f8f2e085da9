"""Countries and their regions, as addresses write them."""

import json
from functools import cache
from importlib import resources
from typing import Any

from coscout.spelling import fold

UNITED_STATES = "United States"

_OTHER_NAMES = {
    UNITED_STATES: "usa, u s a, us, u s",
    "United Kingdom": "uk, u k, england, scotland, wales, northern ireland, north ireland, "
    "great britain",
    "China": "peoples r china, pr china, p r china, prc, p r c, china pr, mainland china",
    "Taiwan": "roc, r o c, taiwan roc, republic of china, chinese taipei",
    "Hong Kong": "hong kong sar, hksar",
    "Macao": "macau, macau sar, macao sar",
    "South Korea": "korea, republic of korea, rep of korea, korea south",
    "North Korea": "dpr korea, d p r korea, dprk, korea dpr, korea north, dem peoples r korea",
    "Russia": "russian federation, ussr",
    "Türkiye": "turkey",
    "Czechia": "czech republic, czechoslovakia",
    "Germany": "deutschland, fed rep ger, ger dem rep, frg, west germany",
    "Netherlands": "holland, nederland",
    "Spain": "espana",
    "Italy": "italia",
    "Brazil": "brasil",
    "Switzerland": "schweiz, suisse",
    "Austria": "osterreich",
    "Belgium": "belgique",
    "Poland": "polska",
    "Ireland": "republic of ireland, eire",
    "United Arab Emirates": "u arab emirates, uae",
    "Saudi Arabia": "ksa",
    "Bosnia and Herzegovina": "bosnia herceg, bosnia herzegovina",
    "North Macedonia": "macedonia",
    "Côte d'Ivoire": "ivory coast, cote ivoire",
    "Democratic Republic of the Congo": "dem rep congo, dr congo, democratic republic of congo, "
    "congo the democratic republic of the, zaire, drc, rd congo, d r congo, congo kinshasa",
    "Congo": "rep congo",
    "Papua New Guinea": "papua n guinea",
    "Trinidad and Tobago": "trinidad tobago",
    "Dominican Republic": "dominican rep",
    "Central African Republic": "cent afr republ",
    "Palestine": "palestine state of",
    "Brunei": "brunei darussalam",
    "Eswatini": "swaziland",
    "Kosovo": "kosova, xk",
    "Vatican": "holy see vatican city state",
}
# Where addresses put a state or province between the city and the country.
_OTHER_REGIONS = (
    "vic, qld, tas, ont, que, calif, mass, guangxi, xinjiang, ningxia, inner mongolia, catalonia, "
    "catalunya, bavaria, flanders, lombardy, scania, andalusia, basque country, gauteng, "
    "gyeonggi, jeonbuk, jeonnam, chungbuk, chungnam, gyeongbuk, gyeongnam, "
    "gangwon, selangor, surrey, kent, essex, devon, avon, berks, hants, herts, lancs, leics, oxon, "
    "cambs, middx, dorset, norfolk, suffolk, cheshire, merseyside, midlothian, lanark, antrim, "
    "tyne wear, w midlands, w yorkshire, s yorkshire, n yorkshire, s glam, e sussex"
)
# Provinces after which journals leave out the country.
_PROVINCES = {
    UNITED_STATES: "new england",
    "Canada": "alberta, british columbia, manitoba, nova scotia, ontario, quebec, saskatchewan, "
    "on, qc, bc",
    "Australia": "new south wales, nsw, queensland",
}
_NO_PLACES = ("beth israel", "prince of wales")


def parse_country(text: str) -> str | None:
    """The one spelling of a country, from any of its names or ISO codes; None if it is none.

    >>> parse_country("Peoples R China"), parse_country("de")
    ('China', 'Germany')
    """
    key = fold(text).removeprefix("the ")
    if key not in country_names() and len(key) in (2, 3):
        key = _coded_names().get(key, key)
    return country_names().get(key)


@cache
def country_names() -> dict[str, str]:
    """Each country's spelling, by its folded names."""
    others = {
        name: country
        for country, names in _OTHER_NAMES.items()
        for name in (fold(country), *names.split(", "))
    }
    spellings: dict[str, str] = {}
    for names in _iso_3166()["countries"].values():
        spellings |= dict.fromkeys(map(fold, names), others.get(fold(names[0]), names[0]))
    return spellings | others


@cache
def ending_names() -> dict[str, str | None]:
    """The country that each folded name implies where it ends an address."""
    states = {name: country for name, country in region_names().items() if country}
    named = {name: country for name, country in (country_names() | states).items() if name[2:]}
    places = {name: country for country, names in _PROVINCES.items() for name in names.split(", ")}
    return {**named, **places, "uk": named["england"], **dict.fromkeys(_NO_PLACES)}


@cache
def region_names() -> dict[str, str | None]:
    """Folded names of states and provinces. Those of the United States, which its addresses often
    end in, come with their codes and give the country."""
    regions: dict[str, str | None] = dict.fromkeys(_OTHER_REGIONS.split(", "))
    for code, name in _iso_3166()["regions"].items():
        regions.setdefault(fold(name).removesuffix(" sheng"))
        if code.startswith("US-"):
            regions[fold(name)] = regions[code[3:].lower()] = UNITED_STATES
    return regions


@cache
def _coded_names() -> dict[str, str]:
    """Each country's folded name, by its codes of two and three letters."""
    countries = _iso_3166()["countries"].items()
    return {code: fold(names[0]) for codes, names in countries for code in codes.lower().split()}


@cache
def _iso_3166() -> Any:
    """The table that scripts/make_iso3166.py writes."""
    return json.loads(resources.files("coscout.places").joinpath("iso3166.json").read_bytes())
