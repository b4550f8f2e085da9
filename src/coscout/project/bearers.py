"""Grouping the bylines under one name by likely person, and guessing which person is meant.

A group is ticked as a whole, so it must not mix people. The model sees too few names here to know
how common this one is, and so each of its persons is divided further: into the papers that a chain
of shared co-authors, organisations or ORCIDs connects.
"""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from coscout import identity
from coscout.download.people import Person
from coscout.names.compare import Fit
from coscout.names.index import NameIndex
from coscout.names.match import NameMatcher
from coscout.places.match import people_at
from coscout.records import Records
from coscout.spelling import fold_all
from coscout.text import make_bags

SHOWN = 3  # organisations and co-authors of a group
BY_ORCID = -1  # as a fit
_IN_PART = 0.2  # what a paper weighs that has only initials, or another form of the name


def has_orcid(orcid: str | None) -> pl.Expr:
    return pl.coalesce("orcid", "inferred_orcid").eq(orcid or "").fill_null(False)


def bearers(read: Records, person: Person) -> pl.DataFrame:
    """Of each paper, the authorship (`row`) that has the best `fit` to the name, if any fits."""
    bylines = read.authorships.with_row_index("row")
    fits = np.full(len(bylines), np.nan)
    if person.family and len(bylines):
        matcher = NameMatcher(NameIndex.of(read.authorships), bylines["row"])
        fitting = matcher.bylines(f"{person.family}, {person.given}".title())
        fits[list(fitting)] = list(fitting.values())
    fit = pl.when(has_orcid(person.orcid)).then(BY_ORCID).otherwise(pl.Series(fits).fill_nan(None))
    bylines = bylines.with_columns(fit=fit).drop_nulls("fit")
    return bylines.sort("fit", "row").unique("paper", keep="first", maintain_order=True)


def group_bearers(
    read: Records, bylines: pl.DataFrame, organisation: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tables of `Namesakes`.

    The likeliest group has the ORCID, or else the organisation, or else the most papers.
    """
    # A record's own id comes last among its paper's.
    id_ = pl.col("source_ids").list.last().str.replace(r"^\w+:", "")
    described = read.papers.select("year", "title", "venue", "doi", "pmid", id=id_)
    modelled = identity.group(read, make_bags(read.papers)).bylines["group"]
    papers = bylines.hstack(described[bylines["paper"]]).sort("year", "id", descending=True)
    papers = papers.with_columns(modelled=modelled.gather(papers["row"])).with_row_index("at")
    traits = _traits(read, papers)
    papers = papers.with_columns(person=_components(papers, traits))
    traits = traits.join(papers.select("at", "person"), on="at")
    places = read.affiliations.join(papers.select("person", authorship="row"), on="authorship")
    there = people_at(organisation, places) if organisation else set()
    groups = papers.group_by("person", maintain_order=True).agg(
        pl.col("name").mode().max(),
        pl.first("modelled"),
        papers=pl.len(),
        first_year=pl.min("year"),
        last_year=pl.max("year"),
        recent_title=pl.first("title"),
        by_orcid=(pl.col("fit") == BY_ORCID).any(),
        orcid=pl.col("orcid").drop_nulls().mode().min(),
        in_full=(pl.col("fit") < int(Fit.FORM)).any(),
        there=pl.first("person").is_in(there),
    )
    weight = pl.col("papers") * pl.when("in_full").then(1).otherwise(_IN_PART)
    groups = groups.sort("by_orcid", "there", weight, descending=True, maintain_order=True)
    groups = groups.with_columns(
        *(_commonest(groups, traits, kind) for kind in ("organisations", "coauthors")),
        likely=_likely(groups.row(0, named=True), traits),
    )
    groups = groups.sort("likely", descending=True, maintain_order=True).with_row_index("group", 1)
    papers = papers.join(groups.select("person", "group"), on="person", maintain_order="left")
    first = places.drop_nulls("organisation").unique("authorship", keep="first")
    first = first.select("organisation", row="authorship")
    papers = papers.join(first, on="row", how="left", maintain_order="left")
    shown = ("group", "name", "papers", "first_year", "last_year", "organisations", "coauthors")
    return groups.select(*shown, "recent_title", "likely"), papers


def _traits(read: Records, papers: pl.DataFrame) -> pl.DataFrame:
    """What connects bylines (`at`): each trait's `kind`, how it is `shown`, and its `key`."""
    own = papers.select("at", "paper", authorship="row")
    others = read.authorships.with_row_index("row").join(own, on="paper")
    kinds = {
        "organisations": read.affiliations.join(own, on="authorship").select("at", "organisation"),
        "coauthors": others.filter(pl.col("row") != pl.col("authorship")).select("at", "name"),
        "orcids": papers.select("at", "orcid"),
    }
    traits = pl.concat(
        table.select("at", kind=pl.lit(kind), shown=pl.nth(1)) for kind, table in kinds.items()
    )
    traits = traits.drop_nulls().unique()
    return traits.with_columns(key=fold_all(traits["shown"]))


def _components(papers: pl.DataFrame, traits: pl.DataFrame) -> pl.Series:
    links = traits.join(papers.select("at", "modelled"), on="at")
    links = links.select("at", first=pl.min("at").over("modelled", "kind", "key"))
    ends = links["at"].to_numpy(), links["first"].to_numpy()
    graph = sparse.coo_array((np.ones(len(links)), ends), shape=(len(papers), len(papers)))
    return pl.Series(connected_components(graph, directed=False)[1])


def _likely(first: dict[str, Any], traits: pl.DataFrame) -> pl.Expr:
    """Two signs must point to the likeliest group, and no ORCID against it."""
    theirs = traits.filter(person=first["person"])
    shared = traits.join(theirs, on=["kind", "key"], how="semi")
    place, coauthor, placed = (
        pl.col("person").is_in(table.filter(kind=kind)["person"].implode())
        for table, kind in (
            (shared, "organisations"),
            (shared, "coauthors"),
            (traits, "organisations"),
        )
    )
    by_model = (pl.col("modelled") == first["modelled"]) & ~placed
    signs = pl.sum_horizontal(place | pl.col("there"), coauthor, by_model, "in_full")
    other_orcid = pl.col("orcid").ne(pl.lit(first["orcid"], pl.String)).fill_null(False)
    return pl.col("person").eq(first["person"]) | pl.col("by_orcid") | (signs >= 2) & ~other_orcid


def _commonest(groups: pl.DataFrame, traits: pl.DataFrame, kind: str) -> pl.Series:
    counts = traits.filter(kind=kind).group_by("person", "shown").len()
    counts = counts.sort("len", "shown", descending=[True, False])
    tops = counts.group_by("person").agg(pl.col("shown").head(SHOWN))
    joined = groups.select("person").join(tops, on="person", how="left", maintain_order="left")
    return joined["shown"].fill_null([]).alias(kind)
