"""Ovid, EBSCO and reference managers; fields that are not read; files that are refused."""

import json

import pytest

from coscout.errors import CoscoutError, Remedy
from coscout.records import inspect, read
from coscout.records.files import chunks

OSLO = "Department of Cardiology, University of Oslo, Oslo, Norway"
TITLE = "Late thrombosis after early discharge"
ENDNOTE = (
    '<record><ref-type name="Journal Article">17</ref-type><contributors><authors><author><style>'
    "Berg, Jan</style></author><author>Li, Xin</author></authors><secondary-authors><author>Ed, A"
    f"</author></secondary-authors></contributors><titles><title>{TITLE}</title><secondary-title>"
    "Heart</secondary-title></titles><dates><year>2020</year></dates><accession-num>30000001"
    "</accession-num><remote-database-provider>NLM</remote-database-provider></record>"
)
CSL = {
    "id": "key", "type": "article-journal", "title": TITLE, "container-title": "Heart",
    "note": "PMID: 30000001", "issued": {"raw": "2020-03"},
    "author": [{"family": "Berg", "given": "Jan"}, {"literal": "Xin Li"}],
}  # fmt: skip
RECORDS = {
    "Ovid text": "<1>\nUI  - 30000001\nDB  - Ovid MEDLINE(R)\nAU  - Berg J\nAU  - Li X\n"
    f"FA  - Berg, Jan\nFA  - Li, Xin\nIN  - Li, Xin. {OSLO}.\nTI  - {TITLE}\n"
    "SO  - Heart. 12(3):1990-5, 2020 Mar.\nPT  - Journal Article\n\n",
    "Cochrane text": f"Record #1 of 1\nID: CN-1\nAU: Berg, Jan\nAU: Li, Xin\nTI: {TITLE}\n"
    "SO: Heart\nYR: 2020\nPM: PUBMED 30000001\nPT: Journal article\n\n",
    "RefWorks text": f"RT Journal Article\nA1 Berg,Jan\nA1 Li,Xin\nT1 {TITLE}\nJF Heart\n"
    "YR 2020\nPMID 30000001\n\n",
    "EndNote text": f"%0 Journal Article\n%A Berg, Jan\n%A Li, Xin\n%T {TITLE}\n%J Heart\n"
    "%D 2020\n%M 30000001\n%W NLM\n\n",
    "EBSCO RIS": f"TY  - JOUR\nAU  - Berg, Jan\nAU  - Li, Xin\nT1  - {TITLE}\nJO  - Heart\n"
    f"Y1  - 2020\nN1  - Berg, Jan Li, Xin 1; Affiliation:  1: {OSLO}; Source Info: 2020. "
    "PMID: NLM30000001.\nDP  - EBSCOhost\nER  - \n",
    "RIS": f"AU  - Berg, Jan\nAU  - Li, Xin\nTI  - {TITLE}\nJO  - Heart\nM3  - Article\n"
    "PY  - 2020\nN1  - PMID: 30000001\nER  - \n\n",
    "EndNote XML": ENDNOTE,
    "CSL JSON": json.dumps(CSL) + "\n",
}


def export(name, times=1):
    text = RECORDS[name] * times
    return f"<xml><records>{text}</records></xml>" if name == "EndNote XML" else text


@pytest.mark.parametrize("name", RECORDS)
def test_a_paper_arrives(name, load):
    records, account = load(export(name))
    assert account.files[0].format == name
    (paper,) = records.papers["year", "title", "venue", "pmid", "types"].rows()
    assert paper == (2020, TITLE, "Heart", "30000001", ["article"])
    assert records.authorships["name"].to_list() == ["Berg, Jan", "Li, Xin"]
    assert records.affiliations["authorship", "address"].rows() == [(1, OSLO)] * (
        OSLO in export(name)
    )


@pytest.mark.parametrize("name", RECORDS)
def test_chunks_lose_nothing_and_a_cut_shows(name, save, monkeypatch):
    text = export(name, 7).replace("\n", "\r\n")
    monkeypatch.setenv("COSCOUT_THREADS", "1")
    with pytest.raises(CoscoutError, match="ends in the middle"):
        read(save(text[: text.rindex(TITLE) + 6]))
    monkeypatch.setattr(chunks, "CHUNK_BYTES", len(text) // 2)
    (source,) = read(save(text))
    assert (source.records.height, source.authors.height, source.problems) == (7, 14, ())


def test_ovid_s_family_names_go_to_namesakes_only_where_their_order_tells(load):
    byline = "".join(f"AU  - {name}\n" for name in ("Wang A.", "Li B.", "Wang C."))
    places = "IN  - (Li, Wang) Oslo\n      (Wang) Lyon\n      (Wang, Wang) Rome\n"
    records, _ = load(f"<1. >\nDB  - Embase\n{byline}{places}YR  - 2020\n")
    assert records.affiliations["authorship", "address"].rows() == [
        (0, "Rome"), (1, "Oslo"), (2, "Oslo"), (2, "Rome"), (None, "Lyon"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (f"TY  - JOUR\nAU  - Berg, Jan\nPY  - 2020\nC8  - {OSLO}\nER  - \n", "C8"),
        (f'Authors,Year,Publisher,Where\nJan Berg,2020,Oslo University Press,"{OSLO}"\n', "Where"),
        (json.dumps({"year": 2020, "authors": [{"name": "Jan Berg", "at": OSLO}]}), "at"),
    ],
)
def test_an_unread_field_is_named_and_not_said_to_be_lacking(save, text, field):
    (gap,) = [gap for gap in inspect(save(text)).lacking if gap.lacking == "addresses"]
    assert f"though “{field}” seems to hold some" in str(gap)
    assert "lack" not in str(gap)


def test_web_of_science_without_its_last_line_is_refused(save):
    text = "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Berg, J\nPY 2020\nER\n\n"
    assert read(save(text + "EF"))[0].problems == ()
    with pytest.raises(CoscoutError, match="without its closing line EF"):
        read(save(text))


def test_openalex_s_other_works_and_authors_are_no_papers_or_people(load):
    authors = [("Jan Berg", "person"), ("Acme", "organization"), ("Chat Bot", "software-agent")]
    byline = [{"author": {"display_name": name, "type": kind}} for name, kind in authors]
    kinds = ("article", "peer-review", "paratext", "dataset", "supplementary-materials")
    works = "".join(
        json.dumps({"title": kind, "type": kind, "publication_year": 2020, "authorships": byline})
        + "\n"
        for kind in kinds
    )
    records, account = load(works)
    assert (account.papers, account.not_papers, account.other_types) == (1, 2, 2)
    assert records.authorships["name"].to_list() == ["Berg, Jan"]
    assert records.papers["groups"].to_list() == [["Acme"]]
    assert load(works, types=["dataset"])[0].papers["title"].to_list() == ["dataset"]


@pytest.mark.parametrize(
    ("text", "said", "remedy"),
    [
        ("https://doi.org/10.5555/a.1\n10.5555/a.2\n", "by PMID or DOI", Remedy.FETCH_PUBMED),
        ("PMID,Note\n30000001,good one\n", "by PMID or DOI", Remedy.FETCH_PUBMED),
        ("1: Berg J. Stents. Heart. 2020. PMID: 30000001.\n", "summary", Remedy.FETCH_PUBMED),
        ("Scopus\nEXPORT DATE: 1 May 2024\n\nBerg J.\n", "Scopus's plain text", None),
        ("저자,연도,EID\nBerg J.,2020,2-s2.0-851\n", "Switch Scopus to English", None),
        ("<modsCollection><mods/></modsCollection>", "MODS XML. Export", None),
    ],
)
def test_a_refusal_names_the_format(save, text, said, remedy):
    with pytest.raises(CoscoutError, match=said) as refusal:
        read(save(text))
    assert refusal.value.remedy == remedy
