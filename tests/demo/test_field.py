import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
import wosfile
from scipy import sparse

from coscout import CoscoutError, records
from coscout.demo import write_field
from coscout.demo.sampling import Urn, owners
from coscout.demo.teams import simulate


def contents(paths):
    return [path.read_bytes() for path in paths]


@pytest.fixture(scope="module")
def tables(demo_files):
    return records.merge(records.read(demo_files))[0]


def test_the_seed_decides_everything(tmp_path):
    first, again, other = (
        write_field(tmp_path / str(n), 200, seed) for n, seed in enumerate([3, 3, 4])
    )
    assert contents(first) == contents(again) != contents(other)


@pytest.mark.parametrize("papers", [1, 2, 3, 11, 200, 1001])
def test_any_size_is_web_of_science_text(tmp_path, papers):
    read = list(wosfile.records_from([str(path) for path in write_field(tmp_path, papers, papers)]))
    assert len({record["UT"] for record in read}) == len(read) == papers
    assert all(len(record["AU"]) == len(record["AF"]) > 0 for record in read)


def test_a_smaller_field_replaces_a_larger_one_and_nothing_else(tmp_path):
    write_field(tmp_path, 1001)
    (own := tmp_path / "synthetic-notes.txt").touch()
    assert {*write_field(tmp_path, 5), own} == set(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("papers", "seed"), [(0, 0), (2.5, 0), ("9", 0), (10**9, 0), (9, -1), (9, None)]
)
def test_nonsense_is_refused(tmp_path, papers, seed):
    with pytest.raises(CoscoutError):
        write_field(tmp_path, papers, seed)


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(CoscoutError, match="taken"):
        write_field(tmp_path / "taken", 5)


def test_it_says_that_it_is_synthetic_and_names_nothing_real(demo_files, tables):
    text = demo_files[0].read_text(encoding="utf-8")
    assert text.startswith("FN Synthetic field")
    assert set(re.findall(r"\b10\.\d+/[a-z]+", text)) == {"10.0000/synthetic"}
    assert tables.authorships["orcid"].drop_nulls().str.starts_with("0000-0000-").all()
    assert tables.authorships["email"].drop_nulls().str.ends_with(".example").all()


def test_the_reader_finds_everything(tables):
    truth = simulate(np.random.default_rng(1), 1500)
    assert (tables.papers.height, tables.authorships.height) == (1500, len(truth.person))
    assert tables.affiliations["country"].null_count() == 0
    assert tables.affiliations["authorship"].n_unique() > 0.9 * tables.authorships.height
    assert 0.02 < tables.authorships["orcid"].is_not_null().mean() < 0.1
    assert 120 < tables.papers["abstract"].str.count_matches(" ").mean() < 250


def test_references_point_to_earlier_years(tables):
    cited = tables.papers.select("year", doi="references").explode("doi")
    within = cited.join(tables.papers.select("doi", then="year"), on="doi")
    assert within.height > 1500
    assert within.filter(pl.col("then") >= pl.col("year")).is_empty()


def test_there_are_namesakes_and_name_variants(demo_files):
    read = wosfile.records_from([str(path) for path in demo_files])
    names = [name for record in read for name in record["AF"]]
    pairs = set(zip(names, simulate(np.random.default_rng(1), 1500).person, strict=True))
    assert sum(n > 1 for n in Counter(name for name, _ in pairs).values()) > 20
    assert sum(n > 1 for n in Counter(person for _, person in pairs).values()) > 100


def test_at_125000_papers_it_has_the_shape_of_the_original_study():
    field = simulate(np.random.default_rng(0), 125_000)
    sizes = np.diff(field.bounds)
    bylines = sparse.csr_array((np.ones(len(field.person)), (owners(sizes), field.person)))
    windows = [(first <= field.year) & (field.year <= first + 2) for first in (2008, 2011)]
    both = np.flatnonzero(bylines[windows[0]].sum(0) * bylines[windows[1]].sum(0))
    teams = [bylines[window & (sizes <= 100)][:, both] for window in windows]
    before, after = (team.T @ team > 0 for team in teams)
    two_hops = sparse.triu((before @ before) > before, 1)
    assert len(np.unique(field.person)) == pytest.approx(425_000, rel=0.05)
    assert len(both) == pytest.approx(50_000, rel=0.05)
    assert two_hops.nnz == pytest.approx(4e6, rel=0.15)
    assert 0.02 < two_hops.multiply(after).sum() / two_hops.nnz < 0.05
    assert np.median(sizes) < 10 < 200 < sizes.max()


def test_an_urn_draws_within_groups_by_weight():
    urn = Urn(np.array([10, 11, 12, 13]), np.array([2, 0, 2, 2]), np.array([1.0, 5, 3, 0]))
    drawn = urn.draw(np.random.default_rng(0), np.tile([0, 1, 2, 7], 4000)).reshape(-1, 4)
    assert [set(column) for column in drawn.T] == [{11}, {-1}, {10, 12}, {-1}]
    assert np.mean(drawn[:, 2] == 12) == pytest.approx(0.75, abs=0.03)
