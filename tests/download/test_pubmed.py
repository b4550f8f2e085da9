import re
from datetime import date, timedelta

import pytest
from services import KEY, Author, Paper, Reply, made_up_papers

from coscout import CoscoutError, records
from coscout.download import NCBI_NOTICE, Download, count_pubmed, fetch_pubmed
from coscout.download.listed import Listed, read_listed


def numbers(papers):
    return sorted(paper.number for paper in papers)


def fetched(pubmed):
    return [int(pmid) for asked in pubmed.asked("efetch") for pmid in asked["id"].split(",")]


def without(pattern, count):
    return lambda reply: Reply(re.sub(pattern, "", reply.body, count=count, flags=re.DOTALL))


def test_gets_the_hits_of_those_years_as_an_export(pubmed, tmp_path, notes, saved):
    hits = [*made_up_papers(30), Paper(7, is_book=True)]
    pubmed.papers = [*hits, Paper(8, year=2007), Paper(9, title="Asthma")]
    done = fetch_pubmed("coronary", tmp_path, years=(2008, 2013))
    assert done == Download(tmp_path, found=31, downloaded=31, already_there=0, missing=0)
    assert saved() == numbers(hits)
    assert "Böll" in records.read(tmp_path)[0].authors["family"]
    assert notes == [NCBI_NOTICE]  # and none about the folder's bookkeeping


def test_years_bind_to_the_whole_query(pubmed):
    pubmed.papers = [
        Paper(1, 2000),
        Paper(2, 2010),
        Paper(3, 2000, "Asthma"),
        Paper(4, 2010, "Asthma"),
    ]
    assert count_pubmed("“coronary” OR\nasthma", years=2010) == 2
    assert pubmed.asked("esearch")[0]["term"] == '("coronary" OR asthma) AND 2010:2010[dp]'


def test_goes_past_the_ceiling_at_the_allowed_pace(pubmed, tmp_path, saved):
    pubmed.papers = [
        Paper(number, entered=date(2008, 1, 1) + timedelta(number % 900))
        for number in range(1, 10_501)
    ]
    assert fetch_pubmed("coronary", tmp_path).downloaded == 10_500
    assert saved() == sorted(fetched(pubmed)) == numbers(pubmed.papers)
    assert pubmed.too_fast == 0


@pytest.fixture
def crowded_day(pubmed, monkeypatch):
    monkeypatch.setattr("coscout.download.listing.CEILING", 50)
    pubmed.papers = [Paper(number * 1001) for number in range(1, 121)]


def test_divides_a_day_with_too_many_entries(pubmed, crowded_day, tmp_path, saved):
    fetch_pubmed("coronary", tmp_path)
    assert saved() == numbers(pubmed.papers)


def test_a_day_that_cannot_be_divided_is_an_error(pubmed, crowded_day, tmp_path):
    pubmed.knows_uid_ranges = False
    with pytest.raises(CoscoutError, match="entered PubMed on 2010-06-01"):
        fetch_pubmed("coronary", tmp_path)


def test_a_rerun_gets_only_what_is_new(pubmed, tmp_path, saved):
    pubmed.papers = [*made_up_papers(20), Paper(7, is_book=True)]
    fetch_pubmed("coronary", tmp_path)
    pubmed.requests.clear()
    pubmed.papers += [Paper(8), Paper(1020)]  # both are also named in comments on earlier records
    assert fetch_pubmed("coronary", tmp_path) == Download(tmp_path, 23, 2, 21, 0)
    assert fetched(pubmed) == [8, 1020]
    assert saved() == numbers(pubmed.papers)


def test_another_query_into_the_folder_is_noted(pubmed, tmp_path, notes):
    pubmed.papers = [Paper(1), Paper(2), Paper(3, title="Asthma")]
    fetch_pubmed("coronary", tmp_path)
    fetch_pubmed("asthma", tmp_path)
    assert "also holds 2 other records" in str(notes)


FAULTS = {
    "xml error": Reply("<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>"),
    "error beside a count": Reply(
        "<eSearchResult><Count>0</Count><ERROR>x</ERROR></eSearchResult>"
    ),
    "error in a set": Reply("<PubmedArticleSet><ERROR>Proxy failed</ERROR></PubmedArticleSet>"),
    "malformed json": Reply('{"esearchresult": {"ERROR": "Backend\nfailed"'),
    "rate limit under 200": Reply('{"error": "API rate limit exceeded"}'),
    "web page": Reply("<html><body>Down for maintenance</body></html>"),
    "empty": Reply(""),
    "400": Reply("", 400),
    "429": Reply("", 429, {"Retry-After": "3"}),
    "502": Reply("Bad gateway", 502),
    "cut off": lambda reply: Reply(reply.body[:-30]),
    "hang-up": lambda reply: Reply(reply.body, hangs_up=True),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_passing_faults_change_nothing(pubmed, tmp_path, saved, fault):
    pubmed.papers = made_up_papers(8)
    pubmed.faults["esearch"] = [FAULTS[fault], None, FAULTS[fault]]
    pubmed.faults["efetch"] = [FAULTS[fault]] * 3
    assert fetch_pubmed("coronary", tmp_path).missing == 0
    assert saved() == numbers(pubmed.papers)


def test_silently_short_replies_are_made_up(pubmed, tmp_path, saved):
    pubmed.papers = made_up_papers(8)
    pubmed.faults["esearch"] = [None, without(r"<Id>\d+</Id>", 3)]
    pubmed.faults["efetch"] = [without("<PubmedArticle>.*?</PubmedArticle>", 3)]
    fetch_pubmed("coronary", tmp_path)
    assert saved() == numbers(pubmed.papers)


def test_a_few_withdrawn_records_are_named(pubmed, tmp_path, notes):
    pubmed.papers, pubmed.withdrawn = made_up_papers(20), {1003, 1011}
    assert fetch_pubmed("coronary", tmp_path) == Download(tmp_path, 20, 18, 0, 2)
    assert "2 of 20 records (1003; 1011)" in str(notes)


def test_a_list_that_falls_short_of_the_count_is_an_error(pubmed, tmp_path, saved):
    pubmed.papers = made_up_papers(50)
    pubmed.faults["esearch"] = [without(r"<Id>\d+</Id>", 20)] * 3
    with pytest.raises(CoscoutError, match="did not deliver 20 of 50"):
        fetch_pubmed("coronary", tmp_path)
    assert len(saved()) == 30
    assert fetch_pubmed("coronary", tmp_path).downloaded == 20


def test_a_lasting_failure_keeps_what_has_arrived(pubmed, tmp_path, saved):
    pubmed.papers = made_up_papers(500)
    pubmed.faults["efetch"] = [None, *[FAULTS["xml error"]] * 7]
    with pytest.raises(CoscoutError, match=r"keeps failing \(Search Backend failed\)"):
        fetch_pubmed("coronary", tmp_path)
    assert pubmed.clock() > 60
    assert fetch_pubmed("coronary", tmp_path) == Download(tmp_path, 500, 100, 400, 0)
    assert saved() == numbers(pubmed.papers)


def test_a_refused_query_is_not_repeated(pubmed, tmp_path):
    pubmed.faults["esearch"] = [
        Reply("<eSearchResult><ERROR>Invalid query</ERROR></eSearchResult>")
    ]
    with pytest.raises(CoscoutError, match="refuses the query"):
        fetch_pubmed("coronary AND", tmp_path)
    assert len(pubmed.requests) == 1


def test_no_hits_names_the_unknown_phrase_and_leaves_no_folder(pubmed, tmp_path, notes):
    pubmed.papers = [Paper(1)]
    with pytest.raises(CoscoutError, match="finds nothing"):
        fetch_pubmed("coronnary", tmp_path / "new")
    assert "does not know this part of the query: coronnary" in str(notes)
    assert not (tmp_path / "new").exists()


def test_too_many_hits_are_refused_after_one_request(pubmed, tmp_path):
    pubmed.faults["esearch"] = [Reply("<eSearchResult><Count>5000000</Count></eSearchResult>")]
    with pytest.raises(CoscoutError, match="5,000,000 records"):
        fetch_pubmed("cancer", tmp_path)
    assert len(pubmed.requests) == 1


def test_entities_are_never_expanded(pubmed, tmp_path):
    pubmed.papers = [Paper(1, title="Coronary HERE stents")]
    declared = 'SYSTEM "pubmed.dtd" [<!ENTITY word "expanded">]'
    pubmed.faults["efetch"] = [
        lambda r: Reply(r.body.replace('SYSTEM "pubmed.dtd"', declared).replace("HERE ", "&word;"))
    ]
    fetch_pubmed("coronary", tmp_path)
    assert records.read(tmp_path)[0].records["title"].to_list() == ["Coronary stents"]


def test_a_key_raises_the_pace(pubmed, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", f" {KEY}\r\n")
    for _ in range(12):
        count_pubmed("coronary")
    assert pubmed.too_fast == 0
    assert pubmed.clock() < 2


def test_understands_real_replies(pubmed, shared, tmp_path, notes, saved):
    def real(name):
        return Reply((shared / "exports" / name).read_text(encoding="utf-8"))

    names = "epost_error", "esearch_hits", "esearch_phrase_not_found"
    pubmed.faults["esearch"] = [real(f"eutils_responses/{name}.xml") for name in names]
    assert (count_pubmed("cancer"), count_pubmed("abcXYZ")) == (42249, 0)
    assert "abcXYZ" in str(notes)
    for name in ("bibliometrixpy_efetch_2026", "jabref_book_article_set", "biopython_pubmed6"):
        export, folder = shared / "exports" / "pubmed_xml" / f"{name}.xml", tmp_path / name
        pubmed.faults["efetch"] = [real(export)]
        assert fetch_pubmed(output=folder, pmids=export).missing == 0
        assert fetch_pubmed(output=folder, pmids=export).downloaded == 0
        ours, theirs = (records.merge(records.read(path))[0] for path in (folder, export))
        assert ours.papers.equals(theirs.papers)
        assert ours.affiliations.equals(theirs.affiliations)


PMID_FILES = {
    "list": b"1001\n1002\n\n1003\n1001\n",
    "commas": b"1001, 1002,1003",
    "heading": b"PMID\r\n1001\r\n1002\r\n1003\r\n",
    "labelled": b"# ours\nPMID: 1001\nhttps://pubmed.ncbi.nlm.nih.gov/1002/\n1003.0\n",
    "utf-16": "1001\r\n1002\r\n1003".encode("utf-16"),
    "sheet": b"Year;PubMed ID;Note\n2010;1001;x\n2011;1002,0;\n2012;;y\n2012;1003;z\n",
    "dois": b"10.5555/hl.1001\nhttps://doi.org/10.5555%2FHL.1002\ndoi: 10.5555/hl.1003.\n",
    "mixed": b"1001\n10.5555/hl.1002\n1003\n10.5555/hl.1003\n",
    "both columns": b"DOI,PMID\n10.5555/other,1001\n10.5555/hl.1002,\n,1003\n",
    "summary": b"1: Ashby A. Stents. Heart Lett. 2010;3(1):1-9. PMID: 1001; PMCID: PMC7.\r\n\r\n"
    b"2: Ashby A. Calcium. Heart Lett. 2010. doi: 10.5555/hl.1002. PMID:\r\n1002.\r\n\r\n"
    b"3: Ashby A. Plaque. Heart Lett. 2011. PMID: 1003.\r\n",
    "abstract": b"1. Heart Lett. 2010.\n\nStents.\n\nUpdate of\n    Preprint. PMID: 1005.\n\n"
    b"1. We did this.\n\nPMID: 1001 [Indexed for MEDLINE]\n\n\n2. Heart Lett.\n\nPMID: 1002\n\n\n"
    b"3. Heart Lett.\n\nDOI: 10.5555/hl.1003\nPMID: 1003\n",
    "export": b"FN Web of Science\nVR 1.0\n"
    + b"".join(b"PT J\nAU Ashby, A\nPY 2010\nPM %d\nER\n\n" % n for n in (1001, 1002, 1003))
    + b"EF\n",
}


@pytest.mark.parametrize("kind", PMID_FILES)
def test_pmids_come_from_any_list_or_export(pubmed, tmp_path, saved, notes, kind):
    pubmed.papers = made_up_papers(10)
    (tmp_path / "ids").write_bytes(PMID_FILES[kind])
    fetch_pubmed(output=tmp_path / "out", pmids=tmp_path / "ids")
    assert saved(tmp_path / "out") == [1001, 1002, 1003]
    assert ("lack of a PMID or DOI: 1 of 4" in str(notes)) == (kind == "sheet")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1001\nPMC77\n1003\n", "line 2: PMC77 is not a PMID"),
        ("10.1000/x\n", "no record for 1 of 1 DOIs: 10.1000/x"),
        ("PMID\n", "holds no PMID"),
        ('{"year": 2010, "authors": [{"name": "A, B"}]}\n', "holds no PMID"),
        ("", "empty"),
        ("5\n", "did not deliver 1 of 1"),
    ],
)
def test_bad_lists_of_pmids(pubmed, tmp_path, content, message):
    (tmp_path / "ids").write_text(content, encoding="utf-8")
    with pytest.raises(CoscoutError, match=message):
        fetch_pubmed(output=tmp_path / "out", pmids=tmp_path / "ids")


def test_a_second_initial_tells_namesakes_apart(pubmed, tmp_path, saved):
    pubmed.papers = [Paper(n, authors=(Author("Smith", "John"),)) for n in range(2, 1003)]
    pubmed.papers.append(Paper(1, authors=(Author("Smith", "John A"),)))
    (roster := tmp_path / "staff.txt").write_text("Smith JA\n", encoding="utf-8")
    fetch_pubmed(output=tmp_path / "out", roster=roster)
    assert saved(tmp_path / "out") == [1]


def test_query_pmids_and_roster_add_up(pubmed, tmp_path, saved):
    other = (Author("Fenwick", "Elif"),)
    pubmed.papers = [
        Paper(1),
        Paper(2, 1999, "Old"),
        Paper(3, 2010, "Gout", other),
        Paper(4, 1999, "Gout", other),
    ]
    (roster := tmp_path / "staff.txt").write_text("Elif Fenwick\n", encoding="utf-8")
    fetch_pubmed("coronary", tmp_path / "out", years=(2008, 2013), pmids=[1, "2"], roster=roster)
    assert saved(tmp_path / "out") == [1, 2, 3]


def test_an_old_doi_keeps_its_semicolon(tmp_path):
    old = "10.1002/(sici)1097-0142(19960101)77:1<1::aid-cncr1>3.0.co;2-6"
    (tmp_path / "ids.txt").write_text(f"{old}\n10.5555/12345\n", encoding="utf-8")
    assert read_listed(tmp_path / "ids.txt") == Listed(dois={old, "10.5555/12345"})


@pytest.mark.parametrize("case", ["pmid_list", "pubmed_summary", "pubmed_abstract"])
def test_the_reference_lists_name_their_three_papers(shared, case):
    assert len(read_listed(shared / "cases" / "exports" / f"{case}.txt").pmids) == 3


@pytest.mark.parametrize("name", ["asreview_psychinfo_ovid.ris", "litstudy_pre2023_layout.csv"])
def test_an_export_is_never_taken_for_a_list(shared, name):
    (export,) = (shared / "exports").rglob(name)
    (source,) = records.read(export)
    assert read_listed(export).pmids == set(source.records["pmid"].drop_nulls())


@pytest.mark.parametrize("years", [None, (2008, 2013)])
def test_an_unknown_family_name_brings_no_strangers(pubmed, tmp_path, saved, notes, years):
    orcid = "0000-0002-1825-0097"
    pubmed.papers = [Paper(1), Paper(2, authors=(Author("Fenwick", "Elif"),))]
    pubmed.papers.append(Paper(3, authors=(Author("Maiden", "Mia", orcid),)))
    (roster := tmp_path / "staff.csv").write_text(
        f"Name,ORCID\nAnna Ashbyy,\nElif Fenwick,0000-0001-5109-3700\nAnna Wedded,{orcid}\n",
        "utf-8",
    )
    fetch_pubmed(output=tmp_path / "out", roster=roster, years=years)
    assert saved(tmp_path / "out") == [2, 3]
    assert "No papers found (check the spelling, or add an ORCID): Anna Ashbyy." in notes


def test_an_unknown_family_name_in_a_query_is_an_error(pubmed, tmp_path):
    pubmed.papers = [Paper(1)]
    with pytest.raises(CoscoutError, match="no author called Ashbyy"):
        fetch_pubmed("coronary AND Ashbyy A[au]", tmp_path)


def test_a_blocked_address_is_reported_at_once(pubmed, tmp_path):
    pubmed.blocks_us = True
    with pytest.raises(CoscoutError, match="NCBI has blocked") as failure:
        fetch_pubmed("coronary", tmp_path)
    assert len(pubmed.requests) == 1
    assert "same fetch again" not in str(failure.value)
