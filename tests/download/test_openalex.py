import json
import os
from contextlib import suppress
from datetime import date

import pytest
from services import KEY, Author, Paper, Reply, made_up_papers

from coscout import CoscoutError, records
from coscout.download import BudgetSpent, Download, count_openalex, fetch_openalex


def crowd(size):
    return tuple(
        Author(f"Trialist{chr(97 + n // 26)}{chr(97 + n % 26)}", "Ann") for n in range(size)
    )


@pytest.fixture(params=["", KEY], ids=["keyless", "keyed"])
def key(request, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", request.param)
    return request.param


def staff(openalex, tmp_path, size):
    """A roster of people with a paper each."""
    people = crowd(size)
    openalex.papers = [Paper(n + 1, authors=(person,)) for n, person in enumerate(people)]
    roster = tmp_path / "staff.txt"
    roster.write_text("".join(f"{p.family}, {p.given}\n" for p in people), encoding="utf-8")
    return roster


def test_gets_every_page_with_a_key_and_without(openalex, key, tmp_path, saved, notes):
    openalex.papers = [*made_up_papers(250), Paper(1, year=2007), Paper(2, title="Asthma")]
    assert fetch_openalex("coronary", tmp_path, years=(2008, 2013)) == Download(
        tmp_path, 250, 250, 0, 0
    )
    assert saved() == list(range(1000, 1250))
    assert openalex.credits == 10_000 - 3 * 10  # the first page is also the count
    assert notes == []


def test_completes_bylines_cut_at_100(openalex, tmp_path):
    openalex.papers = [Paper(size, authors=crowd(size)) for size in (99, 100, 377)]
    fetch_openalex("coronary", tmp_path)
    (source,) = records.read(tmp_path)
    assert source.authors["record"].unique_counts().to_list() == [99, 100, 377]
    assert not source.records["shortened"].any()


def test_a_merged_work_is_followed_and_a_lost_one_flagged(openalex, tmp_path, saved):
    openalex.papers = [Paper(1, authors=crowd(150)), Paper(2, authors=crowd(150))]
    openalex.faults["single"] = [
        Reply("", 301, {"Location": "/works/W2?select=id,authorships"}),
        None,
        Reply("", 404),
    ]
    fetch_openalex("coronary", tmp_path)
    (source,) = records.read(tmp_path)
    assert saved() == [1, 2]
    assert source.authors["record"].unique_counts().to_list() == [150, 100]
    assert source.records["shortened"].to_list() == [False, True]


def test_a_rerun_gets_only_what_is_new(openalex, tmp_path, saved):
    openalex.papers = made_up_papers(450)
    fetch_openalex("coronary", tmp_path)
    openalex.requests.clear()
    openalex.papers += [Paper(5), Paper(2000, entered=date(2013, 1, 1))]
    assert fetch_openalex("coronary", tmp_path) == Download(tmp_path, 452, 2, 450, 0)
    whole = [asked.get("filter") for asked in openalex.asked("list") if "title" in asked["select"]]
    assert whole[:2] == [None, None]
    assert whole[2].startswith("ids.openalex:") and len(whole) == 3
    assert saved() == [5, *range(1000, 1450), 2000]


def test_a_spent_budget_stops_at_once_and_the_next_day_goes_on(openalex, key, tmp_path, saved):
    openalex.papers, openalex.credits = made_up_papers(450), 25
    with pytest.raises(
        BudgetSpent, match=r"spent until \d\d:\d\d UTC.*Insufficient budget"
    ) as spent:
        fetch_openalex("coronary", tmp_path)
    assert (len(saved()), len(openalex.requests)) == (200, 3)
    assert ("openalex.org/settings/api-key" in str(spent.value)) == (not key)
    openalex.citation_era += 1
    openalex.credits = 30  # the three pages that remain
    assert fetch_openalex("coronary", tmp_path) == Download(tmp_path, 450, 250, 200, 0)
    assert saved() == list(range(1000, 1450))


def test_a_roster_is_finished_on_a_small_daily_budget(openalex, tmp_path, saved):
    roster = staff(openalex, tmp_path, 12)
    for _day in range(3):
        openalex.credits = 50
        with suppress(BudgetSpent):
            fetch_openalex(output=tmp_path / "out", roster=roster)
    assert saved(tmp_path / "out") == list(range(1, 13))


@pytest.mark.parametrize("mishap", ["cursor expires", "files deleted", "journal cut", "weeks pass"])
def test_resumes_whatever_happened_meanwhile(openalex, key, tmp_path, saved, mishap):
    openalex.papers, openalex.credits = made_up_papers(350), 30
    with pytest.raises(BudgetSpent):
        fetch_openalex("coronary", tmp_path)
    (journal,) = (path for path in tmp_path.glob(".fetch-*") if path.name != ".fetch-lock")
    if mishap == "cursor expires":
        openalex.cursor_era = "b"
    elif mishap == "files deleted":
        next(tmp_path.glob("*.gz")).unlink()
    elif mishap == "journal cut":
        journal.write_bytes(journal.read_bytes()[:-40])
    else:
        os.utime(journal, (0, 0))
        openalex.papers.append(Paper(1))  # before the saved cursor
    openalex.credits = 1000
    assert fetch_openalex("coronary", tmp_path).missing == 0
    assert saved() == sorted(paper.number for paper in openalex.papers)
    assert not journal.exists()


FAULTS = {
    "error under 200": Reply('{"error": "Search is overloaded"}'),
    "no results": Reply('{"meta": {"count": 3}}'),
    "work without an id": Reply('{"meta": {"count": 1}, "results": [{"id": null}]}'),
    "web page": Reply("<html>Maintenance</html>"),
    "403": Reply("", 403),
    "503": Reply("", 503, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
    "prepaid": Reply(
        "", 429, {"Retry-After": 1, "X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 9000}
    ),
    "cut off": lambda reply: Reply(reply.body[:-9]),
    "hang-up": lambda reply: Reply(reply.body, hangs_up=True),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_passing_faults_change_nothing(openalex, tmp_path, saved, fault):
    openalex.papers = [*made_up_papers(120), Paper(1, authors=crowd(101))]
    openalex.faults["list"] = [FAULTS[fault], None] * 3
    openalex.faults["single"] = [FAULTS[fault]]
    fetch_openalex("coronary", tmp_path)
    assert saved() == [1, *range(1000, 1120)]


def test_a_budget_without_retry_after_is_read_from_the_reset(openalex):
    openalex.faults["list"] = [
        Reply("", 429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 9000})
    ]
    with pytest.raises(BudgetSpent):
        count_openalex("coronary")


def test_a_short_retry_after_is_obeyed(openalex):
    openalex.faults["list"] = [Reply("", 429, {"Retry-After": 45})]
    assert count_openalex("coronary") == 0
    assert 45 <= openalex.clock() < 47


@pytest.mark.parametrize("cursor", [None, "*"])
def test_paging_that_ends_early_or_goes_round_is_an_error(openalex, tmp_path, monkeypatch, cursor):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)

    def astray(reply):
        return Reply(
            json.dumps(json.loads(reply.body) | {"meta": {"count": 250, "next_cursor": cursor}})
        )

    openalex.papers = made_up_papers(250)
    openalex.faults["list"] = [astray] * (2 if cursor else 1)
    with pytest.raises(CoscoutError, match="did not deliver 150 of 250"):
        fetch_openalex("coronary", tmp_path)
    assert fetch_openalex("coronary", tmp_path).downloaded == 150


def test_a_query_with_many_operators_goes_at_the_slower_pace(openalex, key, tmp_path):
    openalex.papers = made_up_papers(450)
    fetch_openalex(" OR ".join(["coronary", *"qxzjkw"]), tmp_path)
    assert openalex.too_fast == 0


@pytest.mark.parametrize(
    ("query", "stemmed", "exact"),
    [
        ("stents, coronary?", "stents coronary", None),
        ("coronary,type:book", "coronary type:book", None),
        ("!gout|asthma", "gout OR asthma", None),
        ("coronar*", None, "coronar*"),
        ('"heart failure" thromb* NOT mice', '"heart failure" NOT mice', "thromb*"),
    ],
)
def test_a_query_stays_one_search(openalex, query, stemmed, exact):
    count_openalex(query)
    (asked,) = openalex.asked("list")
    assert asked.get("search.title_and_abstract") == stemmed
    assert asked.get("search.title_and_abstract.exact") == exact
    assert "filter" not in asked


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("stent AND thromb*", [1]),
        ("stent OR thromb*", [1, 2, 3, 4]),
        ("(stent OR graft) thromb* NOT rat*", [1]),
        ("(stent OR thrombos*) AND (rat OR late)", [1, 3, 4]),
        ("late stent OR (graft* AND (rat OR mice))", [1, 3]),
        ("thromb* NOT late", [3]),
    ],
)
def test_a_wildcard_leaves_the_other_words_stemmed(openalex, tmp_path, saved, notes, query, hits):
    titles = ["Late thrombosis of stents", "Stents", "Thrombosed grafts in rats", "Late thrombosis"]
    openalex.papers = [Paper(number, title=title) for number, title in enumerate(titles, 1)]
    assert fetch_openalex(query, tmp_path).found == len(hits)
    assert (saved(), notes) == (hits, [])


@pytest.mark.parametrize("query", ["stent NOT rat*", "(a OR bcd*) " * 4])
def test_a_query_that_cannot_stay_stemmed_says_so(openalex, notes, query):
    count_openalex(query)
    assert len(openalex.requests) == 1
    assert "as it is typed" in str(notes)


def test_without_a_key_it_goes_past_the_deepest_page(openalex, tmp_path, saved, monkeypatch):
    monkeypatch.setattr("coscout.download.works.DEEPEST_PAGE", 2)
    openalex.papers, openalex.deepest = made_up_papers(750), 200
    assert fetch_openalex("coronary", tmp_path, years=(2008, 2013)).found == 750
    assert saved() == list(range(1000, 1750))


def test_a_day_too_deep_for_page_numbers_is_finished_with_a_key(openalex, tmp_path, monkeypatch):
    monkeypatch.setattr("coscout.download.works.DEEPEST_PAGE", 2)
    openalex.papers, openalex.deepest = [Paper(number) for number in range(1, 251)], 200
    with pytest.raises(CoscoutError, match="settings/api-key"):
        fetch_openalex("coronary", tmp_path)
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    assert fetch_openalex("coronary", tmp_path) == Download(tmp_path, 250, 50, 200, 0)


def test_a_long_roster_is_announced_and_each_search_brings_papers(openalex, tmp_path, saved, notes):
    roster, openalex.credits = staff(openalex, tmp_path, 120), 1000
    with pytest.raises(BudgetSpent):
        fetch_openalex(output=tmp_path / "out", roster=roster)
    assert "buys 100 searches, and these names take at least 120" in notes[0]
    assert (len(saved(tmp_path / "out")), openalex.too_fast) == (100, 0)
    openalex.credits = 200
    assert fetch_openalex(output=tmp_path / "out", roster=roster).found == 120


def test_a_new_account_keeps_to_its_pace(openalex, tmp_path, monkeypatch, notes):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    roster, openalex.is_new_account = staff(openalex, tmp_path, 130), True
    assert fetch_openalex(output=tmp_path / "out", roster=roster).found == 130
    assert openalex.too_fast == 1
    assert "new account" in str(notes)


@pytest.mark.parametrize(
    ("status", "wait", "advice", "requests"),
    [
        (504, 0, "It took too long. Narrow the query", 2),
        (503, 60, 'Anonymous "search" is paused. Use a free key', 1),
        (429, 60, "Too broad. Narrow the query", 1),
        (403, 0, "This needs an API key", 2),
    ],
)
def test_a_refusals_advice_is_passed_on_without_waiting(openalex, status, wait, advice, requests):
    body = json.dumps({"error": "Refused", "message": advice})
    openalex.faults["list"] = [Reply(body, status, {"Retry-After": wait})] * 7
    with pytest.raises(CoscoutError, match=advice) as failure:
        count_openalex("coronary")
    assert (len(openalex.requests), openalex.clock() < 2) == (requests, True)
    assert "again" not in str(failure.value)
    assert ("settings/api-key" in str(failure.value)) == ("key" in advice)


@pytest.mark.parametrize(
    ("query", "message"),
    [("coronary[mh]", "no field tags"), ("word " * 1800, "8190-byte"), ("gout", "finds nothing")],
    ids=["tag", "long", "no hits"],
)
def test_hopeless_queries_are_asked_at_most_once(openalex, tmp_path, query, message):
    with pytest.raises(CoscoutError, match=message):
        fetch_openalex(query, tmp_path)
    assert len(openalex.requests) <= 1


def test_no_hits_today_is_not_remembered(openalex, tmp_path):
    with pytest.raises(CoscoutError, match="finds nothing"):
        fetch_openalex("coronary", tmp_path)
    openalex.papers = [Paper(1)]
    assert fetch_openalex("coronary", tmp_path).downloaded == 1


def test_the_selected_fields_are_all_that_the_reader_uses(openalex, shared, tmp_path):
    export = shared / "exports/openalex_json/derived_works_2026_first40.jsonl"
    works = [json.loads(line) for line in export.read_bytes().splitlines()]

    def real(_):
        select = openalex.asked("list")[-1]["select"].split(",")
        results = [{name: work[name] for name in select} for work in works]
        return Reply(json.dumps({"meta": {"count": 40, "next_cursor": None}, "results": results}))

    openalex.faults["list"] = [real, real]
    fetch_openalex("anything", tmp_path)
    ours, theirs = (records.merge(records.read(path))[0] for path in (tmp_path, export))
    assert ours.papers.equals(theirs.papers)
    assert ours.authorships.equals(theirs.authorships)
