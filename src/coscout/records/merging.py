"""From sources to one set of papers, and the account of how it came about."""

import hashlib
from collections.abc import Iterable

import polars as pl

from coscout import progress
from coscout.files.memo import Memo
from coscout.places.affiliations import place_addresses
from coscout.places.registry.table import REGISTERED, load_registry
from coscout.records.account import Account, draw_up
from coscout.records.cleaning.stated_organisations import stated_rows
from coscout.records.deduplication.fusion import combined_records, enriched
from coscout.records.reading import Paths, read_with_skipped
from coscout.records.selection import KEPT, Selection, decide, fingerprints
from coscout.records.source import Source, Tables, gathered, stack
from coscout.records.tables import AFFILIATIONS, AUTHORSHIPS, LEFT_OUT, PAPERS, Records

_EVERYTHING = Selection()
_LABELLED_IDS = (
    pl.col("own_id"),
    "doi:" + pl.col("doi"),
    "pmid:" + pl.col("pmid"),
    pl.col("source_id"),
)
_STILL_JOINT = {
    "undated": "undated",
    "retracted": "retracted",
    "errata": "an erratum or notice",
    "other_types": "of a type that is left out",
}


def merge(
    sources: Iterable[Source], selection: Selection = _EVERYTHING, memo: Memo | None = None
) -> tuple[Records, Account]:
    """The papers of the sources, each once, and what became of every record.

    The result does not depend on the order of the sources or of their records.
    """
    sources = list(sources)
    with progress.task("Merging records"):
        tables, decided = _decided(sources, selection)
        records = _assembled(tables, decided, selection, memo or Memo())
        return records, draw_up(sources, decided)


def inspect(paths: Paths, selection: Selection = _EVERYTHING) -> Account:
    """What files, folders and archives hold and lack, without building anything from them."""
    sources, skipped = read_with_skipped(paths, brief=True)
    return draw_up(sources, _decided(sources, selection)[1], skipped)


def _decided(sources: list[Source], selection: Selection) -> tuple[Tables, pl.DataFrame]:
    field_last = sorted(sources, key=lambda source: not source.background)
    distinct = list({source.digest: source for source in field_last}.values())
    tables = stack((source.records, source.authors, source.addresses) for source in distinct)
    return tables, decide(distinct, tables, selection)


def _assembled(tables: Tables, decided: pl.DataFrame, selection: Selection, memo: Memo) -> Records:
    records, authors, addresses = tables
    kept = decided.filter(fate=KEPT)
    members = decided.filter(pl.col("best").is_in(kept["record"].implode()))
    copies = members.filter(pl.len().over("best") > 1).select("record", "best", "rank")
    authors, addresses = enriched(authors, addresses, copies)
    order = _identified(kept, members, tables).sort("year", "paper_id").with_row_index("paper")
    papers = _fields(records, copies, order).with_columns(
        order.select("paper_id", "year", "types", "source_ids", "background")
    )
    numbers = order.select("record", "paper")
    rows = authors.select("record").with_row_index().join(numbers, on="record")
    rows = rows.sort("paper", "index")
    authorships = gathered(authors.drop("record"), rows["index"]).with_columns(
        paper=rows["paper"],
        name=pl.concat_str("family", "given", separator=", ", ignore_nulls=True),
    )
    stated = members.select("record", "best").join(numbers, left_on="best", right_on="record")
    stated = stated.select("paper", records["organisations"].gather(stated["record"]))
    affiliations, registered = _affiliations(
        addresses.join(numbers, on="record", maintain_order="left"),
        authorships,
        stated,
        selection,
        memo,
    )
    return Records(
        papers.select(PAPERS.names()),
        authorships.select(AUTHORSHIPS.names()),
        affiliations,
        _left_out(decided, tables[1]),
        registered,
    )


def _left_out(decided: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    records = decided.filter(pl.col("fate").is_in(_STILL_JOINT)).select(
        *("record", "year", "title", "doi", "pmid"),
        paper_id=pl.coalesce(_LABELLED_IDS),
        reason=pl.col("fate").replace(_STILL_JOINT),
    )
    records = records.sort("year", "paper_id", "title").with_row_index("number")
    bylines = authors.join(records, on="record").with_columns(record="number")
    return bylines.sort("record", "position").select(LEFT_OUT.names())


def _fields(records: pl.DataFrame, copies: pl.DataFrame, order: pl.DataFrame) -> pl.DataFrame:
    """The papers' own fields in the given order, the large columns being copied only once."""
    combined = combined_records(records, copies)
    rows = pl.int_range(
        records.height, records.height + combined.height, dtype=pl.UInt32, eager=True
    )
    combined, best = combined.drop("best"), combined["best"]
    stacked = pl.concat([records.select(combined.columns), combined])
    return gathered(stacked, order["record"].replace(best, rows))


def _identified(kept: pl.DataFrame, members: pl.DataFrame, tables: Tables) -> pl.DataFrame:
    """Add `paper_id` and `source_ids`.

    The id is the user's own, or else the first of DOI, PMID and database id that no other paper
    has. The first two are the same in every database, so a second source seldom changes it.
    """
    ids = (
        pl.concat(
            members.select(record="best", kind=pl.lit(kind), id=text).drop_nulls()
            for kind, text in enumerate(_LABELLED_IDS)
        )
        .unique(["record", "id"], keep="first", maintain_order=True)
        .sort("kind", "id")
    )
    usable = ids.filter((pl.col("kind") == 0) | pl.col("id").is_unique()).unique(
        "record", keep="first"
    )
    lacking = kept.join(usable, on="record", how="anti")
    made = _made_ids(lacking, tables)
    chosen = pl.concat([usable.select("record", "id"), made]).rename({"id": "paper_id"})
    listed = pl.concat([ids.select("record", "id"), made]).group_by("record").agg(source_ids="id")
    return (
        kept.select("record", "year", "types", "background")
        .join(chosen, on="record")
        .join(listed, on="record")
    )


def _made_ids(papers: pl.DataFrame, tables: Tables) -> pl.DataFrame:
    """Ids from year, title and byline. Papers that agree in all three are numbered."""
    if papers.is_empty():
        return papers.select("record", id="own_id")
    names = tables[1].join(papers, on="record", how="semi", maintain_order="left")
    bylines = names.group_by("record").agg(byline=pl.col("family").str.join(";"))
    papers = papers.join(bylines, on="record")
    texts = papers.select(
        pl.concat_str("year", pl.col("title").fill_null(""), "byline", separator="|")
    )
    digests = [
        "paper:" + hashlib.sha256(text.encode()).hexdigest()[:12]
        for text in texts.to_series().to_list()
    ]
    made = papers.select("record", id=pl.Series(digests, dtype=pl.String))
    twins = made.filter(pl.col("id").is_duplicated())
    twins = twins.with_columns(content=fingerprints(twins["record"], tables)).sort("content")
    number = pl.int_range(pl.len()).over("id")
    numbered = twins.select(
        "record", id=pl.when(number > 0).then(pl.format("{}-{}", "id", number + 1)).otherwise("id")
    )
    return pl.concat([made.filter(pl.col("id").is_unique()), numbered])


def _affiliations(
    addresses: pl.DataFrame,
    authorships: pl.DataFrame,
    stated: pl.DataFrame,
    selection: Selection,
    memo: Memo,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The affiliations, and the registry's records about them."""
    if addresses.is_empty():
        return AFFILIATIONS.to_frame(), REGISTERED.to_frame()
    rows = authorships.select("paper", "position").with_row_index("authorship")
    addresses = addresses.join(rows, on=["paper", "position"], how="left", maintain_order="left")
    addresses = addresses.sort("paper", "authorship", nulls_last=True, maintain_order=True)
    registry = load_registry(selection.registry)
    placed = place_addresses(addresses, stated_rows(stated), selection.aliases, memo, registry)
    named = placed["named"].unique().str.split(" ").explode()
    return placed.select(AFFILIATIONS.names()), registry.about(pl.concat([placed["ror"], named]))
