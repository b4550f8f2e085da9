"""Whatever happens to a writer, the project opens as the old state or the new."""

import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from small import paper, project_of, room_for, write_jsonl

from coscout import Project
from coscout.files.atomic import disk_errors
from coscout.project.manifest import Manifest

OLD = [paper(2019, "ann", "bo"), paper(2020, "bo", "cy")]
NEW = [paper(2021, "cy", "di")]
KILLED = 9  # in place of a signal: the process ends at once, and cleans nothing up

# Runs a command line, and sends itself a signal just before its Nth change to the project's files.
INTERRUPTED = """
import os, signal, sys
from coscout.cli import main
project, number, moment = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
changes, KILLED = 0, 9
def watch(event, arguments):
    global changes
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    moves = event in ("os.mkdir", "os.rename", "shutil.rmtree")
    if (writes or moves) and project in str(arguments[0]):
        changes += 1
        if changes == moment:
            os._exit(KILLED) if number == KILLED else signal.raise_signal(number)
sys.addaudithook(watch)
sys.argv = ["coscout", *sys.argv[4:], "--project", project]
try:
    main()
finally:
    print(changes)
"""


def interrupted(project, number, moment, *words):
    arguments = map(str, [project.path, int(number), moment, *words])
    command = [sys.executable, "-c", INTERRUPTED, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def people(project):
    return " ".join(Project(project.path).authors()["author_id"])


def leftovers(project):
    manifest = Manifest.read(project.path)
    parts = [*manifest.parts.values(), *(source.part for source in manifest.sources.values())]
    found = {*project.path.glob("parts/*"), *project.path.glob(".draft*")}
    return found - {project.path / part.folder for part in parts}


@pytest.fixture
def fresh(tmp_path_factory):
    return lambda: Project(project_of(OLD, tmp_path_factory.mktemp("faults")).path)


@pytest.fixture
def new(tmp_path):
    return write_jsonl(tmp_path / "new.jsonl", NEW)


@pytest.mark.parametrize("change", ["build", "correction"])
def test_a_killed_writer_leaves_the_old_state_or_the_new(fresh, new, change):
    words, after = {
        "build": (["build", new], "ann bo cy di"),
        "correction": (["authors", "hide", "ann"], "bo cy"),
    }[change]
    changes = int(interrupted(fresh(), 0, 0, *words).stdout.split()[-1])
    seen = set()
    for moment in [2, *random.Random(1).sample(range(3, changes), 5), changes]:
        project = fresh()
        assert interrupted(project, KILLED, moment, *words).returncode == KILLED
        seen.add(people(project))
        Project(project.path).build(new)
        assert not leftovers(project)
    assert seen == {"ann bo cy", after}


def test_ctrl_c_ends_cleanly(fresh, new):
    project = fresh()
    ran = interrupted(project, signal.SIGINT, 30, "build", new)
    assert ran.returncode == 130
    assert "Traceback" not in ran.stderr
    assert (people(project), leftovers(project)) == ("ann bo cy", set())


@pytest.mark.parametrize("room", [600, 2500, 4000])
def test_a_write_that_fails_leaves_the_old_state(fresh, new, coscout, room):
    project = fresh()
    with room_for(room):
        ran = coscout("build", new, "--project", project.path)
    assert ran.status == 2
    assert "too large" in ran.err
    assert (people(project), leftovers(project)) == ("ann bo cy", set())


def test_writers_at_once_lose_nothing(fresh, new, tmp_path):
    project = fresh()
    more = write_jsonl(tmp_path / "more.jsonl", [paper(2022, "ed")])
    lines = [["build", new], ["build", more], ["authors", "hide", "ann"]]
    with ThreadPoolExecutor(3) as pool:
        ran = list(pool.map(lambda words: interrupted(project, 0, 0, *words), lines))
    assert [done.returncode for done in ran] == [0, 0, 0]
    assert people(project) == "bo cy di ed"


def test_a_reader_keeps_its_state_through_rebuilds(fresh, new):
    project = fresh()
    state = project._snapshot()
    Project(project.path).build(new).build(retrain=True)
    assert len(state.corpus.papers) == 2  # first read from disk only now
    assert project.summary().papers == 3


def test_readers_never_fail_while_a_writer_works(fresh, new):
    project, done = fresh(), threading.Event()

    def keep_reading():
        seen = set()
        while not done.is_set():
            seen.add(people(project))
        return seen

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(keep_reading)
        try:
            for _ in range(3):
                project.build(new).build(remove=new.name)
        finally:
            done.set()
    assert reader.result() == {"ann bo cy", "ann bo cy di"}


def test_numpy_s_words_for_a_full_disk_become_the_usual_error():
    with pytest.raises(OSError, match="No space left"), disk_errors():
        raise OSError("54494 requested and 10208 written")


def test_worker_processes_end_with_a_killed_parent():
    waiting = """
import os, time
from coscout.blocks import map_blocks
for pid in map_blocks(lambda _, block: os.getpid(), None, range(9), processes=True):
    print(pid, flush=True)
    time.sleep(60)
"""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"COSCOUT_THREADS": "2"}
    with subprocess.Popen([sys.executable, "-c", waiting], env=environment, **options) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.communicate(timeout=30)  # the pipe closes only when every worker has ended
