import runpy
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coscout.text.abbreviations import find_definitions
from coscout.text.concepts import MESH, MOST_WORDS, Mesh, tag_papers
from coscout.text.tokens import spelled, tokenise

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_mesh.py"))
RECORD = """<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI>
<DescriptorName><String>Plaque, Amyloid</String></DescriptorName>
<TreeNumberList><TreeNumber>C23.300</TreeNumber></TreeNumberList><ConceptList><Concept><TermList>
<Term><String>Senile Plaques</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord></DescriptorRecordSet>"""


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Prolia after a heart attack", ["Denosumab", "Myocardial Infarction"]),
        ("Tumours of the breast in humans", ["Breast Neoplasms"]),
        ("AIDS", ["Acquired Immunodeficiency Syndrome"]),
        ("It aids a heart. Attack!", ["Heart"]),
    ],
)
def test_papers_are_tagged_by_any_term(text, names):
    found = tag_papers(tokenise(pl.Series([text, "", ""])))
    assert MESH.concepts["name"].gather(found["concept"]).to_list() == names


def test_narrower_concepts_come_from_the_tree():
    names = MESH.concepts["name"]
    below = set(names.gather(MESH.narrower(names.index_of("Diphosphonates"))))
    assert "Alendronate" in below
    assert not below & {"Diphosphonates", "Denosumab"}


def test_the_shipped_words_are_those_of_the_tokeniser():
    some = MESH.concepts.gather_every(10)
    assert SCRIPT["words_by_text"](some["name"]).list.join(" ").equals(some["words"])


def test_the_tables_are_made_from_nlms_file(tmp_path):
    (tmp_path / "desc.xml").write_text(RECORD, "utf-8")
    made = SCRIPT["tables"](SCRIPT["read_descriptors"](tmp_path / "desc.xml"), {})
    words = made["words"]["word"]
    terms = {f"{words[row[0]]} {words[row[1]]}" for row in made["terms"].rows()}
    assert terms == {"amyloid plaque", "plaque amyloid", "senile plaque"}
    assert made["tree"].rows() == [("C23.300", 0)]


@given(
    st.lists(st.integers(-1, 3), max_size=30),
    st.sets(st.lists(st.integers(1, 3), min_size=1, max_size=MOST_WORDS).map(tuple), min_size=1),
)
def test_terms_are_found_as_by_looking_everywhere(text, terms):
    terms, mesh = sorted(terms), Mesh()
    padded = np.array([term + (0,) * (MOST_WORDS - len(term)) for term in terms], np.int32).T
    numbers, plain = np.arange(len(terms), dtype=np.int32), np.zeros(len(terms), bool)
    mesh._terms = padded, np.searchsorted(padded[0], np.arange(5)), numbers, plain
    everywhere = [
        (at, stop - at, terms.index(words))
        for at in range(len(text))
        for stop in range(at + 1, len(text) + 1)
        if -1 not in (text[at], text[stop - 1])
        and (words := tuple(word for word in text[at:stop] if word != -1)) in terms
    ]
    outermost = [
        (at, length, term)
        for at, length, term in everywhere
        if not any(a <= at and at + length <= a + n and n > length for a, n, _ in everywhere)
    ]
    assert mesh.find(np.array(text, np.int32), np.zeros(len(text), bool)).rows() == outermost


@pytest.mark.parametrize(
    ("text", "long"),
    [
        ("Rare osteonecrosis of the jaw (ONJ) arose", ["osteonecrosis of the jaw"]),
        ("We used cryo-electron microscopy (cryo-EM).", ["cryo-electron microscopy"]),
        ("Levels of prostaglandins (PGs; n = 3)", ["prostaglandins"]),
        ("It was made in Boston (USA), or, rarely (OR)", []),
        ("(AB)", []),
    ],
)
def test_a_long_form_holds_the_letters_of_its_abbreviation(text, long):
    stream = tokenise(pl.Series([text]))
    found = find_definitions(stream)
    assert spelled(stream, found["at"], found["length"]).to_list() == long
