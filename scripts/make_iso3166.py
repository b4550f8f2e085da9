"""Write the countries and regions that `places/countries.py` knows, from ISO 3166.

Run it with pycountry installed, whose 23 MB of translations coscout has no use for.
"""

import json
from pathlib import Path

import pycountry

TABLE = Path(__file__).resolve().parents[1] / "src/coscout/places/iso3166.json"
FEDERAL = ("US", "CA", "AU", "CN", "IN", "BR", "JP", "MX")  # whose addresses name a region


def names(country):
    given = (getattr(country, f"{kind}name", "") for kind in ("common_", "", "official_"))
    return [name for name in given if name]


if __name__ == "__main__":
    table = {
        "source": "ISO 3166-1 and 3166-2, as listed by the iso-codes project",
        "countries": {
            f"{each.alpha_2} {each.alpha_3}": names(each) for each in pycountry.countries
        },
        "regions": {
            each.code: each.name
            for each in pycountry.subdivisions
            if each.country_code in FEDERAL and each.type != "Municipality"
        },
    }
    TABLE.write_text(json.dumps(table, ensure_ascii=False) + "\n", "utf-8")
