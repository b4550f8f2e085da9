"""Make the tables in src/coscout/text/mesh from the descriptors of MeSH.

    python scripts/build_mesh.py desc2026.xml

It reads NLM's descriptor file, gzipped or not, or .jsonl.xz with `id`, `name`, `terms` and `tree`.
Terms are stored as words, so run it again after a change to `text.tokens.words_of`.
"""

import gzip
import json
import lzma
import sys
import tomllib
from pathlib import Path

import numpy as np
import polars as pl
from lxml import etree

from coscout.text.concepts import FOLDER, MOST_WORDS, SKIPPED
from coscout.text.tokens import tokenise, word_kinds, words_of

EVERYDAY = Path(__file__).with_name("everyday_terms.toml")
ADDED, NAME, ENTRY = range(3)  # of two descriptors with one term, the earlier kind keeps it
ACRONYM_LETTERS = 4


def read_descriptors(path):
    if path.name.endswith(".jsonl.xz"):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)
        return
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        for _, record in etree.iterparse(file, tag="DescriptorRecord", resolve_entities=False):
            yield {
                "id": record.findtext("DescriptorUI"),
                "name": record.findtext("DescriptorName/String"),
                "terms": [t.text for t in record.iterfind("ConceptList/*/TermList/Term/String")],
                "tree": [number.text for number in record.iterfind("TreeNumberList/TreeNumber")],
            }
            record.clear()


def words_by_text(texts):
    stream = tokenise(texts)
    words = words_of(stream.spellings)[stream.tokens]
    text = np.repeat(np.arange(len(texts)), np.diff(stream.starts))
    word = pl.col("word")
    table = pl.DataFrame({"text": text, "word": words}).group_by("text", maintain_order=True)
    return table.agg(word.filter(~word.is_in(["", *SKIPPED])))["word"]


def terms_of(descriptors, everyday):
    """concept, kind, words. "Plaque, Amyloid" is taken in both orders."""
    rows = [
        (concept, kind, form)
        for concept, each in enumerate(descriptors)
        for kind, terms in enumerate(
            (everyday.get(each["name"], []), [each["name"]], each.get("terms", []))
        )
        for term in terms
        for form in (term, " ".join(term.split(", ")[::-1]))
    ]
    terms = pl.DataFrame(rows, ["concept", "kind", "text"], orient="row")
    terms = terms.with_columns(words=words_by_text(terms["text"]))
    length = pl.col("words").list.len()
    terms = terms.filter(length.is_between(1, MOST_WORDS))
    # One common word is no concept ("Humans"), and a vague one is no synonym ("therapy").
    telling = pl.col("content") & ~(pl.col("broad") & (pl.col("kind") == ENTRY))
    return (
        terms.hstack(word_kinds(terms["words"].list.first()))
        .filter((length > 1) | telling)
        .sort("kind", "concept")
        .unique("words", keep="first")
    )


def tables(descriptors, everyday):
    descriptors = sorted(descriptors, key=lambda each: (len(each["id"]), each["id"]))
    terms = terms_of(descriptors, everyday)
    words = pl.concat([pl.Series([""]), terms["words"].explode()]).unique().sort()
    names = pl.Series([each["name"] for each in descriptors])
    name_words = words_by_text(names)
    places = [f"word_{place}" for place in range(MOST_WORDS)]
    numbered = terms.select(
        *(
            words.search_sorted(terms["words"].list.get(place, null_on_oob=True).fill_null(""))
            .cast(pl.Int32)
            .alias(name)
            for place, name in enumerate(places)
        ),
        pl.col("concept").cast(pl.Int32),
        acronym=(pl.col("kind") == ENTRY)
        & ~pl.lit(name_words[terms["concept"]]).list.contains(pl.col("words").list.first())
        & (pl.col("words").list.join(" ").str.len_chars() <= ACRONYM_LETTERS),
    )
    tree = [(n, at) for at, each in enumerate(descriptors) for n in each.get("tree", [])]
    return {
        "words": words.to_frame("word"),
        "terms": numbered.sort(places),
        "concepts": pl.DataFrame(
            {
                "id": [each["id"] for each in descriptors],
                "name": names,
                "words": name_words.list.join(" "),
            }
        ),
        "tree": pl.DataFrame(
            sorted(tree), {"number": pl.String, "concept": pl.Int32}, orient="row"
        ),
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    found = list(read_descriptors(Path(sys.argv[1])))
    added = tomllib.loads(EVERYDAY.read_text("utf-8"))
    if unknown := added.keys() - {each["name"] for each in found}:
        sys.exit(f"{EVERYDAY.name} names descriptors that this MeSH lacks: {sorted(unknown)}")
    for name, table in tables(found, added).items():
        table.write_parquet(FOLDER / f"{name}.parquet", compression_level=19, statistics=False)
