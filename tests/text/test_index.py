import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small import paper, records_of

from coscout.advice import Expertise
from coscout.corpus import from_own_ids
from coscout.records import Records
from coscout.text import counts, tokens, topics
from coscout.text.index import Index
from coscout.text.indexing import build_index
from coscout.text.phrases import PhraseTrie
from coscout.text.tokens import Stream, tokenise_papers


def labels(papers, folder, mesh=None):
    records = records_of(papers)
    if mesh:
        with_mesh = records.papers.with_columns(mesh=pl.lit(mesh))
        records = Records(with_mesh, records.authorships, records.affiliations)
    build_index(tokenise_papers(records.papers), folder)
    return set(Index(folder).topics["label"])


def index(papers, folder, previous=None):
    build_index(tokenise_papers(records_of(papers).papers, previous), folder)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_topics_are_spelled_as_authors_write_them(tmp_path):
    fields = {
        "title": "Effects Of BMP-2 On Amyloid Plaques",
        "abstract": "In humans, expression of BMP-2 cleared amyloid plaques in Down syndrome.",
        "keywords": ["EXPRESSION", "DOWN SYNDROME", "signaling pathway"],
    }
    mesh = ["Humans", "Aged, 80 and over", "Plaque, Amyloid", "Nerve Tissue Proteins"]
    found = labels([paper(2020, f"a{n}", **fields) for n in range(30)], tmp_path, mesh)
    assert found == {"BMP-2", "amyloid plaques", "Down syndrome"}


def test_titles_give_topics_where_there_are_no_keywords(tmp_path):
    titles = ["Improving Machine Translation with Parsing", "A Novel Study of Machine Translation"]
    papers = [paper(2020, f"a{n}", title=titles[n % 2]) for n in range(30)]
    assert labels(papers, tmp_path) == {"machine translation", "parsing"}


def test_an_abbreviation_means_its_phrase(tmp_path):
    fields = {"abstract": "We gave parathyroid hormone (PTH).", "keywords": ["parathyroid hormone"]}
    papers = [paper(2020, f"a{n}", **fields) for n in range(3)]
    papers.append(paper(2021, "b", title="PTH", keywords=["PTH"]))
    assert labels(papers, tmp_path) == {"parathyroid hormone"}
    assert Index(tmp_path).mentions[3, 0] > 0


@given(st.lists(st.integers(0, 3), max_size=40), st.data())
def test_phrases_are_found_as_by_looking_everywhere(text, data):
    phrase = st.lists(st.integers(1, 3), min_size=1, max_size=8).map(tuple)
    phrases = data.draw(st.lists(phrase, unique=True, max_size=8))
    lengths = np.array([len(p) for p in phrases], np.int32)
    laid = np.array([word for p in phrases for word in p], np.int32)
    trie = PhraseTrie.of(laid, np.cumsum(lengths) - lengths, lengths)
    expected = [
        (at, topic)
        for at in range(len(text))
        for topic, p in sorted(enumerate(phrases), key=lambda item: -len(item[1]))
        if tuple(text[at : at + len(p)]) == p
    ]
    assert trie.find(np.array([*text, 0], np.int32))["at", "topic"].rows() == expected


def test_words_of_a_listed_topic_must_stand_together(tmp_path):
    texts = [
        "The economics of health.",
        "Health was poor in a town which had no use for economics.",
    ]
    index([paper(2020, "a", abstract=text) for text in texts], tmp_path)
    stored = Index(tmp_path)
    stems = stored.analyse("health economics").tokens["stem"].drop_nulls().to_list()
    assert stored.papers_with_phrase(stems)[0].tolist() == [0]


def test_an_update_equals_a_fresh_index_in_any_blocks(tmp_path, monkeypatch):
    subjects = ["bone loss", "Tumours", "parathyroid hormone (PTH)", "hip fracture", "PTH"]
    papers = [
        paper(2020, "a", id=f"p{n}", title=subjects[n % 5], abstract=f"{n} on {subjects[n % 3]}.")
        for n in range(40)
    ]
    gone = paper(2015, "z", title="Zebrafish")
    index([gone, *papers[::2]], tmp_path / "old")
    index(papers, tmp_path / "fresh")
    for module in (tokens, counts, topics):
        monkeypatch.setattr(module, "BLOCK_TEXTS", 6)
    index(papers[::-1], tmp_path / "updated", Stream.load(tmp_path / "old"))
    index(papers, tmp_path / "again", Stream.load(tmp_path / "updated"))
    assert contents(tmp_path / "updated") == contents(tmp_path / "fresh")
    assert contents(tmp_path / "again") == contents(tmp_path / "fresh")


@pytest.mark.parametrize("fields", [{}, {"title": "…"}, {"title": "骨质疏松"}, {"title": "The"}])
def test_papers_without_topics_can_be_indexed(fields, tmp_path):
    records = records_of([paper(2020, "a", "b", **fields)])
    build_index(tokenise_papers(records.papers), tmp_path)
    expertise = Expertise(from_own_ids(records), tmp_path)
    assert expertise.compare([0], [1])["brings"].to_list() == [[]]
    assert expertise.compare([], []).is_empty()
    assert len(expertise.topics(0)) <= 1
