"""From a dump of ROR to the compact table that coscout works with."""

import lzma
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from coscout.errors import CoscoutError
from coscout.places.countries import parse_country
from coscout.places.registry.hierarchy import with_hierarchy

MOST_BYTES = 1 << 30  # unpacked; the dump of 2025 has about 300 MB

_TEXTS = pl.List(pl.String)
_READ = pl.Schema(
    dict.fromkeys(("ror", "name", "city", "country", "status"), pl.String())
    | dict.fromkeys(("names", "acronyms", "types"), _TEXTS)
)
_LINKS = dict.fromkeys(("ror", "kind", "other"), pl.String)
# A relation holds for both sides, whichever states it. It is kept on this one.
_RELATIONS = {
    "parents": ("parent", "child"),
    "successors": ("successor", "predecessor"),
    "related": ("related", "related"),
}
Record = dict[str, Any]


def read_dump(path: Path) -> pl.DataFrame:
    """The table of `Registry`, from ROR's zip file, the JSON in it, or JSON Lines."""
    try:
        return make_table(_records(path))
    except OSError as error:
        raise CoscoutError(f"{path} cannot be read: {error.strerror or error}.") from None
    except (
        *(ValueError, KeyError, TypeError, AttributeError, EOFError),
        *(zipfile.BadZipFile, lzma.LZMAError, pl.exceptions.PolarsError),
    ):
        raise CoscoutError(
            f"{path} is no dump of the Research Organization Registry. Give its zip file as "
            "downloaded, or the JSON file in it."
        ) from None


def write_table(table: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.write_parquet(file, compression_level=15, statistics=False, row_group_size=len(table))


def make_table(records: Iterable[Record]) -> pl.DataFrame:
    rows, links = [], []
    for record in records:
        flat = _flattened(record) if "names" in record else record
        ror, name = flat["id"][-9:], flat["name"]
        others = sorted({*flat.get("aliases", ()), *flat.get("labels", ())} - {name})
        place = flat.get("city"), flat.get("country"), flat["status"]
        rows.append((ror, name, *place, others, flat.get("acronyms", []), flat.get("types", [])))
        links += [(ror, kind, other[-9:]) for kind, other in flat.get("relationships", ())]
    if not rows:
        raise ValueError("no records")
    table = pl.DataFrame(rows, _READ, orient="row").unique("ror", keep="last")
    countries = {code: parse_country(code) for code in table["country"].drop_nulls().unique()}
    types = pl.col("types")
    table = table.with_columns(
        pl.col("country").replace_strict(countries, return_dtype=pl.String),
        kind=types.list.filter(pl.element() != "funder").list.first().fill_null("other"),
        funder=types.list.contains("funder"),
    ).drop("types")
    stated = pl.DataFrame(links, _LINKS, orient="row").filter(
        pl.col("other").is_in(table["ror"].implode()), pl.col("other") != pl.col("ror")
    )
    for column, (ours, theirs) in _RELATIONS.items():
        back = stated.filter(kind=theirs).select(ror="other", other="ror")
        both = pl.concat([stated.filter(kind=ours).drop("kind"), back]).unique().sort("other")
        lists = both.group_by("ror").agg(pl.col("other").alias(column))
        table = table.join(lists, on="ror", how="left").with_columns(pl.col(column).fill_null([]))
    return with_hierarchy(table.sort("country", "name", "ror"))


def _records(path: Path) -> Iterable[Record]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            # Dumps that hold both schemas mark the second in its file's name.
            found = (name for name in archive.namelist() if name.endswith(".json"))
            with archive.open(max(found, key=lambda name: "schema_v2" in name)) as member:
                content = member.read(MOST_BYTES + 1)
    else:
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise CoscoutError(f"{path} holds over 1 GB, which is more than a dump of ROR does.")
    if content[:100].lstrip().startswith(b"["):
        records: list[Record] = orjson.loads(content)
        return records
    return (orjson.loads(line) for line in content.splitlines() if line.strip())


def _flattened(record: Record) -> Record:
    """A record of ROR's schema 2, with only what is used."""

    def names(*kinds: str) -> list[str]:
        return [name["value"] for name in record["names"] if set(kinds) & set(name["types"])]

    place: Record = next((each["geonames_details"] for each in record.get("locations", ())), {})
    return {
        "id": record["id"],
        "name": [*names("ror_display"), record["names"][0]["value"]][0],
        "aliases": names("alias", "label"),
        "acronyms": names("acronym"),
        "city": place.get("name"),
        "country": place.get("country_code"),
        "status": record["status"],
        "types": record.get("types", []),
        "relationships": [(each["type"], each["id"]) for each in record.get("relationships", ())],
    }
