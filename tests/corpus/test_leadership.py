from small import corpus_of, paper


def at(name, place):
    return {"name": name, "id": name, "affiliations": [f"University of {place}, Norway"]}


def described(papers, column):
    corpus = corpus_of(papers)
    ids = corpus.ids["author_id"]
    values = getattr(corpus.leadership, column)
    if column == "groups":
        values = [ids[int(leader)] if leader >= 0 else None for leader in values]
    return dict(zip(ids, values, strict=True))


def test_a_leader_was_last_of_three_twice_lately_and_is_active():
    papers = [
        *[paper(2020, "z", "y", "lead"), paper(2017, "z", "y", "lead")],
        *[paper(2020, "z", "y", "once"), paper(2012, "z", "y", "once")],
        *[paper(2020, "z", "pair")] * 2,
        *[paper(2016, "z", "y", "gone")] * 2,
        *[paper(year, "z") for year in range(2013, 2020)],
    ]
    assert [name for name, leads in described(papers, "leaders").items() if leads] == ["lead"]


def test_a_group_is_at_one_organisation_and_may_have_two_leaders():
    student, guest, one, two = at("s", "Oslo"), at("g", "Bergen"), at("b", "Oslo"), at("a", "Oslo")
    papers = [
        *[paper(2020, student, guest, two, one)] * 3,
        *[paper(2020, student, one, two)] * 2,
        *[paper(2020, "x", one, at("c", "Oslo"))] * 2,
    ]
    groups = {"s": "b", "g": None, "a": "b", "b": "b", "x": "c", "c": "c"}
    assert described(papers, "groups") == groups


def test_a_stage_needs_evidence():
    papers = [
        *[paper(2020, "new", "z", "professor")] * 5,
        *[paper(2000, "once", "steady"), paper(2008, "steady")],
        paper(2020, "new", "z", "unclear"),
    ]
    stages = described(papers, "stages")
    assert [stages[name] for name in ("new", "professor", "once", "steady", "unclear")] == [
        *("early", "senior", None, "mid", None)
    ]


def test_the_last_place_says_nothing_where_bylines_are_alphabetical():
    papers = [paper(2020, f"a{n}", "busy", f"c{n}", "zed" if n < 2 else f"z{n}") for n in range(6)]
    assert "100% of this field's bylines are alphabetical" in corpus_of(papers).leadership.caveat
    assert [name for name, leads in described(papers, "leaders").items() if leads] == ["busy"]
    assert corpus_of([paper(2020, "d", "c", "b", "a")]).leadership.caveat is None
