"""Nothing after the cutoff reaches a model, not even through who is who."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from small import paper, project_of

from coscout.demo import write_field
from coscout.records import merge, read

CUTOFF = 2010


def as_papers(records):
    """Records in the plain format, without author ids."""
    places = records.affiliations.group_by("authorship").agg("address")
    bylines = records.authorships.with_row_index("authorship").join(
        places, "authorship", "left", maintain_order="left"
    )
    author = pl.struct("name", "orcid", affiliations="address")
    authors = bylines.group_by("paper", maintain_order=True).agg(authors=author)["authors"]
    fields = "year", "title", "abstract", "venue", "keywords", "references"
    return records.papers.select(*fields, authors, id="paper_id").to_dicts()


def exported(project, folder, **options):
    """Every table but the answers, with people numbered in order: their ids are arbitrary."""
    project.task(CUTOFF, output=folder, **options)
    read_file = {".csv": pl.read_csv, ".parquet": pl.read_parquet}
    tables = {f.name: read_file[f.suffix](f) for f in folder.iterdir() if f.suffix in read_file}
    ids = tables["people.csv"]["author_id"]
    numbered = pl.col("^(author_id|candidate_id|u|v)$").replace_strict(ids, range(len(ids)))
    return {name: table.with_columns(numbered) for name, table in tables.items()}


def test_nothing_after_the_cutoff_reaches_the_exported_task(tmp_path):
    papers = as_papers(merge(read(write_field(tmp_path / "exports", 1200, 1)))[0])
    past, later = ([p for p in papers if (p["year"] > CUTOFF) == side] for side in (False, True))
    # Other later papers, which would also tell that two people of the past are one.
    place, orcid = {"affiliations": ["Univ Oslo, Oslo, Norway"]}, {"orcid": "0000-0002-1825-0097"}
    before, after = ({"name": name} | place for name in ("Quist, Ingrid", "Berg, Ingrid"))
    past += [paper(2009, before, {"name": "Dahl, Ola"}), paper(2010, after | orcid)]
    other = [*later[::3], paper(2011, before | orcid, {"name": "Dahl, Ola"})]
    projects = []
    for name, future in (("one", later), ("other", other)):
        (tmp_path / name).mkdir()
        projects.append(project_of(past + future, tmp_path / name))
    first, second = (exported(p, p.path.parent / "task") for p in projects)
    assert len(first) == 6 and first["candidates.parquet"].width > 50
    for name, table in first.items():
        assert len(table)
        assert_frame_equal(table, second[name], check_exact=True)
    leaky = [p.task(CUTOFF, freeze_identity=False).past.people["papers"] for p in projects]
    assert not leaky[0].equals(leaky[1]), "the later papers must matter to who is who"


def test_the_frozen_past_keeps_ids_and_corrections(own_project, caplog):
    people = own_project.task(CUTOFF).past.people
    assert people["author_id"].is_in(own_project.authors()["author_id"].implode()).mean() > 0.97
    early = own_project.authors().filter(pl.col("last_year") <= CUTOFF, papers=1)
    one, other = early["author_id"][0], early["author_id"][-1]
    hidden = people.sort("papers")["author_id"][-1]
    merged = own_project.merge(one, other).author_ids[0]
    own_project.hide(hidden)
    own_project.hide(own_project.authors().sort("first_year")["author_id"][-1])
    task = own_project.task(CUTOFF)
    assert task.past.people.filter(author_id=merged)["papers"].item() == 2
    past = task.past
    for table in (
        past.people,
        past.authorships,
        past.edges,
        past.training,
        past.candidates,
        task.answers,
    ):
        assert not table.select(pl.any_horizontal(pl.col(pl.String) == hidden).any()).item()
    assert "waits" not in caplog.text


@pytest.mark.parametrize("frozen", [True, False])
def test_the_answers_score_full_marks_and_the_result_says_what_was_known(demo_project, frozen):
    options = {"sample": 300, "freeze_identity": frozen}
    oracle = demo_project.task(CUTOFF, **options).answers.with_columns(score=1)
    result = demo_project.backtest(CUTOFF, models={"oracle": oracle}, **options)
    assert result.scored == oracle["author_id"].n_unique()
    assert result.models.filter(model="oracle")["ndcg"].item() > 0.99
    assert ("not even through who is who" in result.caveats[-1]) == frozen
