"""Subjects as clinicians put them."""

import csv

import numpy as np
import polars as pl
import pytest
from small import number, paper, project_of

from coscout import CoscoutError, Project
from coscout.advice.experts.scoring import score_texts
from coscout.advice.team.requirements import stated_requirements

ONJ = "Medication-related osteonecrosis of the jaw (MRONJ) followed extraction. MRONJ healed."
CAREERS = {
    "puncture": ("Headache after lumbar puncture", "Lumbar puncture was safe."),
    "infarct": ("Myocardial infarction in old age", "Myocardial infarction recurred."),
    "gio": ("Glucocorticoid-induced osteoporosis", "Glucocorticoids caused osteoporosis."),
    "necrosis": ("Steroid-induced osteonecrosis", "Steroid use was long."),
    "denosumab": ("Stopping denosumab", "Denosumab was stopped."),
    "alendronate": ("Alendronate for ten years", "Alendronate was taken weekly."),
    "jaw": ("Osteonecrosis of the jaw (ONJ)", ONJ),
    "glia": ("Microglia and plaques", "Microglia cleared them."),
    "gut": ("The gut microbiota in ageing", "The gut microbiota changed."),
    "cryo": ("Filaments by cryo-EM", "Cryo-electron microscopy (cryo-EM) resolved them."),
    "mri": ("MRI of the marrow", "Magnetic resonance imaging (MRI) showed fat."),
    "clast": ("Osteoclasts and resorption", "Osteoclasts fused."),
    "pet": ("Tau PET", "Positron emission tomography (PET) found tau. PET imaging is costly."),
}
CORAL = (
    "Marine heatwaves drive mass bleaching on tropical reefs. We surveyed coral colonies along the "
    "Great Barrier Reef for ten years and found that symbiont density changed with temperature, "
    "depth and age. Recovery was slow where algae had overgrown the skeletons of branching species."
)


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    papers = [
        paper(year, name, title=title, abstract=abstract)
        for name, (title, abstract) in CAREERS.items()
        for year in (2018, 2019, 2020)
    ]
    papers += [
        paper(2020, "syncope", title="A syncope attack", abstract="The spinal cord was spared."),
        paper(2020, *"abcde", title="Quercetin", abstract="It may alter the gut microbiome."),
        paper(2020, *"fghij", title="A survey of dental students", abstract="No PhD student came."),
        paper(
            2020,
            "fat",
            title="Adipose tissue",
            abstract="Cardiac output fell.",
            keywords=["GOUT", "adipose tissue"],
        ),
        paper(2020, "trial", title="Patients as participants", abstract="Patients participated."),
        paper(2020, "harm", title="Adverse events of romosozumab"),
        paper(2020, "side", title="Romosozumab on the left side"),
        paper(2020, "voice", title="The patient experience"),
        paper(2020, "stem", title="Stem cells"),
        paper(2020, "recall", title="Memory in mice"),
        paper(2020, "blood", title="Blood biomarkers", keywords=["blood biomarkers"]),
        paper(2020, "cost", title="Cost-effectiveness analysis of screening"),
    ]
    return project_of(papers, tmp_path_factory.mktemp("field"))


@pytest.mark.parametrize(
    ("text", "expert"),
    [
        ("spinal tap", "puncture"),
        ("heart attack", "infarct"),
        ("steroid induced osteoporosis", "gio"),
        ("Prolia", "denosumab"),
        ("bisphosphonates", "alendronate"),
        ("ONJ", "jaw"),
        ("mronj", "jaw"),
        ("osteonecrosis of the jaw", "jaw"),
        ("microgila", "glia"),
        ("gut microbiome", "gut"),
        ("I am a PhD student working on osteoclasts", "clast"),
    ],
)
def test_other_wording_finds_the_expert_and_nobody_else_as_a_match(field, text, expert):
    found = field.experts(text).filter(pl.col("match") != "weak")
    assert found["author_id", "matching_papers"].rows() == [(expert, 3)]


def test_what_was_understood_is_said(field, caplog):
    text = "microgila, spinal tap, xylophones"
    assert field.interpret(text).rows() == [
        ("microgila", "typo", "microglia", None),
        ("microglia", "concept", "Microglia", 3),
        ("spinal tap", "concept", "Spinal Puncture", 3),
        ("xylophones", "unmatched", None, 0),
    ]
    field.experts(text)
    assert caplog.messages == [
        "Read “microgila” as “microglia”.",
        "Searched for: “microglia” (3 papers); “spinal tap” as Spinal Puncture (3 papers).",
        "No paper here mentions “xylophones”.",
    ]


@pytest.mark.parametrize("text", [CORAL, "cardiac MRI"])
def test_it_is_said_first_that_nobody_is_a_real_match(field, caplog, text):
    assert set(field.experts(text)["match"]) == {"weak"}
    assert caplog.messages[0].startswith("Nobody here is a real match")


def test_a_known_subject_without_papers_is_named(field):
    with pytest.raises(CoscoutError, match=r"“Aricept” \(Donepezil\)"):
        field.experts("Aricept")


def test_partners_are_found_for_each_need(field):
    found = field.recommend("glia", needs="cryo-EM, health economics")
    assert set(found["candidate_id"]) == {"cryo", "cost"}
    assert field.recommend("glia", needs="gut microbiome")["candidate_id"].to_list() == ["gut"]
    about = "I am a PhD student working on osteoclasts"
    assert field.recommend_newcomer(about)["candidate_id"].to_list() == ["clast"]


def test_a_score_does_not_depend_on_who_else_is_scored(field):
    expertise = field._snapshot().expertise
    people = np.array([number(expertise.corpus, name) for name in ("gut", "a", "mri")])
    scores = score_texts(expertise, ["gut microbiome", "xylophone"], people)
    assert scores[0, 0] == field.experts("gut microbiome")["score"][0]
    assert scores[0, 1] == score_texts(expertise, ["gut microbiome"], people[1:2]).item() < 0.25
    assert not scores[1].any()


def test_an_editorial_counts_for_little(tmp_path):
    rows = [("Old, Ann", 2019, "Article"), ("New, Bo", 2020, "Editorial Material")]
    records = (f"PT J\nAF {a}\nTI Gout\nDT {kind}\nPY {y}\nUT WOS:{y}\nER\n" for a, y, kind in rows)
    (tmp_path / "wos.txt").write_text("FN Web of Science\nVR 1.0\n" + "\n".join(records), "utf-8")
    found = Project(tmp_path / "project").build(tmp_path / "wos.txt").experts("gout")
    assert found["name", "match"].rows() == [("Old, Ann", "fair"), ("New, Bo", "weak")]


def test_topics_are_the_authors_own(field):
    assert field.topics("fat")["topic"].to_list() == ["adipose tissue"]
    expertise = field._snapshot().expertise
    papers = expertise.corpus.papers_by(number(expertise.corpus, "gut"))
    assert expertise.topics_of_papers(papers).row(0) == ("gut microbiota", 3, 1)


@pytest.mark.parametrize(
    ("call", "required"),
    [
        (
            "Teams must include biostatistics and health economics.",
            ["biostatistics", "health economics"],
        ),
        (
            "Bring expertise in:\n• head and neck cancer\n• tau PET.\n\nThen gout.",
            ["head and neck cancer", "tau PET"],
        ),
        (
            "It should involve a statistician, and a\nhealth economist.",
            ["statistics", "health economics"],
        ),
        ("Expertise in cryo-EM is required. Letters of support are required.", ["cryo-EM"]),
        ("Bids must include a budget, a CV and a data management plan.", []),
        ("Bids should not include animal work.", []),
        ("Expertise in gout is essential and experience with MRI is desirable.", ["gout"]),
        ("Bids must address gout. Ideally they should include MRI.", ["gout"]),
        (
            "Teams must include gout, MRI, and PET, and work on sleep is excluded.",
            ["gout", "MRI", "PET"],
        ),
        ("Teams must include gout and must not include MRI.", ["gout"]),
    ],
)
def test_requirements_are_subjects_and_not_paperwork(field, call, required):
    assert stated_requirements(field._snapshot().expertise.index, call) == required


def test_every_requirement_is_a_row_and_rows_can_be_edited(field):
    call = (
        "We fund tau PET and PET imaging in people with osteonecrosis of the jaw. Studies "
        "of microglia are welcome too. Teams must include biostatistics and health economics."
    )
    team = field.team(call, 4)
    required = team.topics.filter("required")["topic", "covered"]
    assert required.rows() == [("biostatistics", False), ("health economics", True)]
    assert team.topics["topic"].str.contains("PET").sum() == 1
    edited = field.team(call, 5, require=["spinal tap"], ignore=["Biostatistics"])
    assert edited.coverage == pytest.approx(1)
    assert "puncture" in edited.members["author_id"]


@pytest.mark.parametrize(
    "exclusion",
    [
        "Research on microglia will not be funded.",
        "Studies of gout, microglia, and MRI are out of scope.",
        "We do not fund work on\nmicroglia.",
        "The following are not eligible:\n\n1. Gout.\n2. Microglia.\n\n",
        "Out of scope: gout; microglia.",
    ],
)
@pytest.mark.parametrize("opening", ["", "The deadline for submission is in the spring. " * 5])
def test_what_a_call_excludes_is_no_row_and_a_wish_is_not_required(
    field, caplog, opening, exclusion
):
    wish = "Experience with tau PET is desirable."
    call = f"{opening}Proposals must address osteoclasts. {exclusion} {wish}"
    team = field.team(call, 2)
    assert team.topics["topic", "required"].rows() == [("osteoclasts", True), ("tau PET", False)]
    assert set(team.members["author_id"]) == {"clast", "pet"}
    assert any("excludes" in note and "microglia" in note.lower() for note in caplog.messages)
    assert "glia" not in field.experts(call)["author_id"]


@pytest.mark.parametrize(
    "text", ["Bids that do not address microglia will not be funded.", "Microglia were excluded."]
)
def test_not_every_negation_excludes_its_subject(field, text):
    assert "glia" in field.experts(text)["author_id"]


def test_a_text_that_only_excludes_is_refused(field):
    with pytest.raises(CoscoutError, match="excludes it"):
        field.experts("Microglia are out of scope.")


def test_the_names_of_a_call_and_its_funder_are_no_topics(field):
    call = (
        "Joint Transnational Call: microglia\n\nThe Marlow Trust invites proposals on osteoclasts. "
    )
    call += "The deadline for submission is in the spring. " * 5
    assert set(field.needs(call)["topic"].str.to_lowercase()) == {"microglia", "osteoclasts"}


@pytest.mark.parametrize("text", ["patient and public involvement", "working memory"])
def test_a_concept_is_not_found_by_commonplace_words_or_a_part(field, text):
    assert field.interpret(text)["papers"].to_list() == [0]
    assert field.team("microglia", 2, require=[text]).uncovered == [text]


def test_a_concept_is_found_without_the_word_research(field):
    assert field.experts("stem cell research")["author_id"].to_list() == ["stem"]


def test_a_phrase_keeps_its_plain_noun(field):
    found = field.experts("side effects of romosozumab").filter(pl.col("match") != "weak")
    assert found["author_id"].to_list() == ["harm"]
    assert field.experts("patient experience")["author_id"].to_list() == ["voice"]


def test_without_a_real_match_the_fields_own_topics_are_suggested(field, caplog):
    field.recommend("glia", needs="blood test for osteoclasts")
    assert "“blood biomarkers”" in caplog.messages[-1].lower()
    with pytest.raises(CoscoutError, match=r"(?i)“blood biomarkers”"):
        field.experts("blood test")
    caplog.clear()
    field.experts("osteoclasts")
    assert "own topics" not in caplog.text


def test_a_sheet_of_questions_is_answered_row_by_row(field, coscout, tmp_path):
    sheet = tmp_path / "questions.csv"
    sheet.write_text("Our questions\n\nID;Text\nq1;Prolia\nq2;xylophone\nq3;\nq4;ONJ\n", "utf-8")
    ran = coscout(
        "experts", "--each", sheet, "--top", 1, "-p", field.path, "-o", tmp_path / "a.csv"
    )
    header, *rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert header[:3] == ["query", "rank", "author_id"]
    assert [row[:3] for row in rows] == [["q1", "1", "denosumab"], ["q4", "1", "jaw"]]
    assert "without an answer: q2; q3." in ran.err
    assert "--each" in coscout("experts", "--file", sheet, "-p", field.path).err
