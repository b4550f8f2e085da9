"""Countries as users type them: singly, in lists, or by region."""

import re

from coscout.places.countries import parse_country
from coscout.spelling import fold

_EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
_EEA = f"{_EU} IS LI NO"
_SOUTH_AMERICA = "AR BO BR CL CO EC GF GY PE PY SR UY VE"
_CENTRAL_AMERICA = "BZ CR GT HN NI PA SV"
_MIDDLE_EAST = "AE BH IL IQ IR JO KW LB OM PS QA SA SY TR YE"
_EAST_ASIA = "CN HK JP KP KR MN MO TW"
_SOUTH_ASIA = "AF BD BT IN LK MV NP PK"
_SOUTHEAST_ASIA = "BN ID KH LA MM MY PH SG TH TL VN"
# Each region's names, and its countries' ISO codes.
_REGIONS = {
    "Europe": f"{_EEA} AD AL BA BY CH FO GB GI MC MD ME MK RS RU SM UA VA XK",
    "EU, European Union": _EU,
    "EEA, European Economic Area": _EEA,
    "Nordic, Nordics, Nordic countries": "AX DK FI FO GL IS NO SE",
    "Scandinavia": "DK NO SE",
    "Baltic, Baltics, Baltic states": "EE LT LV",
    "Benelux": "BE LU NL",
    "DACH": "AT CH DE",
    "North America": "CA MX US",
    "Central America": _CENTRAL_AMERICA,
    "South America": _SOUTH_AMERICA,
    "Latin America": f"{_SOUTH_AMERICA} {_CENTRAL_AMERICA} CU DO HT MX PR",
    "Middle East": f"{_MIDDLE_EAST} EG",
    "East Asia": _EAST_ASIA,
    "South Asia": _SOUTH_ASIA,
    "Southeast Asia, South East Asia": _SOUTHEAST_ASIA,
    "Asia": f"{_MIDDLE_EAST} {_EAST_ASIA} {_SOUTH_ASIA} {_SOUTHEAST_ASIA} AM AZ GE KG KZ TJ TM UZ",
    "Africa": "AO BF BI BJ BW CD CF CG CI CM CV DJ DZ EG EH ER ET GA GH GM GN GQ GW KE KM LR LS LY "
    "MA MG ML MR MU MW MZ NA NE NG RW SC SD SL SN SO SS ST SZ TD TG TN TZ UG ZA ZM ZW",
    "Oceania": "AU FJ FM KI MH NC NR NZ PF PG PW SB TO TV VU WS",
}
_CODES = {fold(name): codes for names, codes in _REGIONS.items() for name in names.split(", ")}


def parse_countries(typed: str) -> list[str]:
    """The countries that a text names. What is neither a country nor a region stays as typed.

    >>> parse_countries("Benelux, UK")
    ['Belgium', 'Luxembourg', 'Netherlands', 'United Kingdom']
    """
    if codes := _CODES.get(fold(typed).removeprefix("the ")):
        return [parse_country(code) or code for code in codes.split()]
    if country := parse_country(typed):
        return [country]
    for between in ("[,;]", " (?:and|or|&) "):
        if len(parts := [part for part in re.split(between, typed) if part.strip()]) > 1:
            return [country for part in parts for country in parse_countries(part)]
    return [typed.strip()]
