"""Faults that users of other tools have met."""

import json
from dataclasses import replace

import pytest
from records import samples
from records.samples import BERG, LYON, MULLER, ORCID, OSLO, PAPERS, Author, Paper

from coscout.errors import CoscoutError
from coscout.records import inspect, read

OTHER_ORCID = "0000-0001-5109-3700"


def wos(*records):
    return (
        "FN Web of Science\nVR 1.0\n" + "".join(f"PT J\n{each}\nER\n\n" for each in records) + "EF"
    )


def names(records):
    return records.authorships["name"].to_list()


def places(records):
    return records.affiliations.select("authorship", "address").rows()


def test_the_fullest_name_is_kept(load):
    records, _ = load(wos("AU Li, X\n   Li, X\nAF Li, Xin\n   Li, Xiaoming\nPY 2020"))
    assert names(records) == ["Li, Xin", "Li, Xiaoming"]


def test_a_full_stop_or_an_accent_is_no_other_person(load):
    pubmed = 'PMID,Authors,Journal/Book,Publication Year\n30000001,"Muller JP, Li X.",H,2018\n'
    records, _ = load(
        pubmed,
        samples.lens(PAPERS[:1])
        .replace("Lens ID,", "Lens ID,PMID,")
        .replace("-001,", "-001,30000001,"),
    )
    assert names(records) == ["Müller, Jörg Peter", "van den Berg, Anna", "Li, Xin"]


def test_two_identifiers_do_not_multiply_an_author(load):
    ids = f"OI Li, Xin/{ORCID}; Li, Xin/{OTHER_ORCID}\nRI Li, Xin/B-2-2010; Li, X/A-1-2009"
    records, _ = load(wos(f"AF Li, Xin\n   Wu, Yan\nC1 [Li, Xin] {OSLO}.\n{ids}\nPY 2020"))
    assert records.authorships.select("orcid", "researcher_id").rows() == [
        (OTHER_ORCID, "A-1-2009"),
        (None, None),
    ]
    assert places(records) == [(0, OSLO)]


@pytest.mark.parametrize(
    ("claims", "orcids"),
    [
        (f"Wu, Y./{ORCID}", [None, None, ORCID]),
        (f"Yan, Wu/{ORCID}", [None, None, ORCID]),
        (f"Li, Jun/{ORCID}", [None, ORCID, None]),
        (f"Li, J/{ORCID}", [None] * 3),  # either of two
        (f"Wu, Yong/{ORCID}", [None] * 3),  # somebody else
        (f"/{ORCID}", [None] * 3),
        ("Wu, Yan/0000-0002-1825-0098", [None] * 3),  # a wrong checksum
        (f"Wu, Yan/{ORCID}; Li, Jie/{ORCID}", [None] * 3),
    ],
)
def test_an_orcid_goes_to_its_author_or_to_nobody(load, claims, orcids):
    records, _ = load(wos(f"AF Li, Jie\n   Li, Jun\n   Wu, Yan\nOI {claims}\nPY 2020"))
    assert records.authorships["orcid"].to_list() == orcids


def test_a_line_wrap_in_bibtex_parts_no_names(load):
    entry = (
        "@article{a,\nAuthor = {Gomez Ruiz, Jose\n   Antonio and\n"
        "   Li, Xin and {Stent and Valve Trialists} and others},\nYear = {2020}}"
    )
    records, account = load(entry)
    assert names(records) == ["Gomez Ruiz, Jose Antonio", "Li, Xin"]
    assert records.papers["groups"].to_list() == [["Stent and Valve Trialists"]]
    assert "part of the byline" in [gap.lacking for gap in account.lacking]


@pytest.mark.parametrize(
    "cell",
    [
        "Wu Y.L., King M.L., Jr.",
        "Wu, Y.L., King Jr., M.L.",
        "Wu Y.L.; King M.L., Jr.",
        "Wu, Y.L.; King, M.L., Jr.",
        "Y.L. Wu; M.L. King Jr.",
    ],
)
def test_scopus_authors_in_each_syntax(load, cell):
    records, _ = load(f'Authors,Year,EID\n"{cell}",2020,2-s2.0-1\n')
    assert records.authorships.select("name", "suffix").rows() == [
        ("Wu, Y.L.", None),
        ("King, M.L.", "Jr."),
    ]


def test_one_letter_family_names_are_reported(load):
    _, account = load('Authors,Year,EID\n"W; Y; K",2020,2-s2.0-1\n')
    assert "proper family names" in [gap.lacking for gap in account.lacking]


def test_scopus_rows_wider_than_their_header_keep_their_ids(load):
    rows = "".join(f"Wu Y.,2020,first,second,Article,Scopus,2-s2.0-{n}\n" for n in (1, 2))
    records, _ = load(f"Authors,Year,Funding Text 1,Document Type,Source,EID\n{rows}")
    assert records.papers["paper_id"].to_list() == ["scopus:2-s2.0-1", "scopus:2-s2.0-2"]


def test_groups_and_placeholders_are_never_people(load):
    group = "<Author><CollectiveName>STENT Trial</CollectiveName></Author></AuthorList>"
    records, account = load(
        wos(
            f"AU Li, X\n   Consortium, ENIGMA\nCA VALVE Grp\n"
            f"C1 [Li, X; VALVE Grp] {OSLO}.\nPY 2010",
            "AU [Anonymous]\nPY 2011",
        ),
        samples.pubmed_xml(PAPERS[1:2]).replace("</AuthorList>", group),
        "TY  - JOUR\nAU  - Board, Philip\nA1  - PLAQUE Writers\nPY  - 2020\n"
        "AN  - WOS:000000000000009\nER  -\n",
        "PMID,Authors,Journal/Book,Publication Year\n"
        '7,"Wu Y; Heart, Lung and Blood Panel. Electronic address: a@b.org.",H,2021\n',
    )
    assert names(records) == ["Li, X", "van den Berg, Anna", "Board, Philip", "Wu, Y"]
    assert records.papers["groups"].to_list() == [
        ["VALVE Grp", "Consortium, ENIGMA"],
        ["STENT Trial"],
        ["PLAQUE Writers"],
        ["Heart, Lung and Blood Panel"],
    ]
    assert (account.without_authors, account.authorships) == (1, 4)


def test_a_list_of_a_hundred_openalex_authors_is_flagged(load):
    crowd = replace(PAPERS[0], authors=tuple(Author(f"Name{n}", "Jo") for n in range(100)))
    _, account = load(json.dumps([samples.work(crowd), samples.work(PAPERS[1])]))
    assert [gap.papers for gap in account.lacking if gap.lacking == "part of the byline"] == [1]


def test_openalex_authors_without_a_profile_keep_their_names(load):
    work = samples.work(PAPERS[0])
    profiles = [
        {},
        {"id": None, "orcid": f"https://orcid.org/{OTHER_ORCID}"},
        {"id": "https://openalex.org/A9999999999"},
    ]
    for authorship, profile in zip(work["authorships"], profiles, strict=True):
        authorship["author"] = profile
    work["authorships"][2]["raw_author_name"] = "Xin LI"
    work["abstract_inverted_index"] = {"open": [1, 3], "Stents": [0], "stay": [2]}
    records, _ = load(json.dumps(work, indent=2))
    assert records.authorships.select("name", "openalex_id", "orcid", "inferred_orcid").rows() == [
        (MULLER.full, None, ORCID, None),
        (BERG.full, None, None, OTHER_ORCID),
        ("LI, Xin", None, None, None),
    ]
    assert records.papers["abstract"].to_list() == ["Stents open stay open"]


def test_medline_addresses_stay_with_the_person_above_them(load):
    records, _ = load(
        f"PMID- 1\nDP  - 2020\nFAU - Li, Xin\nAU  - Li X\nFAU - Wu, Yan\nAU  - Wu Y\nAD  - {OSLO}\n"
        f"AD  - {LYON}\nCN  - STENT Group\nAD  - Elsewhere, Rome\nFIR - Helper, Hal\n"
        f"IR  - Helper H\n"
    )
    assert names(records) == ["Li, Xin", "Wu, Yan"]
    assert places(records) == [(1, OSLO), (1, LYON)]


def test_unlinked_addresses_stay_with_the_paper(load):
    records, account = load(
        wos(
            f"AU Li, X\n   Wu, Y\nC1 {OSLO}.\n   {LYON}.\nC3 Oslo System\n"
            f"RP Wu, Y (reprint author), {LYON}.\nEM post@lyon.example\nPY 2005"
        )
    )
    assert places(records) == [(1, LYON), (None, OSLO)]
    assert records.authorships["email"].to_list() == [None, "post@lyon.example"]
    assert account.address_share == 0.5


def test_email_addresses_go_by_name_and_leave_the_address(load):
    authors = (
        Author("Li", "Xin", (f"{OSLO}. Electronic address: yan.wu@oslo.example",)),
        Author("Wu", "Yan"),
    )
    records, _ = load(samples.pubmed_xml([replace(PAPERS[0], authors=authors)]))
    assert records.authorships["email"].to_list() == [None, "yan.wu@oslo.example"]
    assert places(records) == [(0, OSLO)]


def test_embase_email_addresses_stand_among_the_names(load):
    cell = f"(Li X., post@oslo.example; Wu Y.) {OSLO}. , (Wu Y.) {LYON}."
    records, _ = load(
        f'Author Names,Author Addresses,Publication Year,PUI\n"Li X., Wu Y.","{cell}",2020,L1\n'
    )
    assert places(records) == [(0, OSLO), (1, OSLO), (1, LYON)]
    assert records.authorships["email"].to_list() == ["post@oslo.example", None]


def test_a_joint_address_is_parted_among_its_owners(load):
    joint = "From the University of Oslo (X.L.), Norway; and University of Lyon (Y.-M.W.), France"
    authors = (
        Author("Li", "Xin", (joint,)),
        Author("Wu", "Yan Mei", (joint,)),
        Author("Doe", "Jo", (f"{OSLO}; {LYON}",)),
    )
    records, _ = load(samples.pubmed_xml([replace(PAPERS[0], authors=authors)]))
    assert records.affiliations.select("authorship", "country").rows() == [
        (0, "Norway"),
        (1, "France"),
        (2, "Norway"),
        (2, "France"),
    ]


def test_a_reduced_export_says_what_it_lacks(save):
    account = inspect(save(wos("AU Li, X\n   Wu, Y\nTI Stents\nPY 2020")))
    assert [gap.lacking for gap in account.lacking] == [
        "full given names",
        "addresses",
        "abstracts",
        "references",
    ]
    assert all("Full Record" in gap.remedy and gap.cost for gap in account.lacking)


def test_formats_are_told_by_content(save):
    paths = [save(samples.wos_tab(PAPERS), "savedrecs.txt"), save(samples.medline(PAPERS), "a.ris")]
    assert [source.format for source in read(paths)] == [
        "Web of Science table",
        "PubMed MEDLINE text",
    ]


def test_new_fields_are_ignored_and_missing_ones_named(load):
    records, _ = load(
        wos("AU Li, X\nZ8 3\n   more\nPY 2020"), "Novel,Author Ids,Authors,Year\nx,1,Wu Y.,2021\n"
    )
    assert names(records) == ["Li, X", "Wu, Y."]
    with pytest.raises(CoscoutError, match="has no author column"):
        load("Article Title,Publication Year,Keywords Plus\nStents,2020,HEART\n")
    with pytest.raises(CoscoutError, match="has no year column"):
        load("Authors,Title\nWu Y,Stents\n")


def test_text_between_ris_records_is_ignored(load):
    record = "TY  -  JOUR\nA1  -  Li, X.\nA2  -  Cited, C.\nY1  -  {}//\nY2  -  2024/01/01\nER  -\n"
    records, account = load(
        f"Search: stents\n1.\n{record.format(2019)}AU  - stray\nLink: x\n\n2.\n"
        f"{record.format(2020)}"
    )
    assert (names(records), account.records) == (["Li, X."] * 2, 2)
    assert records.papers["year"].to_list() == [2019, 2020]


def test_no_bibtex_entry_vanishes(load):
    entries = [
        '@string{hl = "Heart"}',
        '@article{Li2020,\n author={Li, X.}, year=2020, journal=hl # " Letters"}',
        "@article{Li2020,\n author={Li, Y.}, note={a}, note={b}, year={2020}}",
        "@article{Li,Jr2020,\n author={Li, Z.}, year={2020}}",
        "@article{broken,\n author={Li, {Q.}, year={2020}",
        "@article{last,\n author={Li, W.}, year={2020}}",
    ]
    records, account = load("\n".join(entries))
    assert sorted(names(records)) == ["Li, W.", "Li, X.", "Li, Y.", "Li, Z."]
    assert records.papers["venue"].drop_nulls().to_list() == ["Heart Letters"]
    assert (account.records, [problem.line for problem in account.problems]) == (5, [8])


def test_the_year_is_the_issues_and_else_the_online_one(load):
    season = "<MedlineDate>Winter 1998-1999</MedlineDate>"
    records, account = load(
        wos("AU Li, X\nPY 2022\nEA JUL 2021", "AU Wu, Y\nEA JUL 2021", "AU Doe, J"),
        samples.pubmed_xml(PAPERS[1:2]).replace("<Year>2019</Year>", season),
    )
    assert (records.papers["year"].to_list(), account.undated) == ([1998, 2021, 2022], 1)


def test_pubmed_books_give_the_chapters_authors(load):
    person = "<Author><LastName>{}</LastName><Initials>A</Initials></Author>"
    records, _ = load(
        samples.pubmed_set(
            "<PubmedBookArticle><BookDocument><PMID>5</PMID><Book><BookTitle>Hearts</BookTitle>"
            f"<PubDate><Year>1993</Year></PubDate>"
            f'<AuthorList Type="editors">{person.format("Editor")}'
            "</AuthorList></Book><ArticleTitle>The <i>left</i> side</ArticleTitle>"
            f'<AuthorList Type="authors">{person.format("Writer")}</AuthorList>'
            "<ContributionDate><Year>2006</Year></ContributionDate></BookDocument></PubmedBookArticle>"
        )
    )
    assert records.papers.select("year", "title", "venue").rows() == [
        (2006, "The left side", "Hearts")
    ]
    assert names(records) == ["Writer, A"]


@pytest.mark.parametrize("order", [1, -1])
def test_pubmed_updates_apply_in_any_order(load, order):
    mended = Paper(2, 2019, PAPERS[1].title, (Author("Bergh", "A"),))
    revised = samples.pubmed_article(mended).replace(
        "<Article>", "<DateRevised><Year>2024</Year></DateRevised><Article>"
    )
    update = samples.pubmed_set(f"{revised}<DeleteCitation><PMID>30000001</PMID></DeleteCitation>")
    records, account = load(*[samples.pubmed_xml(PAPERS[:2]), update][::order])
    assert (account.records, account.deleted, account.merged) == (3, 1, 1)
    assert names(records) == ["Bergh, A"]


def test_pubmed_references_are_not_the_papers_own_ids(load):
    cited = "<Reference><Citation>{}</Citation><ArticleIdList>{}</ArticleIdList></Reference>"
    doi, pmid = (
        '<ArticleId IdType="doi">10.5555/X</ArticleId>',
        '<ArticleId IdType="pubmed">9</ArticleId>',
    )
    references = (
        cited.format("One", doi + pmid) + cited.format("Two", doi) + cited.format("A &amp; B", "")
    )
    text = samples.pubmed_xml(PAPERS[:1]).replace(
        "</PubmedData>", f"<ReferenceList>{references}</ReferenceList></PubmedData>"
    )
    records, _ = load(text)
    assert records.papers.select("doi", "references").rows() == [
        (PAPERS[0].doi, ["pmid:9", "10.5555/x", "A & B"])
    ]
