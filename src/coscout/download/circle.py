"""Whose papers to fetch next: the people on whom a short random walk from one person ends.

The walk goes from a person to one of their papers, a recent one more likely, and on to one of its
authors. It is taken anew after each round, so it reaches beyond the person's own co-authors.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from coscout import progress, records
from coscout.download.collector import Collector
from coscout.download.ledger import Search
from coscout.download.people import Person
from coscout.places.addresses import parse_addresses
from coscout.spelling import fold_all

ROUNDS, STEPS, DECAY = 4, 3, 0.7
RECORDS_A_PERSON = 60  # of the budget, which so sets the number of searches
FEWEST, MOST = 20, 1000  # papers that one person may bring
LARGEST_BYLINE = 100
_ME = ""


def service_id() -> pl.Expr:
    """The id of a row of `Source.records` at the service that it was fetched from."""
    return pl.coalesce(pl.col("source_id").str.strip_prefix("openalex:"), "pmid")


def fetch_circle(collector: Collector, own: Mapping[str, int], template: Search) -> None:
    """Search for those nearest to the person who has these places in these papers' bylines."""
    people = max(collector.budget // RECORDS_A_PERSON, ROUNDS)
    asked: set[str] = {_ME}
    read: dict[Path, pl.DataFrame] = {}
    for turn in range(1, ROUNDS + 1):
        collector.download()
        read |= {batch: _bylines(batch) for batch in collector.store.batches() if batch not in read}
        bylines = pl.concat(read.values()).filter(pl.col("id").is_in(collector.taken))
        is_me = pl.col("position") == pl.col("id").replace_strict(own, default=0)
        bylines = bylines.with_columns(key=pl.when(is_me).then(pl.lit(_ME)).otherwise("key"))
        namesakes = bylines.filter(is_me)["name_key"].to_list()
        chosen = nearest(bylines, {*asked, *namesakes}, people * turn // ROUNDS + 1 - len(asked))
        label = f"Searching for the nearest people, round {turn} of {ROUNDS}"
        with progress.task(label, len(chosen)) as advance:
            for key, person, byline in _people(bylines, chosen):
                if collector.left <= 0:
                    return
                # Twice an even share, as most have fewer papers, or papers that are here already.
                share = 2 * collector.left // (people + 1 - len(asked))
                most = min(max(share, FEWEST), MOST)
                collector.search(replace(template, person=person, most=most, byline=byline))
                asked.add(key)
                advance(1)


def nearest(bylines: pl.DataFrame, but: Collection[str], count: int) -> list[str]:
    """The keys at which walks of up to `STEPS` steps end most often."""
    recency = DECAY ** (pl.max("year") - pl.col("year"))
    steps = bylines.filter(pl.len().over("id") <= LARGEST_BYLINE).select(
        "id", "key", weight=recency, back=1 / pl.len().over("id")
    )
    steps = steps.with_columns(out=pl.col("weight") / pl.sum("weight").over("key"))
    ends, mass = [pl.DataFrame({"key": [_ME], "mass": [1.0]})], pl.col("mass")
    for _ in range(STEPS):
        papers = steps.join(ends[-1], on="key").group_by("id").agg((mass * pl.col("out")).sum())
        ends.append(steps.join(papers, on="id").group_by("key").agg((mass * pl.col("back")).sum()))
    total = pl.concat(ends).group_by("key").agg(mass.sum().round(12))
    total = total.filter(~pl.col("key").is_in(list(but)))
    return total.sort("mass", "key", descending=[True, False])["key"].head(count).to_list()


def _bylines(batch: Path) -> pl.DataFrame:
    """Family name and first given name stand for a person, as they do in a search."""
    with progress.listening(progress.Silent()):
        (source,) = records.read(batch)
    papers = source.records.select("year", id=service_id()).with_row_index("record")
    first = source.addresses.unique(["record", "position"], keep="first")
    bylines = source.authors.join(papers.drop_nulls(), on="record")
    bylines = bylines.join(first, on=["record", "position"], how="left")
    given = fold_all(bylines["given"].fill_null("")).str.extract(r"^(\S*)")
    key = fold_all(bylines["family"]) + ", " + given
    return bylines.select(
        *("id", "year", "position", "openalex_id", "address"),
        name=pl.concat_str("family", "given", separator=", ", ignore_nulls=True),
        key=key,
        name_key=key,
    )


def _people(
    bylines: pl.DataFrame, keys: list[str]
) -> Iterable[tuple[str, Person, tuple[str, int]]]:
    """Each as they signed last, with that byline."""
    theirs = bylines.filter(pl.col("key").is_in(keys)).sort("year", "id")
    latest = theirs.group_by("key").agg(
        pl.col("id", "position", "name", "openalex_id", "address").drop_nulls().last()
    )
    places = parse_addresses(latest["address"].fill_null(""))["organisation"] if keys else None
    rows = {row["key"]: row for row in latest.with_columns(place=places).to_dicts()}
    for key in keys:
        row = rows[key]
        person = Person.named(row["name"], row["name"], None, row["place"])
        person = person._replace(breadth=0, openalex_id=row["openalex_id"])
        yield key, person, (row["id"], row["position"])
