"""The tables that every export becomes. What is unknown is null or an empty list, never ""."""

from dataclasses import dataclass, field

import polars as pl

from coscout.places.registry.table import REGISTERED

TEXTS = pl.List(pl.String)

PAPERS = pl.Schema(
    {
        "paper_id": pl.String(),
        "year": pl.Int16(),
        "title": pl.String(),
        "abstract": pl.String(),
        "venue": pl.String(),
        "doi": pl.String(),
        "pmid": pl.String(),
        "citations": pl.UInt32(),  # as of the export, so from after any cutoff: never a feature
        "types": TEXTS,
        "keywords": TEXTS,
        "mesh": TEXTS,
        "references": TEXTS,
        "groups": TEXTS,
        "source_ids": TEXTS,  # every id that its copies carry, `paper_id` among them
        "background": pl.Boolean(),  # tells about its authors, but is no part of the field
    }
)

AUTHORSHIPS = pl.Schema(
    {
        "paper": pl.UInt32(),  # row in `papers`
        "position": pl.UInt16(),  # place in the byline, from 1
        "name": pl.String(),  # "Family, Given", spelled as in the export
        "family": pl.String(),
        "given": pl.String(),
        "suffix": pl.String(),
        "own_id": pl.String(),  # the user's id for the person, which is final
        "orcid": pl.String(),  # as stated on the paper, with a valid checksum
        "researcher_id": pl.String(),
        "scopus_id": pl.String(),
        "openalex_id": pl.String(),  # this and the next come from OpenAlex's own clustering
        "inferred_orcid": pl.String(),
        "email": pl.String(),  # evidence for identity, never shown or exported
        "corresponding": pl.Boolean(),  # true where an export marks the author so, and else null
    }
)

AFFILIATIONS = pl.Schema(
    {
        "paper": pl.UInt32(),
        "authorship": pl.UInt32(),  # row in `authorships`; null if the export ties it to nobody
        "address": pl.String(),  # as written, less any e-mail address
        "department": pl.String(),
        "spelling": pl.String(),  # the organisation as the address writes it
        "organisation": pl.String(),  # one name for each institution; a school is its university
        "ror": pl.String(),  # that institution's id in the registry, if it has one
        "named": pl.String(),  # the ids of all records that the address names, between spaces
        "city": pl.String(),
        "country": pl.String(),
    }
)

# The bylines of records that are not among the papers, though their authors did write together.
LEFT_OUT = pl.Schema(
    {"record": pl.UInt32(), "position": pl.UInt16(), "reason": pl.String()}
    | {name: PAPERS[name] for name in ("paper_id", "year", "title", "doi", "pmid")}
    | {name: AUTHORSHIPS[name] for name in ("family", "given", "own_id", "orcid")}
)


@dataclass(frozen=True)
class Records:
    """The kept papers, each with a year and at least one author.

    `papers` is sorted by year and `paper_id`, and the other two tables by paper. An authorship's
    affiliations stand in the export's order. So the past is always a prefix of each table.
    """

    papers: pl.DataFrame
    authorships: pl.DataFrame
    affiliations: pl.DataFrame
    left_out: pl.DataFrame = field(default_factory=LEFT_OUT.to_frame)
    registered: pl.DataFrame = field(default_factory=REGISTERED.to_frame)
