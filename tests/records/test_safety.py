"""Shared ids, e-mail addresses and retraction notices."""

import pytest

from coscout.records import merge, read

TITLE = "Cardiac stem cells regenerate the infarcted heart"


@pytest.fixture
def records_in(tmp_path):
    def records(text):
        (tmp_path / "export.txt").write_text(text, "utf-8")
        return merge(read([tmp_path / "export.txt"]))[0]

    return records


@pytest.mark.parametrize("tag", ["UT CNKI:0", "PM 1", "DI 10.1000/supplement"])
@pytest.mark.parametrize("first_authors", ["ABCA", "AAAA"])
def test_an_id_on_many_papers_merges_none(records_in, tag, first_authors):
    titles = (
        "Night dosing of valve patients",
        "Salt taste in dialysis",
        "Gait and myeloma",
        "Oximetry",
    )
    entries = [
        f"PT J\nAU {who}rook, B\nTI {title}\nPY 2021\n{tag}\nER\n"
        for who, title in zip(first_authors, titles, strict=True)
    ]
    assert len(records_in("\n".join([*entries, entries[0], "EF\n"])).papers) == 4


@pytest.mark.parametrize(
    "name",
    [
        "Quill, Ada <ada.quill@example.org>",
        "Ada Quill (ADA.QUILL@EXAMPLE.ORG)",
        "Quill, Ada, ada.quill@example.org",
        "Ada Quill email: ada.quill@example.org",
    ],
)
@pytest.mark.parametrize("email", ["BEN.ROOK@EXAMPLE.ORG", "B.Rook@Example.Org", "b@Ox.Ac.Uk"])
def test_no_email_address_is_left_in_names_or_texts(records_in, name, email):
    row = f'"{name}; Rook, Ben",2025,Ask {email},Write to {email}.,{email},{email}'
    records = records_in(f"Authors,Year,Title,Abstract,Journal,Keywords\n{row}\n")
    assert records.authorships["name"].to_list() == ["Quill, Ada", "Rook, Ben"]
    assert "@" not in repr(records.papers.rows())


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        (f"Retraction: {TITLE}", ""),
        (f"Retraction Note to: {TITLE}.", ""),
        (f"Retraction notice to “{TITLE}” [J Heart 12 (2024) 34-39]", ""),
        (f"{TITLE} (Retraction of Vol 12, Pg 34, 2024)", ""),
        (f"[Retracted] {TITLE}", ""),
        (f"{TITLE} (Retracted article. See vol. 12, pg. 34, 2025)", ""),
        (TITLE.upper(), "Retraction"),
    ],
)
def test_a_notice_retracts_the_paper_of_its_title(records_in, title, kind):
    rows = [f'"Gale, Hal",2024,{TITLE},', f'"Editor, Ed",2025,"{title}",{kind}']
    rows += ['"Kerr, Lu",2024,Retraction of the tongue in sleep,', f'"Gale, Hal",2026,{TITLE},']
    papers = records_in("\n".join(["Authors,Year,Title,Type", *rows])).papers
    assert papers["year", "title"].rows() == [
        (2024, "Retraction of the tongue in sleep"),
        (2026, TITLE),
    ]


def test_pubmed_s_links_retract_in_both_directions(records_in):
    def xml(pmid, link=""):
        return (
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleDate><Year>2025"
            f"</Year></ArticleDate><ArticleTitle>Paper {pmid}</ArticleTitle><AuthorList><Author>"
            "<LastName>Gale</LastName></Author></AuthorList></Article><CommentsCorrectionsList>"
            f'<CommentsCorrections RefType="{link}"><PMID>1</PMID></CommentsCorrections>'
            "</CommentsCorrectionsList></MedlineCitation></PubmedArticle>"
        )

    def medline(pmid, link="CIN"):
        return (
            f"PMID- {pmid}\nDP  - 2025\nTI  - Paper {pmid}\nFAU - Gale, H\n{link} - J. PMID: 1\n\n"
        )

    for text in (
        xml(1) + xml(2, "RetractionOf") + xml(3, "RetractionIn") + xml(4),
        medline(1) + medline(2, "ROF") + medline(3, "RIN") + medline(4),
    ):
        assert set(records_in(text).papers["pmid"]) - {"2"} == {"4"}
