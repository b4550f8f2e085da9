"""A real scheduler and worker processes on loopback give what threads give."""

import ctypes
import sys
import warnings
from contextlib import contextmanager

import numpy as np
import polars as pl
import psutil
import pytest
from distributed import LocalCluster
from polars.testing import assert_frame_equal

from coscout import Project, link_features, progress
from coscout.blocks import cluster, map_blocks

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
pytestmark = pytest.mark.skipif(UNDER_WINE, reason="under Wine, Dask's cluster starts no worker")


@pytest.fixture(scope="module")
def workers():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as local:
        yield local


def tasks_run(workers):
    return workers.scheduler.n_tasks


def test_a_build_on_the_cluster_equals_one_on_threads(
    workers, demo_project, demo_files, coscout, tmp_path
):
    there, before = Project(tmp_path / "there"), tasks_run(workers)
    scheduler = ["--scheduler", workers.scheduler_address]
    assert coscout("build", *demo_files, "--project", there.path, *scheduler).status == 0
    assert tasks_run(workers) > before
    assert_frame_equal(there.authorships(), demo_project.authorships())
    assert_frame_equal(there.recommend_all(), demo_project.recommend_all(), check_exact=True)


def test_a_worker_killed_half_way_changes_nothing(workers, demo_project):
    victims = [workers.workers[0].pid]

    class Killer(progress.Listener):
        @contextmanager
        def task(self, label, total):
            yield lambda steps: victims and psutil.Process(victims.pop()).kill()

    with cluster(workers.scheduler_address), progress.listening(Killer()):
        advice = Project(demo_project.path).recommend_all()
    assert not victims
    assert_frame_equal(advice, demo_project.recommend_all(), check_exact=True)


def test_features_and_the_study_on_the_cluster_equal_those_on_threads(workers, demo_project):
    edges = pl.DataFrame(np.random.default_rng(1).integers(0, 3000, (20_000, 2)), ["u", "v"])
    before = tasks_run(workers)
    with cluster(workers.scheduler_address):
        features = link_features(edges)
        assert tasks_run(workers) > before
        study = demo_project.study()
    assert_frame_equal(features, link_features(edges), check_exact=True)
    assert study.summary() == demo_project.study().summary()


def test_large_arrays_stay_out_of_the_task_graph(workers):
    large = np.ones(2_000_000)
    with cluster(workers.scheduler_address), warnings.catch_warnings(action="error"):
        assert list(map_blocks(np.dot, large, [large, 2 * large])) == [2e6, 4e6]


def test_blocks_are_sent_again_when_all_who_held_the_data_have_died(workers):
    with cluster(workers.scheduler_address):
        results = map_blocks(np.add, 100, range(20))
        first = next(results)
        for nanny in workers.workers.values():
            psutil.Process(nanny.pid).kill()
        assert [first, *results] == list(range(100, 120))


def test_a_scheduler_without_workers_is_named_and_waited_for():
    notes = []

    class Starter(progress.Listener):
        def note(self, message):
            notes.append(message)
            idle.scale(1)

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with (
        LocalCluster(n_workers=0, processes=False, **options) as idle,
        progress.listening(Starter()),
        cluster(idle.scheduler_address),
    ):
        assert list(map_blocks(np.add, 1, [1, 2])) == [2, 3]
    assert len(notes) == 1 and f"dask worker {idle.scheduler_address}" in notes[0]
