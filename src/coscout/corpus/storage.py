"""A corpus on disk, in two parts: what the papers say, and who is who.

A correction rewrites only the second.
"""

from dataclasses import fields
from pathlib import Path

import polars as pl

from coscout.corpus.assembly import BULKY_COLUMNS, link_tables
from coscout.corpus.corpus import Corpus
from coscout.corpus.names import NameIndex
from coscout.records import Records
from coscout.text import Bags

_ABOUT_PEOPLE = ("aliases", "doubts", "dismissed")


def save_records(records: Records, bags: Bags, folder: Path) -> None:
    for field in fields(records):
        getattr(records, field.name).write_parquet(
            folder / f"{field.name}.parquet", compression="lz4"
        )
    NameIndex.of(records.authorships).table.write_parquet(
        folder / "names.parquet", compression="lz4"
    )
    bags.save(folder)


def load_records(folder: Path, *, bulky: bool = True) -> Records:
    """Without `bulky`, papers lack their abstracts and references."""
    papers, authorships, affiliations = (
        pl.scan_parquet(folder / f"{field.name}.parquet", glob=False) for field in fields(Records)
    )
    papers = papers if bulky else papers.drop(BULKY_COLUMNS)
    return Records(*pl.collect_all([papers, authorships, affiliations]))


def save_people(corpus: Corpus, folder: Path) -> None:
    corpus.authorships.select("person").write_parquet(folder / "persons.parquet", compression="lz4")
    for name in ("people", *_ABOUT_PEOPLE):
        getattr(corpus, name).write_parquet(folder / f"{name}.parquet", compression="lz4")


def same_people(corpus: Corpus, folder: Path) -> bool:
    """Whether every byline has the person that it has in the stored `folder`."""
    stored = pl.read_parquet(folder / "persons.parquet", glob=False)
    return corpus.authorships["person"].equals(stored["person"])


def load_corpus(records: Path, people: Path) -> Corpus:
    def table(folder: Path, name: str) -> pl.DataFrame:
        return pl.read_parquet(folder / f"{name}.parquet", glob=False).rechunk()

    described = table(people, "people")
    tables = link_tables(load_records(records, bulky=False), table(people, "persons")["person"])
    corpus = Corpus(
        tables[0].rechunk(),
        tables[1].rechunk(),
        tables[2].rechunk(),
        Bags.load(records),
        described.select("author_id", "hidden"),
        *(table(people, name) for name in _ABOUT_PEOPLE),
    )
    vars(corpus).update(people=described, names=NameIndex(table(records, "names")))
    return corpus
