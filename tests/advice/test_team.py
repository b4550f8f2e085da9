from itertools import combinations

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from coscout import CoscoutError, Filters
from coscout.advice.team.objective import PENALTY, Objective

CALL = (
    "We invite proposals on machine learning for atrial fibrillation after kidney transplantation, "
    "with a work package on health economics. Awards are for up to three years and may pay for "
    "staff and travel. Closing date: 30 June. Informal enquiries go to the grants office."
)


def random_objective(seed, people=14):
    rng = np.random.default_rng(seed)
    tie = np.triu(rng.random((people, people)) * (rng.random((people, people)) < 0.2), 1) / 5
    apart = np.triu(rng.random((people, people)) < 0.03, 1)
    return Objective(
        rng.random((people, 8)) * (rng.random((people, 8)) < 0.3) / 8,
        rng.random(people) / 15,
        tie + tie.T,
        apart | apart.T,
        rng.integers(-1, 4, people),
        organisations=seed % 4,
        wanted=np.arange(people) >= people - 2 if seed % 3 == 0 else None,
    )


def slow_worth(objective, team):
    if any(objective.apart[pair] for pair in combinations(team, 2)):
        return -np.inf
    places = {objective.places[member] for member in team} - {-1}
    broken = max(objective.organisations - len(places), 0)
    broken += objective.wanted is not None and not any(objective.wanted[member] for member in team)
    return (
        sum(max(theme[member] for member in team) for theme in objective.cover.T)
        + sum(objective.merit[a] + max(objective.tie[a, b] for b in team) for a in team)
        - PENALTY * broken
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_search_is_within_five_percent_of_the_optimum(seed):
    objective, fixed = random_objective(seed), [0][: seed % 2]
    team = objective.choose(fixed, 4)
    teams = (t for t in combinations(range(14), 4) if set(fixed) <= set(t))
    assert len(set(team)) == 4
    assert objective.value(team) == pytest.approx(slow_worth(objective, team))
    assert objective.value(team) >= 0.95 * max(slow_worth(objective, t) for t in teams)
    for seat, stand_in in enumerate(objective.stand_ins(team)):
        if stand_in is not None:
            assert stand_in not in team
            assert slow_worth(objective, [*team[:seat], stand_in, *team[seat + 1 :]]) > 0


def test_a_call_is_split_into_topics_without_its_small_print(clinic):
    assert set(clinic.needs(CALL)["topic"]) == {
        "machine learning",
        "atrial fibrillation",
        "kidney transplantation",
        "health economics",
    }


def test_a_team_covers_what_it_can_and_names_the_rest(clinic):
    team = clinic.team(CALL, 3)
    assert sorted(topic for covers in team.members["covers"] for topic in covers) == [
        "atrial fibrillation",
        "kidney transplantation",
        "machine learning",
    ]
    assert team.uncovered == ["health economics"]
    assert team.topics.filter(topic="kidney transplantation")["author_id"].item() == "Fay"
    assert len(team.ties) == 3


def test_a_lead_keeps_their_partners_unless_coverage_comes_first(clinic):
    near = clinic.team(CALL, 2, lead="Ada", cover_first=False)
    assert near.members["author_id", "role"].rows() == [("Ada", "lead"), ("Ben", None)]
    assert near.ties["joint_papers", "last_year"].rows() == [(4, 2020)]
    wide = clinic.team(topics=["atrial fibrillation", "kidney transplantation"], size=2, lead="Ada")
    assert wide.members["author_id"].to_list() == ["Ada", "Fay"]
    assert wide.coverage == 1
    assert clinic.team(CALL, 2, lead="Ada").coverage > near.coverage


def test_pin_swap_and_drop(clinic):
    topics = ["atrial fibrillation", "machine learning"]
    pinned = clinic.team(topics=topics, size=3, include=["Fay", "Ben"])
    assert pinned.members["author_id"].to_list() == ["Fay", "Ben", "Eli"]
    swapped = clinic.team(topics=topics, size=3, include=["Fay", "Ben"], exclude="Eli")
    assert swapped.members["author_id"][2] in {"Cleo", "Dev"}
    dropped = clinic.team(topics=topics, size=2, include=["Fay", "Ben"])
    assert dropped.uncovered == ["machine learning"]


def test_conditions_are_met(clinic):
    members = clinic.team(CALL, 4, min_organisations=4, early_career=True).members
    assert members["organisation"].n_unique() == 4
    assert members.filter("early_career")["author_id"].to_list() == ["Ivy"]


def test_a_small_roster_gives_a_smaller_team_and_says_so(clinic, tmp_path, caplog):
    (tmp_path / "staff.csv").write_text("Surname,First name\nFayson,Fay\nDevson,Dev\n", "utf-8")
    team = clinic.team(CALL, 5, filters=Filters(roster=tmp_path / "staff.csv"))
    assert set(team.members["author_id"]) == {"Fay", "Dev"}
    assert team.members["stand_in"].null_count() == 2
    assert "Only 2" in caplog.text


def test_a_text_without_topics_still_gets_a_team(clinic):
    team = clinic.team("outcomes", 1)
    assert len(team.members) == 1
    assert team.topics.is_empty()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 0}, "size"),
        ({"size": 31}, "size"),
        ({"size": 1, "lead": "Ada", "include": ["Ben"]}, "team of 1"),
        ({"lead": "Ada", "exclude": ["Ada"]}, "both"),
        ({"size": 3, "min_organisations": 4}, "organisations"),
        ({"size": 6, "min_organisations": 5}, "4 of the 5"),
        ({"early_career": True, "exclude": ["Ivy"]}, "early-career"),
        ({"topics": [" "]}, "Say what"),
        ({"topics": [7]}, "Say what"),
        ({"filters": Filters(other_organisation=True)}, "lead"),
    ],
)
def test_an_impossible_brief_is_explained(clinic, options, cause):
    with pytest.raises(CoscoutError, match=cause):
        clinic.team(CALL, **options)


def test_the_commands_read_a_call_from_a_file(clinic, coscout, tmp_path):
    call = tmp_path / "call.txt"
    call.write_text(CALL, "utf-16")
    assert "Fayson, Fay" in coscout("experts", call, "-p", clinic.path).out
    ran = coscout("team", "--file", call, "--size", 3, "-p", clinic.path)
    assert "Not covered: health economics." in ran.out
    coscout("team", call, "-p", clinic.path, "-o", tmp_path / "team.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "team.xlsx")
    assert book.sheet_names == ["members", "topics", "ties"]


@pytest.mark.parametrize(("name", "cause"), [("gone.txt", "no file"), ("call.doc", "plain text")])
def test_a_file_name_is_never_searched_for(clinic, coscout, name, cause):
    ran = coscout("experts", name, "-p", clinic.path)
    assert ran.status == 2
    assert cause in ran.err


def test_a_roster_says_who_publishes_from_elsewhere(clinic, coscout, tmp_path):
    rows = "Name,Institution\nEli Elison,Univ Leeds\nCleo Cleoson,Univ Lund\n"
    (tmp_path / "staff.csv").write_text(rows, "utf-8")
    ran = coscout("team", "machine learning", "--roster", tmp_path / "staff.csv", "-p", clinic.path)
    assert "meant: Eli Elison (as Elison, Eli: the name fits, never at Univ Leeds)." in ran.err
