"""What a check says of its lists and its years, in every form of its result."""

import subprocess
import sys
from datetime import date

import polars as pl
import pytest
from small import corpus_of, paper, project_of, room_for

from coscout import CoscoutError, Filters
from coscout.advice import check_conflicts
from coscout.names.match import NameMatcher
from coscout.records import read_table


def listed(folder, text, name="list.csv"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def test_names_in_an_unread_column_are_unchecked(clinic, tmp_path):
    sheet = listed(tmp_path, "Applicant,Sponsor\nAda Adason,Dev Devson\n")
    check = clinic.conflicts(sheet, ["Eli"])
    assert check.pairs["applicant", "result"].rows() == [
        ("Adason, Ada", "none found in this corpus"),
        ("Dev Devson", "unchecked"),
    ]
    assert "Sponsor, which was not read" in check.conflicts.filter(kind="unchecked")["note"].item()
    reviewers = clinic.experts("machine learning", no_conflicts_with=sheet)
    assert reviewers["author_id", "conflicts"].rows() == [("Eli", "unchecked against Dev Devson")]


@pytest.mark.parametrize(
    "line",
    [
        "Fay Fayson, Ada Adason",
        "Fay Fayson - Ada Adason",
        "Fayson, Fay, Adason, Ada",
        "Fay Fayson, Lund University, Ada Adason, Oslo University Hospital",
    ],
)
def test_a_second_person_on_a_line_is_checked(clinic, tmp_path, line):
    for applicants in listed(tmp_path, line), [line]:
        pairs = clinic.conflicts(applicants, ["Prof. Dr. med. Ben Benson, M.D."]).pairs
        assert pairs["applicant_id", "result"].rows() == [
            ("Fay", "none found in this corpus"),
            ("Ada", "conflict"),
        ]


def test_a_name_of_four_words_stays_one_person():
    corpus = corpus_of([paper(2020, "García López, Ana María", "López, García")])
    people = check_conflicts(
        corpus, ["García López, Ana María"], ["García López, Ana María"], 5
    ).people
    assert people["name"].to_list() == ["García López, Ana María"] * 2


def test_a_note_names_everyone_who_was_left_out(clinic, tmp_path, caplog):
    strangers = [f"Anne Nobody{letter}" for letter in "abcdefghijklmnopq"]
    roster = listed(tmp_path, "\n".join(["Name,Sponsor", "Eli Elison,Dev Devson", *strangers]))
    found = clinic.experts("machine learning", filters=Filters(roster=roster))
    assert found["author_id"].to_list() == ["Eli"]
    assert [name for name in [*strangers, "Dev Devson"] if name not in caplog.text] == []


def test_limits_are_checked_before_any_name_is_matched(clinic, tmp_path, monkeypatch):
    monkeypatch.setattr(NameMatcher, "people", lambda *_, **__: pytest.fail("a name was matched"))
    names = ["Ada Adason"] * 50_001
    file = listed(tmp_path, "\n".join(names))
    for ask in (
        lambda: clinic.conflicts(["Ben Benson"], names),
        lambda: clinic.conflicts(["Ben Benson"], file),
        lambda: clinic.experts("heart", no_conflicts_with=names),
        lambda: clinic.experts("heart", filters=Filters(roster=file)),
        lambda: clinic.experts("heart", filters=Filters(exclude=names)),
    ):
        with pytest.raises(CoscoutError, match="more than 50,000 people"):
            ask()
    with pytest.raises(CoscoutError, match="more than 4,000,000 pairs"):
        clinic.conflicts(names[:2001], names[:2001])


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    """A corpus that ends in 2013, but for one mistyped year."""
    papers = [
        paper(year, name, title="Gout in adults " + name)
        for year in range(2008, 2014)
        for name in "ab"
    ]
    return project_of([*papers, paper(2031, "c", title="Mistyped")], tmp_path_factory.mktemp("old"))


@pytest.mark.parametrize("ending", ["csv", "json", "parquet", "xlsx"])
@pytest.mark.parametrize(
    "words", ["conflicts --reviewers a --applicants a", "experts gout --no-conflicts-with a"]
)
def test_every_file_states_its_window(dated, coscout, tmp_path, words, ending):
    words = [listed(tmp_path, w, w) if len(w) == 1 else w for w in words.split()]
    output = tmp_path / f"out.{ending}"
    ran = coscout(*words, "-p", dated.path, "-o", output)
    table = {"json": pl.read_json, "parquet": pl.read_parquet}.get(ending, read_table)(output)
    since, until, caveat = table["since", "until", "caveat"].cast(pl.String).row(0)
    assert (since, until) == ("2009", "2013")
    assert "2009–2013" in ran.out + ran.err
    for told in caveat, ran.err:
        assert f"ends in 2013, {date.today().year - 2013} years before today" in told
        assert '"Mistyped" (2031)' in told


def test_a_present_corpus_has_no_caveat():
    places = {"a": "Lund University", "b": "Kyoto University"}
    authors = [{"name": name, "id": name, "affiliations": [at]} for name, at in places.items()]
    corpus = corpus_of([paper(date.today().year - 1, author) for author in authors])
    check = check_conflicts(corpus, ["a"], ["b"], 5)
    assert (check.caveats, len(check.conflicts)) == ((), 0)
    assert check.sheets()["conflicts"].is_empty()


@pytest.mark.parametrize("room", [100, 3000, 30_000])
def test_a_full_disk_under_a_workbook_is_a_plain_message(clinic, tmp_path, room):
    names = listed(tmp_path, "Ada\nBen\nGus\n" * 10)
    words = ["conflicts", "--applicants", names, "--reviewers", names, "-p", clinic.path]
    with room_for(room):
        ran = subprocess.run(
            [sys.executable, "-B", "-m", "coscout", *words, "-o", tmp_path / "out.xlsx"],
            capture_output=True,
            text=True,
            check=False,
        )
    assert (ran.returncode, ran.stderr.splitlines()[-1]) == (2, "File too large.")
    assert "Traceback" not in ran.stderr
    assert list(tmp_path.iterdir()) == [names]
