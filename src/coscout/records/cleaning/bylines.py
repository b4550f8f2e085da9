"""From a staging table to a table of authors, with their identifiers, and one of addresses."""

from dataclasses import dataclass

import polars as pl

from coscout.names.parse import is_group, is_others, is_placeholder, split_names
from coscout.records.cleaning import identifiers
from coscout.records.cleaning.emails import out_of_addresses
from coscout.records.cleaning.joint_addresses import separate
from coscout.records.cleaning.linking import link_emails, link_names
from coscout.records.cleaning.name_checks import check_names
from coscout.records.source import ADDRESSES, AUTHOR, AUTHORS
from coscout.records.staging import ITEM, PARALLEL, PART, filled, listed, one_line
from coscout.spelling import replaced

_EMAIL = r"[a-z0-9][a-z0-9._%+'-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
# What journals print in the place of a long list. Those who share it share no organisation.
_NO_ADDRESS = r"(?i)^.{0,40}affiliations (?:\w+ ){0,6}(?:are|can be) (?:listed|provided|found).*"


@dataclass(frozen=True)
class Bylines:
    authors: pl.DataFrame
    addresses: pl.DataFrame
    groups: pl.DataFrame  # (record, group): those that stood among the names
    shortened: pl.Series  # records whose names end in "et al."
    rejected: pl.DataFrame  # (chunk, written): what stood among the names and is none


def read_bylines(staging: pl.DataFrame) -> Bylines:
    """The people, groups and addresses of a staging table whose rows are numbered in `record`."""
    written, unowned = pl.col("written"), pl.col("own_id").is_null()
    named, rejected = check_names(_named(staging))
    named = named.with_columns(
        group=is_group(written) & unowned,
        others=is_others(written) & unowned,
        nobody=is_placeholder(written) & unowned,
    )
    authors = named.filter(~pl.any_horizontal("group", "others", "nobody"))
    if authors["own_id"].is_not_null().any():
        authors = authors.filter(unowned | pl.struct("record", "own_id").is_first_distinct())
    authors = authors.hstack(split_names(authors["written"]))
    mentions = link_names(_mentions(staging), authors)
    addresses = _addresses(authors, mentions)
    authors = _with_identifiers(authors, mentions)
    authors = _with_one(authors, _emails(authors, staging, addresses, mentions), "email")
    authors = _with_corresponding(authors, mentions, addresses)
    return Bylines(
        authors.select(AUTHORS.names()),
        _tidy_addresses(addresses),
        named.filter("group").select("record", group="written"),
        named.filter("others")["record"],
        rejected,
    )


def _named(staging: pl.DataFrame) -> pl.DataFrame:
    """A row for each name, with its item of each parallel list that is of the right length."""
    present = [name for name in PARALLEL if staging[name].is_not_null().any()]
    lists = staging.drop_nulls("names").select(
        "record", "chunk", pl.col("names", *present).str.split(ITEM)
    )
    count = pl.col("names").list.len()
    named = lists.select(
        "record", "chunk", "names", position=pl.int_ranges(1, count + 1, dtype=pl.UInt16)
    )
    named = named.explode("names", "position")
    for name in PARALLEL:
        column = pl.repeat(None, named.height, dtype=pl.String, eager=True)
        if name in present:
            fits = (lists[name].list.len() == lists["names"].list.len()).fill_null(False)
            rows = named["record"].is_in(lists["record"].filter(fits).implode()).arg_true()
            column = column.scatter(rows, lists[name].filter(fits).explode())
        named = named.with_columns(filled(pl.lit(column)).alias(name.removesuffix("s")))
    return named.with_columns(written=one_line(named["names"])).drop("names").drop_nulls("written")


def _mentions(staging: pl.DataFrame) -> pl.DataFrame:
    """(record, kind, value, written): what a record says of someone it names, or of nobody."""
    found = []
    for kind in ("addresses", "contacts"):
        entries = listed(staging, kind).with_columns(pl.col(kind).str.strip_chars_start())
        entries = entries.with_columns(end=pl.col(kind).str.splitn("]", 2)).unnest("end")
        bracketed = pl.col(kind).str.starts_with("[") & pl.col("field_1").is_not_null()
        claims = entries.select(
            "record",
            kind=pl.lit(kind),
            value=filled(pl.when(bracketed).then("field_1").otherwise(kind)),
            written=pl.when(bracketed).then("field_0").str.slice(1).str.split(";"),
        )
        found.append(claims.explode("written"))
    for kind in ("named_orcids", "named_researcher_ids"):
        halves = listed(staging, kind).with_columns(pl.col(kind).str.splitn("/", 2)).unnest(kind)
        value = filled(pl.col("field_1"))
        found.append(halves.select("record", kind=pl.lit(kind), value=value, written="field_0"))
    return pl.concat(found).drop_nulls("value").with_columns(filled(pl.col("written")))


def _addresses(authors: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """(record, position, address), each author's in the export's order."""
    own = authors.select(*AUTHOR, address=pl.col("affiliation").str.split(PART)).drop_nulls()
    claimed, contacts = (
        mentions.filter(kind=kind).select(*AUTHOR, address="value")
        for kind in ("addresses", "contacts")
    )
    sole = authors.select("record", sole="position").unique("record", keep="none")
    claimed = claimed.join(sole, on="record", how="left", maintain_order="left").select(
        "record", pl.coalesce("position", "sole"), "address"
    )
    addresses = pl.concat([separate(own.explode("address"), authors), claimed])
    # A reprint address mostly repeats another with a street added, so it only fills a gap.
    contacts = contacts.drop_nulls().join(addresses, on=AUTHOR, how="anti", maintain_order="left")
    return pl.concat([addresses, contacts])


def _tidy_addresses(addresses: pl.DataFrame) -> pl.DataFrame:
    """Less e-mail addresses and repeats, and in the order of the bylines."""
    written = addresses["address"].unique()
    bare = out_of_addresses(one_line(written))
    bare = replaced(bare, "ffiliations", _NO_ADDRESS, "")
    spellings = pl.DataFrame({"address": written, "tidy": bare.str.strip_chars(" .,;")})
    tidy = addresses.join(
        spellings.filter(pl.col("tidy") != ""), on="address", maintain_order="left"
    )
    tidy = tidy.select(*AUTHOR, address="tidy")
    tidy = tidy.filter(tidy.hash_rows().is_first_distinct())
    if tidy["position"].has_nulls():
        tied, loose = tidy.drop_nulls(), tidy.filter(pl.col("position").is_null())
        loose = loose.join(tied, on=["record", "address"], how="anti", maintain_order="left")
        tidy = pl.concat([tied, loose])
    return tidy.sort(AUTHOR, nulls_last=True, maintain_order=True).cast(ADDRESSES)


def _with_identifiers(authors: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    named_orcids = mentions.filter(kind="named_orcids").select(*AUTHOR, "value")
    orcids = pl.concat([authors.select(*AUTHOR, value="orcid"), named_orcids]).drop_nulls()
    orcids = orcids.with_columns(value=identifiers.orcids(orcids["value"]))
    researcher_ids = mentions.filter(kind="named_researcher_ids").select(
        *AUTHOR, pl.col("value").str.replace_all(" ", "-", literal=True).str.to_uppercase()
    )
    authors = authors.drop("orcid").with_columns(identifiers.orcids(authors["inferred_orcid"]))
    return _with_one(_with_one(authors, orcids, "orcid"), researcher_ids, "researcher_id")


def _emails(
    authors: pl.DataFrame, staging: pl.DataFrame, addresses: pl.DataFrame, mentions: pl.DataFrame
) -> pl.DataFrame:
    """An e-mail address is its namesake's, or else that of the only author to whom it points."""
    contacts = mentions.filter(kind="contacts").select(AUTHOR).unique()
    lone = pl.col("emails").str.count_matches("@", literal=True) == 1
    in_lists = (
        staging.select("record", "emails")
        .join(contacts.unique("record", keep="none"), on="record", how="left")
        .select("record", pl.when(lone).then("position"), address="emails")
    )
    texts = pl.concat([in_lists, addresses]).filter(
        pl.col("address").str.contains("@", literal=True)
    )
    holder = pl.when(pl.col("position").min() == pl.col("position").max())
    emails = (
        texts.select(*AUTHOR, value=pl.col("address").str.to_lowercase().str.extract_all(_EMAIL))
        .explode("value")
        .group_by("record", "value")
        .agg(holder=holder.then(pl.col("position").min()))
    )
    linked = link_emails(emails, authors)
    by_name = linked.drop_nulls("position").select(*AUTHOR, "value")
    by_place = linked.filter(pl.col("position").is_null()).select(
        "record", position="holder", value="value"
    )
    return pl.concat([by_name, by_place.join(by_name, on=AUTHOR, how="anti")])


def _with_corresponding(
    authors: pl.DataFrame, mentions: pl.DataFrame, addresses: pl.DataFrame
) -> pl.DataFrame:
    """Those whom the export marks, or else those whose own address holds an e-mail address.

    Some journals print everybody's, which then singles out nobody.
    """
    key = pl.col("record").cast(pl.Int64) * (1 << 16) + pl.col("position")

    def among(rows: pl.DataFrame) -> pl.Expr:
        return key.is_in(rows.select(key).to_series().drop_nulls().implode())

    emailed = addresses.filter(pl.col("address").str.contains("@", literal=True))
    flags = authors.select(
        "record",
        marked=among(mentions.filter(kind="contacts")) | pl.col("corresponding_mark").is_not_null(),
        emailed=among(emailed) & pl.col("email").is_not_null(),
    )
    marked, few = pl.col("marked"), pl.col("emailed").sum() <= (pl.len() // 2).clip(2)
    if not emailed.is_empty():
        marked |= pl.col("emailed") & (few & ~marked.any()).over("record")
    return authors.hstack(flags.select(corresponding=pl.when(marked).then(True)))


def _with_one(authors: pl.DataFrame, values: pl.DataFrame, column: str) -> pl.DataFrame:
    """Give each author the least of their values. One that two authors claim is nobody's."""
    sure = values.drop_nulls().unique().unique(["record", "value"], keep="none")
    least = sure.group_by(AUTHOR).agg(pl.col("value").min().alias(column))
    return authors.join(least, on=AUTHOR, how="left", maintain_order="left")
