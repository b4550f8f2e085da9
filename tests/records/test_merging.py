import random

import pytest
from records.samples import LYON, ORCID, OSLO, PAPERS, json_lines, pubmed_csv, wos_text

from coscout.errors import CoscoutError
from coscout.records import Account, Selection, merge

TITLE = "Late thrombosis after early discharge"


def paper(first="Li, Xin", **fields):
    return {"year": 2020, "title": TITLE, "authors": [{"name": first}]} | fields


@pytest.mark.parametrize(
    ("one", "other", "papers"),
    [
        (paper(), paper(title=f"{TITLE.upper()}."), 1),
        (paper(), paper(year=2021), 2),
        (paper(pmid=30000001), paper(pmid="30,000,001", year="2 020", title=""), 1),
        (paper(), paper("Wu, Yan"), 2),
        (paper(doi="10.5555/a"), paper(doi="10.5555/b"), 2),
        (paper(pmid=1), paper(pmid=2), 2),
        (paper(), paper(type="Meeting Abstract"), 2),
        (paper(pmid=1), paper(pmid=1, title="[Translated]", year=2019), 1),
        (paper(doi="10.5555/A-1"), paper("Wu, Yan", doi="https://doi.org/10.5555/a 1"), 1),
        (paper(doi="10.5555/a"), paper(doi="10.5555/a", title="Späte Thrombose"), 1),
        (paper(doi="10.5555/a"), paper("Wu, Yan", doi="10.5555/a", title="Plaque in the young"), 2),
        (paper(doi="10.5555/a", pmid=1), paper("Wu, Y", doi="10.5555/a", pmid=2), 2),
        (paper(doi="10.5555/a", title="Reply"), paper("Wu, Y", doi="10.5555/a", title="Reply"), 2),
        (paper(title="Reply", venue="Heart"), paper(title="Reply", venue="Heart"), 2),
        (paper(title="Letter to the Editor"), paper(title="Letter to the Editor"), 2),
        (paper(title="Open stents", venue="Heart"), paper(title="Open stents", venue="HEART"), 1),
        (paper(title="Open stents", venue="Heart"), paper(title="Open stents", venue="Lung"), 2),
        (paper(title="", doi="", pmid=""), paper(title="", doi="", pmid=""), 2),
        (paper(id="a", doi="10.5555/a"), paper(id="b", doi="10.5555/a"), 2),
        (paper(id="a"), paper("Wu, Yan", id="a", title="Other"), 1),
    ],
)
def test_what_is_one_paper(load, one, other, papers):
    records, account = load(json_lines([one, other]))
    assert (account.papers, account.merged) == (papers, 2 - papers)
    assert records.papers["paper_id"].n_unique() == papers


def test_a_third_copy_does_not_join_two_papers_with_their_own_ids(load):
    records, _ = load(
        json_lines(
            [paper(id="a", doi="10.5555/a"), paper(doi="10.5555/a", pmid=1), paper(id="b", pmid=1)]
        )
    )
    assert records.papers["paper_id"].to_list() == ["a", "b"]


def test_copies_pool_their_fields(load):
    short = [{"name": "Li, X", "orcid": ORCID}, {"name": "Wu, Y", "affiliations": [LYON]}, "Doe, J"]
    full = [{"name": "Yan Wu", "affiliations": [OSLO]}, {"name": "Xin Li", "affiliations": [OSLO]}]
    records, _ = load(
        json_lines([paper(doi="10.5555/a", authors=short, keywords=["stent"], abstract="Short.")]),
        json_lines(
            [paper(doi="10.5555/a", year=2019, authors=full, pmid=7, abstract="Much longer.")]
        ),
    )
    assert records.papers.select("year", "pmid", "abstract", "keywords").rows() == [
        (2020, "7", "Much longer.", ["stent"])
    ]
    assert records.authorships.select("name", "orcid").rows() == [
        ("Li, Xin", ORCID),
        ("Wu, Yan", None),
        ("Doe, J", None),
    ]
    assert records.affiliations.select("authorship", "city").rows() == [(0, "Oslo"), (1, "Lyon")]


def test_a_second_source_leaves_ids_as_they_were(load):
    alone, _ = load(pubmed_csv(PAPERS))
    both, _ = load(wos_text(PAPERS), pubmed_csv(PAPERS))
    assert alone.papers["paper_id"].equals(both.papers["paper_id"])


def test_own_ids_and_positions_are_final(load):
    authors = [
        {"name": "Stent Study Group", "id": 17},
        {"name": "Li, X", "id": "17"},
        {"name": "Anonymous"},
        {"name": "Wu, Y", "id": "b"},
    ]
    records, _ = load(json_lines([paper(id=5, title="Erratum: stents", authors=authors)]))
    assert records.papers["paper_id"].to_list() == ["5"]
    assert records.authorships.select("position", "own_id").rows() == [(1, "17"), (4, "b")]


def test_the_same_file_twice_adds_nothing(load):
    text = json_lines([paper(title="")])
    _, account = load(text, text)
    assert (account.records, account.papers, account.merged) == (2, 1, 1)


KINDS = json_lines(
    [
        paper(title="Correction of scoliosis", type="Journal Article"),
        paper(title="Correction to: Stents"),
        paper(title="One", type="Published Erratum"),
        paper(title="Two", type=["Article", "Retracted Publication"]),
        paper(title="RETRACTED: Three"),
        paper(title="Four", type="Review"),
        paper(title="Five", year=None),
        paper(title="Six", authors=[]),
    ]
)


@pytest.mark.parametrize(
    ("selection", "counts"),
    [
        ({}, (2, 2, 2, 0)),
        ({"keep_errata": True}, (4, 0, 2, 0)),
        ({"keep_retracted": True}, (4, 2, 0, 0)),
        ({"types": ["ARTICLE"]}, (1, 2, 2, 1)),
    ],
)
def test_every_record_is_counted_once(load, selection, counts):
    _, account = load(KINDS + "not JSON\n", **selection)
    assert (account.papers, account.errata, account.retracted, account.other_types) == counts
    assert (account.undated, account.without_authors, account.unreadable) == (1, 1, 1)
    assert account.papers + sum(account.left_out().values()) == account.records == 9
    assert Account.from_json(account.to_json()) == account


def test_one_copy_knowing_of_a_retraction_is_enough(load):
    _, account = load(
        json_lines([paper(pmid=1, abstract="Rich."), paper(pmid=1, type="Retracted")])
    )
    assert (account.papers, account.retracted, account.merged) == (0, 1, 1)


def test_a_nonsense_selection_is_refused(load):
    with pytest.raises(CoscoutError, match=r"No record has the type artcle.*article, erratum"):
        load(KINDS, types=["artcle"])
    with pytest.raises(CoscoutError, match="No record has the type reveiw"):
        load(KINDS, types=["article", "reveiw"])
    for nonsense in (
        {"types": "article"},
        {"types": 3},
        {"aliases": ["a"]},
        {"aliases": {"a": ""}},
    ):
        with pytest.raises(CoscoutError):
            Selection(**nonsense)


def test_no_sources_give_no_papers():
    records, account = merge([])
    assert (records.papers.height, account.records, account.first_year) == (0, 0, None)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_files_and_records_changes_nothing(load, seed):
    chance = random.Random(seed)
    pick = chance.choice
    papers = [
        paper(
            title=pick(["", "Reply", TITLE, f"{TITLE} again", "Plaque in the young and old"]),
            year=pick([2019, 2020]),
            doi=pick(["", *(f"10.5555/{n}" for n in range(12))]),
            pmid=pick(["", "", *range(1, 12)]),
            abstract=pick(["", "One.", "Two."]),
            authors=[
                {
                    "name": pick(["Li, X", "Li, Xin", "Li, Xia", "Wu, Y"]),
                    "affiliations": chance.sample([OSLO, LYON, "Oslo Univ"], pick([0, 1, 2])),
                }
                for _ in range(pick([1, 2, 3]))
            ],
        )
        for _ in range(80)
    ]
    first, account = load(json_lines(papers))
    chance.shuffle(papers)
    second, _ = load(json_lines(papers[:30]), json_lines(papers[30:]))
    assert 0 < account.merged < 79
    assert [table.rows() for table in vars(first).values()] == [
        table.rows() for table in vars(second).values()
    ]
