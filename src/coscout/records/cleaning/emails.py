"""Taking e-mail addresses out of all that may be shown or exported."""

import polars as pl

from coscout.spelling import replaced

# Unlike "Au@Ag" and "Fe3O4@SiO2.The", it ends in a domain, in whatever case that is written.
EMAIL = (
    r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)*"
    r"\.(?:[a-z]{2,}|[A-Z]{2,}|Com|Org|Edu|Net|Gov|[\w-]+\.[A-Z][a-z])\b"
)
# Beside a name or in an address, whatever has an @ goes, so that nothing of a mistyped one stays.
_BESIDE_NAME = r",? ?[<(\[]?(?i:e-?mail:? ?|mailto:)?[^\x00- ,;<(\[]+@[^\x00- ,;]+"
_IN_ADDRESS = (
    r"(?:(?:[Ee]lectronic address|[Ee]-?[Mm]ail(?: [Aa]ddress)?) ?:? ?)?"
    r"[^ ,;]*[^ ,;]@[^ ,;]+\.[^ ,;]+[,;]?"
)


def out_of_prose(texts: pl.Series) -> pl.Series:
    return replaced(texts, "@", EMAIL, "…")


def out_of_names(names: pl.Series) -> pl.Series:
    return replaced(names, "@", _BESIDE_NAME, "")


def out_of_addresses(addresses: pl.Series) -> pl.Series:
    return replaced(addresses, "@", _IN_ADDRESS, "")
