"""The field apart from its background papers, for the study, the network and the field's growth."""

from dataclasses import replace

import polars as pl

from coscout.corpus.assembly import assemble
from coscout.corpus.corpus import Corpus
from coscout.records import Records
from coscout.text import Bags


def field_records(records: Records) -> Records:
    """The records without the background papers, numbered anew."""
    kept = ~records.papers["background"]
    if kept.all():
        return records
    signed = kept.gather(records.authorships["paper"])
    paper, authorship = ((mask.cum_sum() - 1).cast(pl.UInt32) for mask in (kept, signed))
    bylines = records.authorships.filter(signed)
    places = records.affiliations.filter(kept.gather(records.affiliations["paper"]))
    return replace(
        records,
        papers=records.papers.filter(kept),
        authorships=bylines.with_columns(paper=paper.gather(bylines["paper"])),
        affiliations=places.with_columns(
            paper=paper.gather(places["paper"]), authorship=authorship.gather(places["authorship"])
        ),
    )


def field_corpus(corpus: Corpus, records: Records) -> Corpus:
    """The corpus of `field_records`. People keep their ids, but not their numbers."""
    ids = corpus.ids["author_id"]
    signed = corpus.authorships.filter(corpus.in_field[corpus.authorships["paper"].to_numpy()])
    return assemble(
        field_records(
            replace(
                records,
                affiliations=corpus.affiliations.select(records.affiliations.columns),
                registered=corpus.registered,
            )
        ),
        Bags(*(counts[corpus.in_field] for counts in corpus.bags)),
        ids.gather(signed["person"]),
        doubts=corpus.doubts.with_columns(
            author_id=ids.gather(corpus.doubts["a"]), other_id=ids.gather(corpus.doubts["b"])
        ).drop("a", "b"),
        hidden=ids.filter(corpus.ids["hidden"]),
    )
