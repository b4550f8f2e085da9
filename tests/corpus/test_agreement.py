"""Every part of the product reads a name or a place in the same way."""

import polars as pl
import pytest
from small import corpus_of, paper

from coscout.corpus import Filters, match_roster
from coscout.identity import Anchor, locate
from coscout.names.analysis import analyse_names
from coscout.names.display import display_name, display_names
from coscout.records import read_roster
from coscout.records.cleaning.linking import link_emails, link_names

NAMES = [("Mueller", "Juergen"), ("van Dijk", "Jan"), ("Wang", "Jianqi"), ("Wyrobek", "Andrew")]
AUTHORS = pl.DataFrame(NAMES, ["family", "given"], orient="row").with_columns(
    record=pl.lit(0, pl.UInt32),
    position=pl.int_range(1, pl.len() + 1, dtype=pl.UInt16),
    written=pl.format("{}, {}", "family", "given"),
    short_name=pl.lit(None, pl.String),
    suffix=pl.lit(None, pl.String),
)


def mention(**columns):
    return pl.DataFrame(columns).with_columns(record=pl.lit(0, pl.UInt32))


@pytest.mark.parametrize(
    ("written", "position"),
    [
        ("Müller, Jürgen", 1),
        ("Muller, JW", 1),
        ("Dijk, J", 2),
        ("van Berg, Jan", None),
        ("Wang, Jian-Qi", 3),
        ("Wang, Jiandong", None),
        ("Wyrobek, Andy", 4),
    ],
)
def test_a_mention_is_linked_to_its_author(written, position):
    assert link_names(mention(written=[written]), AUTHORS)["position"].item() == position


@pytest.mark.parametrize("email", ["j.muller@example.org", "j.mueller@example.org"])
def test_an_email_is_linked_in_either_spelling(email):
    assert link_emails(mention(value=[email]), AUTHORS)["position"].to_list() == [1]


def test_an_anchor_finds_its_byline_in_another_spelling():
    papers = pl.DataFrame({"paper_id": ["p"], "source_ids": [["p"]]})
    bylines = AUTHORS.select("position", paper="record", name="written")
    anchor = Anchor(("p",), 3, "Müller, J")
    assert locate(papers, bylines, [anchor]) == {anchor: 0}


def test_the_analysis_of_a_name_depends_on_no_other():
    alone = pl.concat(analyse_names(AUTHORS[row]) for row in range(len(AUTHORS)))
    assert analyse_names(pl.concat([AUTHORS, AUTHORS])).equals(alone)


def test_one_name_and_a_column_are_displayed_alike():
    names = ["Quill, Ada", "Quill, Ada, Jr", "Sukarno"]
    assert display_names(pl.Series(names)).to_list() == list(map(display_name, names))


@pytest.mark.parametrize("place", ["UCL", "University College London", "Coll London"])
def test_a_filter_and_a_list_agree_on_a_place(place, tmp_path):
    addresses = ["Univ Coll London, London, England", "Univ Leeds, Leeds, England"]
    corpus = corpus_of(
        [paper(2020, {"id": at, "name": "Wang, Yan", "affiliations": [at]}) for at in addresses]
    )
    (tmp_path / "list.csv").write_text(f"Name,Organisation\nYan Wang,{place}")
    person = match_roster(corpus, read_roster(tmp_path / "list.csv"))["person"].item()
    assert corpus.ids["author_id"][person] == addresses[0]
    assert Filters(organisations=[place]).allowed(corpus).nonzero()[0].tolist() == [person]
