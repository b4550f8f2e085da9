from small import paper, project_of


def test_the_page_counts_common_coauthors_on_large_papers_and_says_so(visit, tmp_path):
    papers = [
        paper(2020, "Ann", "Bob"),
        paper(2021, "Bob", "Cy"),
        paper(2021, "Ann", "Di", "Ed", "Fay"),
        paper(2021, "Cy", "Di", "Ed", "Fay"),
    ]
    app = visit(project_of(papers, tmp_path, max_authors=3))
    words = app.words("/pair?a=Ann&b=Cy")
    assert "Co-authors in common 4" in words
    assert "3 co-authors in common only through papers of over 3 authors" in words
    answer = app.get("/api/pair?a=Ann&b=Cy").json()
    assert (answer["common_coauthors"], answer["through_large_papers"]) == (4, 3)
