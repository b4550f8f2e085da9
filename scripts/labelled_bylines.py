"""Real corpora in which some bylines have a known person, and harder copies of them."""

import json
import lzma
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from coscout.arrays import Int64s
from coscout.identity.grouping import first_rows
from coscout.identity.model.blocking import read_names
from coscout.identity.model.identifiers import trusted
from coscout.records import Records, merge, read
from coscout.text import Bags, make_bags

BENCH = Path(__file__).resolve().parents[2] / "shared" / "bench"
IDENTIFIERS = ("own_id", "orcid", "researcher_id", "scopus_id", "openalex_id", "inferred_orcid")


@dataclass(frozen=True)
class Labelled:
    """Records without identifiers. `person` numbers each byline's true person; -1 is unknown."""

    records: Records
    bags: Bags
    person: Int64s


def load(name: str) -> Labelled:
    """A corpus with `gold` labels, or PubMed records labelled by their own ORCIDs."""
    if name == "alzheimer":
        records = merge(read([BENCH / "raw" / "pubmed-alzheimer.tar.xz"]))[0]
        return _labelled(records, trusted(records.authorships, "orcid"))
    with lzma.open(BENCH / "corpora" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    gold = {(p["id"], n): a.get("gold") for p in papers for n, a in enumerate(p["authors"], 1)}
    for paper in papers:
        paper["authors"] = [{k: a[k] for k in ("name", "affiliations")} for a in paper["authors"]]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "papers.jsonl")
        source.write_text("".join(json.dumps(paper) + "\n" for paper in papers), "utf-8")
        records = merge(read([source]))[0]
    bylines = records.authorships
    keys = zip(
        records.papers["paper_id"].gather(bylines["paper"]), bylines["position"], strict=True
    )
    return _labelled(records, pl.Series([gold[key] for key in keys], dtype=pl.String))


def _labelled(records: Records, labels: pl.Series) -> Labelled:
    person = np.where(labels.is_null().to_numpy(), -1, first_rows(labels.to_frame()))
    return Labelled(without_identifiers(records), make_bags(records.papers), person)


def without_identifiers(records: Records) -> Records:
    blank = records.authorships.with_columns(pl.lit(None, pl.String).alias(c) for c in IDENTIFIERS)
    return replace(records, authorships=blank)


def with_initials(records: Records) -> Records:
    """Given names as old exports have them: "Jean-Marc P." becomes "JMP"."""
    words = pl.col("given").str.extract_all(r"\b\p{Lu}{2,3}\b|\p{L}+")
    initial = pl.when(pl.element().str.contains(r"^\p{Lu}{2,3}$")).then(pl.element())
    given = words.list.eval(initial.otherwise(pl.element().str.head(1).str.to_uppercase()))
    bylines = records.authorships.with_columns(given=given.list.head(3).list.join(""))
    name = pl.concat_str("family", "given", separator=", ", ignore_nulls=True)
    return replace(records, authorships=bylines.with_columns(name=name))


def with_namesakes(corpus: Labelled, seed: int, least_crowd: int) -> Labelled:
    """Give pairs of known people the same name, in blocks with several first names."""
    names, random = read_names(corpus.records.authorships), np.random.default_rng(seed)
    table = pl.DataFrame({c: names.column(c) for c in ("block", "crowd", "person_name")})
    table = table.with_columns(person=pl.Series(corpus.person)).with_row_index("row")
    people = table.filter(pl.col("person") >= 0, pl.col("crowd") >= least_crowd)
    people = people.unique("person", keep="last").sort("row")
    source = np.arange(len(table))
    for _, block in people[random.permutation(len(people))].group_by("block", maintain_order=True):
        for one, other in zip(block[::2].iter_rows(named=True), block[1::2]["row"], strict=False):
            source[corpus.person == one["person"]] = other
    bylines = corpus.records.authorships
    renamed = bylines.with_columns(bylines.select("name", "family", "given")[source])
    return replace(corpus, records=replace(corpus.records, authorships=renamed))


def keeping(corpus: Labelled, papers: Int64s) -> Labelled:
    """The corpus of just these papers, given in order."""
    records = corpus.records
    kept = pl.col("paper").is_in(papers.tolist())
    rows = records.authorships.select(kept).to_series().arg_true().to_numpy()

    def renumbered(column: str, among: Int64s) -> pl.Expr:
        return pl.col(column).replace_strict(among, np.arange(len(among)), return_dtype=pl.UInt32)

    smaller = Records(
        records.papers[papers],
        records.authorships.filter(kept).with_columns(renumbered("paper", papers)),
        records.affiliations.filter(kept).with_columns(
            renumbered("paper", papers), renumbered("authorship", rows)
        ),
    )
    return Labelled(smaller, make_bags(smaller.papers), corpus.person[rows])


def titles_only(corpus: Labelled, *, addresses: bool) -> Labelled:
    """As a reduced export has it: no abstracts or references, and perhaps no addresses."""
    records = corpus.records
    papers = records.papers.with_columns(
        abstract=pl.lit(None, pl.String), references=pl.col("references").list.head(0)
    )
    places = records.affiliations if addresses else records.affiliations.clear()
    return Labelled(Records(papers, records.authorships, places), make_bags(papers), corpus.person)


def b_cubed(person: Int64s, group: Int64s) -> tuple[float, float, float]:
    """F1, precision and recall over the bylines whose person is known."""
    known = pl.DataFrame({"person": person, "group": group}).filter(pl.col("person") >= 0)
    both = pl.len().over("person", "group")
    precision, recall = known.select(
        (both / pl.len().over(side)).mean().alias(side) for side in ("group", "person")
    ).row(0)
    return 2 * precision * recall / (precision + recall), precision, recall


def unfragmented(person: Int64s, group: Int64s, least: int = 20) -> tuple[float, int]:
    """The share of the known people with `least` papers who are in one piece, and their number."""
    known = pl.DataFrame({"person": person, "group": group}).filter(pl.col("person") >= 0)
    people = known.group_by("person").agg(pl.len(), pieces=pl.col("group").n_unique())
    whole = people.filter(pl.col("len") >= least)["pieces"] == 1
    return whole.sum() / max(len(whole), 1), len(whole)
