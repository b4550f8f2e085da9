"""From a draft's lists to a table of authors, with their identifiers, and one of addresses."""

from dataclasses import dataclass

import polars as pl

from coscout.records import identifiers
from coscout.records.draft import ITEM, PARALLEL, PART, filled, listed, one_line
from coscout.records.linking import link_emails, link_names, with_keys
from coscout.records.names import is_group, is_others, is_placeholder, split_names
from coscout.records.source import ADDRESSES, AUTHORS

_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._%+'-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_EMAIL_LABEL = r"(?i:electronic address|e-?mail(?: address)?)\s*:?\s*"
_AUTHOR = ["record", "position"]


@dataclass(frozen=True)
class Bylines:
    authors: pl.DataFrame
    addresses: pl.DataFrame
    groups: pl.DataFrame  # (record, group): those that stood among the names
    shortened: pl.Series  # records whose names end in "et al."


def read_bylines(draft: pl.DataFrame) -> Bylines:
    """The people, groups and addresses of a draft whose rows are numbered in `record`."""
    named = _named(draft)
    written, unowned = pl.col("written"), pl.col("own_id").is_null()
    named = named.with_columns(
        group=is_group(written) & unowned, others=is_others(written) & unowned
    ).filter(~(is_placeholder(written) & unowned))
    authors = named.filter(~pl.col("group"), ~pl.col("others"))
    if authors["own_id"].is_not_null().any():
        authors = authors.filter(unowned | pl.struct("record", "own_id").is_first_distinct())
    authors = with_keys(authors.hstack(split_names(authors["written"])))
    mentions = link_names(_mentions(draft), authors)
    addresses = _addresses(authors, mentions)
    authors = _with_identifiers(authors, mentions)
    authors = _with_emails(authors, draft, addresses, mentions)
    return Bylines(
        authors.select(AUTHORS.names()),
        _less_emails(addresses),
        named.filter("group").select("record", group="written"),
        named.filter("others")["record"],
    )


def _named(draft: pl.DataFrame) -> pl.DataFrame:
    """A row for each name with its item of each parallel list; a list of another length is void."""
    count = pl.col("names").str.count_matches(ITEM, literal=True)
    present = [name for name in PARALLEL if draft[name].is_not_null().any()]
    blank = pl.lit("").str.pad_end(count, ITEM)
    lists = draft.drop_nulls("names").select(
        "record",
        *(
            pl.when(pl.col(name).str.count_matches(ITEM, literal=True) == count)
            .then(name)
            .otherwise(blank)
            .str.split(ITEM)
            for name in ("names", *present)
        ),
        position=pl.int_ranges(1, count + 2, dtype=pl.UInt16),
    )
    exploded = lists.explode("names", "position", *present)
    return exploded.select(
        *_AUTHOR,
        one_line(pl.col("names")).alias("written"),
        *(
            (filled(pl.col(name)) if name in present else pl.lit(None, pl.String)).alias(name[:-1])
            for name in PARALLEL
        ),
    ).drop_nulls("written")


def _mentions(draft: pl.DataFrame) -> pl.DataFrame:
    """(record, kind, value, written): what the record says of someone whom it names, or of nobody."""
    found = []
    for kind in ("addresses", "contacts"):
        item = pl.col(kind).str.strip_chars_start()
        halves = item.str.splitn("]", 2).struct
        bracketed = item.str.starts_with("[") & halves[1].is_not_null()
        found.append(
            listed(draft, kind)
            .select(
                "record",
                kind=pl.lit(kind),
                value=filled(pl.when(bracketed).then(halves[1]).otherwise(item)),
                written=pl.when(bracketed).then(halves[0].str.slice(1).str.split(";")),
            )
            .explode("written")
        )
    for kind in ("named_orcids", "named_researcher_ids"):
        halves = pl.col(kind).str.splitn("/", 2).struct
        claims = listed(draft, kind).select(
            "record", kind=pl.lit(kind), value=filled(halves[1]), written=halves[0]
        )
        found.append(claims.drop_nulls("value"))
    return pl.concat(found).with_columns(written=filled(pl.col("written")))


def _addresses(authors: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """Each author's addresses in the export's order, then those that are tied to nobody."""
    own = authors.drop_nulls("affiliation").select(
        *_AUTHOR, address=pl.col("affiliation").str.split(PART)
    )
    claimed, contacts = (
        mentions.filter(kind=kind).select(*_AUTHOR, address="value").drop_nulls("address")
        for kind in ("addresses", "contacts")
    )
    addresses = pl.concat([own.explode("address"), claimed])
    if addresses["position"].has_nulls():
        sole = authors.unique("record", keep="none").select("record", sole="position")
        addresses = addresses.join(sole, on="record", how="left", maintain_order="left").select(
            "record", pl.coalesce("position", "sole"), "address"
        )
    # A reprint address mostly repeats another with a street added, so it only fills a gap.
    contacts = contacts.drop_nulls().join(addresses, on=_AUTHOR, how="anti", maintain_order="left")
    return pl.concat([addresses, contacts])


def _less_emails(addresses: pl.DataFrame) -> pl.DataFrame:
    distinct = addresses.select(pl.col("address").unique())
    bare = pl.col("address").str.replace_all(
        rf"(?:{_EMAIL_LABEL})?[<(]?(?:{_EMAIL}|\S*@\S+\.\w+)[>)]?[.,;]?", ""
    )
    distinct = distinct.with_columns(tidy=filled(one_line(bare).str.strip_chars(" .,;")))
    tidy = addresses.join(distinct, on="address", maintain_order="left").drop_nulls("tidy")
    tidy = tidy.select(*_AUTHOR, address="tidy").unique(maintain_order=True)
    loose = tidy.filter(pl.col("position").is_null())
    tied = tidy.drop_nulls("position")
    loose = loose.join(tied, on=["record", "address"], how="anti", maintain_order="left")
    return (
        pl.concat([tied, loose]).sort(_AUTHOR, nulls_last=True, maintain_order=True).cast(ADDRESSES)
    )


def _with_identifiers(authors: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    orcids = pl.concat(
        [
            authors.select(*_AUTHOR, value="orcid"),
            mentions.filter(kind="named_orcids").select(*_AUTHOR, "value"),
        ]
    ).drop_nulls()
    orcids = orcids.with_columns(value=identifiers.orcids(orcids["value"]))
    researcher_ids = mentions.filter(kind="named_researcher_ids").select(
        *_AUTHOR, pl.col("value").str.replace_all(" ", "-", literal=True).str.to_uppercase()
    )
    authors = authors.drop("orcid").with_columns(identifiers.orcids(authors["inferred_orcid"]))
    return _with_one(_with_one(authors, orcids, "orcid"), researcher_ids, "researcher_id")


def _with_emails(
    authors: pl.DataFrame, draft: pl.DataFrame, addresses: pl.DataFrame, mentions: pl.DataFrame
) -> pl.DataFrame:
    """An e-mail address is its namesake's, or else that of the only author to whom it points."""
    contact = (
        mentions.filter(kind="contacts").select(_AUTHOR).unique().unique("record", keep="none")
    )
    listed_ = draft.select("record", text="emails").drop_nulls()
    lone = pl.col("text").str.count_matches("@", literal=True) == 1
    texts = pl.concat(
        [
            listed_.join(contact, on="record", how="left").select(
                "record", "text", holder=pl.when(lone).then("position")
            ),
            addresses.filter(pl.col("address").str.contains("@", literal=True)).select(
                "record", text="address", holder="position"
            ),
        ]
    )
    found = pl.col("text").str.to_lowercase().str.extract_all(_EMAIL)
    holder = pl.col("holder")
    emails = (
        texts.select("record", "holder", email=found)
        .explode("email")
        .group_by("record", "email")
        .agg(low=holder.min(), high=holder.max())
    )
    linked = link_emails(emails, authors).with_columns(named=pl.col("position").is_not_null())
    linked = linked.with_columns(
        pl.col("position").fill_null(pl.when(pl.col("low") == pl.col("high")).then("low"))
    ).drop_nulls("position")
    linked = linked.filter(pl.col("named") == pl.col("named").any().over(_AUTHOR))
    return _with_one(authors, linked.select(*_AUTHOR, value="email"), "email")


def _with_one(authors: pl.DataFrame, values: pl.DataFrame, column: str) -> pl.DataFrame:
    """Give each author the least of their values; one that two authors of a record claim is void."""
    sure = values.drop_nulls().unique().unique(["record", "value"], keep="none")
    least = sure.group_by(_AUTHOR).agg(pl.col("value").min().alias(column))
    return authors.join(least, on=_AUTHOR, how="left", maintain_order="left")
