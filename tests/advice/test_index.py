import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small import paper, records_of

from coscout.advice import Expertise
from coscout.corpus import from_own_ids
from coscout.records import Records
from coscout.text import indexing, topics
from coscout.text.index import Index
from coscout.text.indexing import build_index
from coscout.text.phrases import Phrasebook
from coscout.text.tokens import words_of


def labels(papers, folder, mesh=None):
    records = records_of(papers)
    if mesh:
        with_mesh = records.papers.with_columns(mesh=pl.lit(mesh))
        records = Records(with_mesh, records.authorships, records.affiliations)
    build_index(records.papers, folder)
    return set(Index(folder).topics["label"])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_variants_of_a_word_are_one_word():
    one = ["Tumours", "haematopoiesis", "metastases", "Alzheimer’s", "Aβ", "ﬁbres", "therapies"]
    other = ["tumor", "hematopoiesis", "metastasis", "alzheimer", "Abeta", "fiber", "therapy"]
    assert words_of(pl.Series(one)).equals(words_of(pl.Series(other)), check_names=False)
    assert words_of(pl.Series(["proven", "provenance", "organ", "organization"])).n_unique() == 4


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
    book = Phrasebook.of(laid, np.cumsum(lengths) - lengths, lengths)
    expected = [
        (at, topic)
        for at in range(len(text))
        for topic, p in sorted(enumerate(phrases), key=lambda item: -len(item[1]))
        if tuple(text[at : at + len(p)]) == p
    ]
    assert book.find(np.array([*text, 0], np.int32))["at", "topic"].rows() == expected


def test_words_of_a_listed_topic_must_stand_together(tmp_path):
    texts = [
        "The economics of health.",
        "Health was poor in a town which had no use for economics.",
    ]
    build_index(records_of([paper(2020, "a", abstract=text) for text in texts]).papers, tmp_path)
    index = Index(tmp_path)
    stems = index.read("health economics").tokens["stem"].drop_nulls().to_list()
    assert index.together(stems)[0].tolist() == [0]


def test_an_update_equals_a_fresh_index_in_any_blocks(clinic_papers, tmp_path, monkeypatch):
    named = [{**p, "id": f"p{n}"} for n, p in enumerate(clinic_papers)]
    gone = paper(2015, "z", title="Zebrafish")
    build_index(records_of([gone, *named[::2]]).papers, tmp_path / "old")
    build_index(records_of(named).papers, tmp_path / "fresh")
    for module in (indexing, topics):
        monkeypatch.setattr(module, "BLOCK_TEXTS", 6)
    build_index(records_of(named[::-1]).papers, tmp_path / "updated", tmp_path / "old")
    build_index(records_of(named).papers, tmp_path / "again", tmp_path / "updated")
    assert contents(tmp_path / "updated") == contents(tmp_path / "fresh")
    assert contents(tmp_path / "again") == contents(tmp_path / "fresh")


def test_asking_writes_nothing(clinic):
    folder = clinic._snapshot().part("index")
    before = contents(folder)
    clinic.team("atrial fibrillation and cohort outcomes", 3)
    assert contents(folder) == before


@pytest.mark.parametrize("fields", [{}, {"title": "…"}, {"title": "骨质疏松"}, {"title": "The"}])
def test_papers_without_topics_can_be_indexed(fields, tmp_path):
    records = records_of([paper(2020, "a", "b", **fields)])
    build_index(records.papers, tmp_path)
    expertise = Expertise(from_own_ids(records), tmp_path)
    assert expertise.compare([0], [1])["brings"].to_list() == [[]]
    assert expertise.compare([], []).is_empty()
    assert len(expertise.topics(0)) <= 1
