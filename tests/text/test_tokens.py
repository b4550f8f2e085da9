import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small import paper, write_jsonl

from coscout import Project
from coscout.text import tokens
from coscout.text.tokens import stems_of, tokenise, words_of

TEXTS = st.lists(st.none() | st.sampled_from(["", "Bone loss", "bone", "IL-6, (a)", "β"]))


@pytest.fixture
def tokenised(monkeypatch):
    """Every text that the tokeniser is given."""
    texts, original = [], tokens._tokenise_block

    def recording(shared, block):
        texts.extend(block)
        return original(shared, block)

    monkeypatch.setattr(tokens, "_tokenise_block", recording)
    return texts


def test_variants_of_a_word_are_one_word():
    one = ["Tumours", "haematopoiesis", "metastases", "Alzheimer’s", "Aβ", "ﬁbres", "therapies"]
    other = ["tumor", "hematopoiesis", "metastasis", "alzheimer", "Abeta", "fiber", "therapy"]
    assert words_of(pl.Series(one)).equals(words_of(pl.Series(other)), check_names=False)
    assert words_of(pl.Series(["proven", "provenance", "organ", "organization"])).n_unique() == 4


def test_stop_words_and_punctuation_have_no_stem():
    words = words_of(pl.Series(["The", "healing", ",", "healed"]))
    assert stems_of(words).to_list() == ["", "heal", "", "heal"]


@settings(deadline=None)
@given(TEXTS, TEXTS)
def test_earlier_tokens_never_change_the_result(earlier, texts):
    earlier, texts = pl.Series(earlier, dtype=pl.String), pl.Series(texts, dtype=pl.String)
    fresh, updated = tokenise(texts), tokenise(texts, tokenise(earlier))
    for part in ("spellings", "tokens", "starts", "digests"):
        assert list(getattr(updated, part)) == list(getattr(fresh, part))


def test_tokens_of_another_version_are_not_reused(tokenised, monkeypatch):
    earlier = tokenise(pl.Series(["bone"]))
    monkeypatch.setattr(tokens, "VERSION", tokens.VERSION + 1)
    tokenise(pl.Series(["bone"]), earlier)
    assert tokenised == ["bone", "bone"]


def test_a_project_tokenises_each_abstract_once(tokenised, tmp_path):
    for abstract in ("Bone loss.", "Hip fracture."):
        papers = [paper(2020, "a", "b", title=abstract[:-1], abstract=abstract)]
        source = write_jsonl(tmp_path / f"{abstract[:3]}.jsonl", papers)
        Project(tmp_path / "project").build(source)
    assert [text for text in tokenised if text.endswith(".")] == ["Bone loss.", "Hip fracture."]
