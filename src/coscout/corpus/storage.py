"""A corpus on disk, in two parts: what the papers say, and who is who.

A correction rewrites only the second.
"""

import json
from dataclasses import fields, replace
from pathlib import Path

import polars as pl

from coscout.corpus.assembly import BULKY_COLUMNS, link_tables
from coscout.corpus.corpus import Corpus
from coscout.corpus.lists import Lists
from coscout.corpus.people import describe_changed
from coscout.errors import Damaged
from coscout.files.memo import Memo
from coscout.files.stored import load_frame, save_frame
from coscout.names.analysis import analyse_names, distinct_names
from coscout.names.index import NameIndex
from coscout.places.corrections import corrected
from coscout.records import Records
from coscout.text import Bags

_REGROUPING = "regrouping.json"
_ABOUT_PEOPLE = ("aliases", "doubts", "dismissed", "acquaintances")


def save_records(records: Records, bags: Bags, memo: Memo, folder: Path) -> None:
    for field in fields(records):
        save_frame(getattr(records, field.name), folder / f"{field.name}.parquet")
    analysed = memo.apply(analyse_names, distinct_names(records.authorships))
    memo.save(folder)
    save_frame(NameIndex.of(records.authorships, analysed).table, folder / "names.parquet")
    bags.save(folder)


def load_records(folder: Path, *, bulky: bool = True) -> Records:
    """Without `bulky`, papers lack their abstracts and references."""
    return Records(
        load_frame(folder / "papers.parquet", without=() if bulky else BULKY_COLUMNS),
        load_frame(folder / "authorships.parquet"),
        load_frame(folder / "affiliations.parquet"),
        load_frame(folder / "left_out.parquet"),
        load_frame(folder / "registered.parquet"),
    )


def save_regrouping(corrections: list[tuple[str, ...]], folder: Path) -> None:
    """The user's joining and parting of organisations, as `corrected` takes them."""
    (folder / _REGROUPING).write_text(json.dumps(corrections), "utf-8")


def load_regrouping(folder: Path) -> list[list[str]]:
    try:
        corrections: list[list[str]] = json.loads((folder / _REGROUPING).read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise Damaged(f"{folder / _REGROUPING} cannot be read") from error
    return corrections


def regrouped(records: Records, folder: Path) -> Records:
    tables = corrected((records.affiliations, records.registered), load_regrouping(folder))
    return replace(records, affiliations=tables[0], registered=tables[1])


def load_names(folder: Path) -> NameIndex:
    return NameIndex(load_frame(folder / "names.parquet").rechunk())


def save_people(corpus: Corpus, folder: Path) -> None:
    save_frame(corpus.authorships.select("person", "orcid"), folder / "persons.parquet")
    for name in ("people", *_ABOUT_PEOPLE):
        save_frame(getattr(corpus, name), folder / f"{name}.parquet")


def keep_descriptions(corpus: Corpus, folder: Path) -> None:
    """Describe anew only those whose bylines differ from the same records' people in `folder`."""
    before = load_frame(folder / "persons.parquet")["person"]
    known = load_frame(folder / "people.parquet", without=corpus.ids.columns)
    described = describe_changed(corpus.authorships, corpus.affiliations, before, known, corpus.now)
    vars(corpus).update(people=corpus.ids.hstack(described))


def same_people(corpus: Corpus, folder: Path) -> bool:
    """Whether every byline has the person that it has in the stored `folder`."""
    stored = load_frame(folder / "persons.parquet")
    return corpus.authorships["person"].equals(stored["person"])


def load_corpus(records: Path, people: Path, lists: Path | None = None) -> Corpus:
    def table(folder: Path, name: str) -> pl.DataFrame:
        return load_frame(folder / f"{name}.parquet").rechunk()

    described, persons = table(people, "people"), table(people, "persons")
    stored = regrouped(load_records(records, bulky=False), people)
    tables = link_tables(stored, persons["person"])
    corpus = Corpus(
        tables[0].rechunk(),
        tables[1].with_columns(persons["orcid"]).rechunk(),
        tables[2].rechunk(),
        Bags.load(records),
        described.select("author_id", "hidden"),
        registered=stored.registered,
        lists=Lists(lists),
        **{name: table(people, name) for name in _ABOUT_PEOPLE},
    )
    vars(corpus).update(people=described, names=load_names(records))
    return corpus
