"""What holds for either service: rosters, keys, bad requests, and every kind of interruption."""

import errno
import gzip
import logging
import os
import random
import socket
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pytest
from services import KEY, Author, Paper, Reply, made_up_papers

from coscout import CoscoutError, Project, download, progress
from coscout.download.eutils import PUBMED
from coscout.download.works import OPENALEX

ORCID = "0000-0002-1825-0097"
ALL = list(range(1000, 1900))


@pytest.fixture(params=["pubmed", "openalex"])
def name(request):
    return request.param


@pytest.fixture
def server(request, name, monkeypatch):
    monkeypatch.setattr("coscout.download.batches.BATCH_RECORDS", 200)
    server = request.getfixturevalue(name)
    server.papers = made_up_papers(len(ALL))
    return server


@pytest.fixture
def fetch(name):
    return getattr(download, f"fetch_{name}")


@pytest.fixture
def provider(name):
    return {"pubmed": PUBMED, "openalex": OPENALEX}[name]


def test_without_a_mock_tests_connect_to_nothing(fetch, provider, tmp_path, monkeypatch):
    monkeypatch.setattr("httpx.Client", None)
    assert os.environ[provider.address_variable] == "off"
    with pytest.raises(CoscoutError, match="switched off"):
        fetch("coronary", tmp_path)


def test_an_unreachable_service_is_reported_at_once(server, fetch, provider, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(provider.address_variable, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(CoscoutError, match=r"Cannot reach \w+ at 127\.0\.0\.1"):
            fetch("coronary", tmp_path)
    assert server.clock() == 0


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": None},
        {"query": "  "},
        {"query": 7},
        {"query": "a) OR (b"},
        {"query": '"coronary'},
        {"query": "x" * 30_000},
        {"years": (2013, 2008)},
        {"years": "2008-2013"},
        {"years": (2008.5, 2013)},
        {"years": True},
        {"output": 3},
        {"output": __file__},
        {"roster": "no such file.csv"},
        {"roster": [3]},
    ],
    ids=lambda arguments: repr(arguments)[:30],
)
def test_nonsense_is_refused_before_any_request(server, fetch, tmp_path, arguments):
    with pytest.raises(CoscoutError):
        fetch(**{"query": "coronary", "output": tmp_path / "out"} | arguments)
    assert not server.requests
    assert not (tmp_path / "out").exists()


def test_a_roster_gets_each_persons_papers_without_the_crowd(server, fetch, tmp_path, saved, notes):
    def papers(first, count, *author):
        return [
            Paper(n, title="Gout", authors=(Author(*author),)) for n in range(first, first + count)
        ]

    wanted = [
        *papers(1, 2, "Böll", "Bruno"),
        *papers(3, 1, "Böll", "B"),
        *papers(4, 2, "Maiden", "Mia", ORCID),
        *papers(6, 2, "Wang", "Yilin"),
        *papers(8, 2, "Li", "Wei", "", "Qinglu University"),
    ]
    server.papers = [*wanted, *papers(100, 1001, "Wang", "Y"), *papers(2000, 5001, "Li", "Wei")]
    (roster := tmp_path / "staff.csv").write_text(
        f"Name;ORCID;Organisation\nBruno Böll;;\n;{ORCID};\nWang, Yilin;;\n"
        "LI, WEI;;Qinglu University\nWei Li;;\nNobody) OR (gout, Nora;;\n",
        encoding="utf-8",
    )
    fetch(output=tmp_path / "out", roster=roster)
    assert saved(tmp_path / "out") == list(range(1, 10))
    assert "may be missed: Wang, Yilin; LI, WEI." in str(notes)
    assert "(add an ORCID or organisation): Wei Li." in str(notes)
    assert "or add an ORCID): Nobody" in str(notes)


def test_the_key_is_used_and_shows_nowhere(
    server, fetch, provider, tmp_path, monkeypatch, caplog, notes
):
    monkeypatch.setenv(provider.key_variable, KEY)
    caplog.set_level(logging.DEBUG)
    echo = Reply(f'{{"error": "Trouble with {KEY}"}}')
    server.faults["efetch"], server.faults["list"] = [None, *[echo] * 7], [None, None, *[echo] * 7]
    with pytest.raises(CoscoutError, match="Trouble with <key>") as failure:
        fetch("coronary", tmp_path)
    files = [
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes()
        for p in tmp_path.iterdir()
    ]
    shown = [caplog.text, notes, server.addresses, files, traceback.format_exception(failure.value)]
    assert "HTTP Request" in caplog.text
    assert KEY not in repr(shown)


@pytest.mark.parametrize("key", ["wrong0key", "wrong0key\nand more", "wrong0kéy"])
def test_a_bad_key_is_named_by_its_variable(server, fetch, provider, tmp_path, monkeypatch, key):
    monkeypatch.setenv(provider.key_variable, key)
    with pytest.raises(CoscoutError, match=provider.key_variable) as failure:
        fetch("coronary", tmp_path)
    assert "wrong0" not in str(failure.value)
    assert len(server.requests) <= 1


class Cancelled(Exception):
    pass


class Impatient(progress.Listener):
    """Cancels a task whose label begins so, once it has done some steps."""

    def __init__(self, *labels, after=0):
        self.labels, self.left = labels, after

    @contextmanager
    def task(self, label, total):
        def advance(steps):
            self.left -= steps
            if self.left < 0 or (self.left == 0 and label.startswith("Waiting for")):
                raise Cancelled

        yield advance if label.startswith(self.labels) else lambda steps: None


def test_a_cancelled_fetch_keeps_what_has_arrived(server, fetch, tmp_path, saved):
    with progress.listening(Impatient("Downloading", "Going", after=50)), pytest.raises(Cancelled):
        fetch("coronary", tmp_path)
    kept = len(saved())
    assert 0 < kept < len(ALL)
    assert fetch("coronary", tmp_path).already_there == kept
    assert saved() == ALL


def test_a_long_pause_can_be_cancelled(server, fetch, tmp_path):
    server.faults["esearch"] = server.faults["list"] = [Reply("", 429, {"Retry-After": 100})]
    with progress.listening(Impatient("Waiting")), pytest.raises(Cancelled):
        fetch("coronary", tmp_path)
    assert server.clock() < 1


def test_a_hanging_request_can_be_cancelled(server, fetch, tmp_path):
    hanging, released = threading.Event(), threading.Event()

    class Cancelling(progress.Listener):
        def check(self):
            if hanging.is_set():
                raise Cancelled

    def hang(reply):
        hanging.set()
        released.wait(30)
        hanging.clear()
        return reply

    server.faults["esearch"] = server.faults["list"] = [hang]
    with progress.listening(Cancelling()), pytest.raises(Cancelled):
        fetch("coronary", tmp_path)
    assert hanging.is_set()
    released.set()


def test_dois_bring_their_own_papers_once(server, name, fetch, tmp_path, saved, notes, coscout):
    dois = [*(paper.doi for paper in server.papers[:120]), "10.5555/hl.1500-erratum"]
    (listed := tmp_path / "dois.txt").write_text("\n".join(dois), "utf-8")
    ran = coscout("fetch", name, "--dois", listed, "--output", tmp_path / "out")
    assert "120 downloaded" in ran.out
    assert "no record for 1 of 121 DOIs: 10.5555/hl.1500-erratum" in ran.err
    server.requests.clear()
    assert fetch(output=tmp_path / "out", dois=dois[:120]).already_there == 120
    assert (saved(tmp_path / "out"), server.requests) == (ALL[:120], [])


def test_a_project_knows_the_query_of_each_batch(server, fetch, provider, tmp_path):
    fetch("calcium", tmp_path / "out", years=(2009, 2010))
    fetch("plaque", tmp_path / "out")
    sources = Project(tmp_path / "project").build(tmp_path / "out").sources().sort("query")
    assert sources["service", "query", "from_year", "to_year", "downloaded"].rows() == [
        (provider.name, "calcium", 2009, 2010, date.today()),
        (provider.name, "plaque", None, None, date.today()),
    ]


def test_two_fetches_into_one_folder_take_turns(server, fetch, tmp_path, saved):
    server.polices_pace = False
    busy, go_on = threading.Event(), threading.Event()

    def hold(reply):
        busy.set()
        go_on.wait(30)
        return reply

    server.faults["efetch"] = server.faults["list"] = [hold]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(fetch, "coronary", tmp_path)
        busy.wait(30)
        second = pool.submit(fetch, "coronary", tmp_path)
        with progress.listening(Impatient("Waiting for another")), pytest.raises(Cancelled):
            fetch("coronary", tmp_path)
        go_on.set()
    assert (first.result().downloaded, second.result().already_there) == (len(ALL), len(ALL))
    assert saved() == ALL


@pytest.mark.parametrize("room", [0, 1, 2])
def test_a_full_disk_loses_and_doubles_nothing(server, fetch, tmp_path, monkeypatch, saved, room):
    write, batches = Path.write_bytes, iter(range(room))

    def write_until_full(path, content):
        if next(batches, None) is None:
            write(path, content[:100])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(CoscoutError, match="No space left"):
        patch.setattr(Path, "write_bytes", write_until_full)
        fetch("coronary", tmp_path)
    assert len(list(tmp_path.glob("*.gz"))) == room
    fetch("coronary", tmp_path)
    assert saved() == ALL


def test_deleted_and_damaged_batches_are_fetched_again(server, fetch, tmp_path, saved, notes):
    fetch("coronary", tmp_path)
    deleted, damaged, *_ = sorted(tmp_path.glob("*.gz"))
    deleted.unlink()
    damaged.write_bytes(damaged.read_bytes()[:-20])
    fetch("coronary", tmp_path)
    assert saved() == ALL
    assert f"{damaged} is damaged" in str(notes)


# Forks a fetch for each moment, and kills it after that many lines of its bookkeeping. Only the
# first two visits to a line count, so that the moments spread over all the steps.
KILLER = """
import collections, os, signal, sys, traceback
import filelock, httpx
from coscout import download
from coscout.download import service, batches

name, folder, *moments = sys.argv[1:]
service.sleep, batches.BATCH_RECORDS = lambda seconds: None, 200
visits = collections.Counter()

def trace(frame, event, arg):
    global left
    ours = ("batches.py", "journal.py", "atomic.py", name + ".py")
    if not frame.f_code.co_filename.endswith(ours):
        return None
    visits[place := (frame.f_code, frame.f_lineno)] += 1
    left -= visits[place] <= 2
    if left < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return trace

for number, left in enumerate(map(int, moments)):
    if os.fork() == 0:
        sys.settrace(trace)
        getattr(download, "fetch_" + name)("coronary", f"{folder}/{number // 2}")
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_kills_at_seeded_moments_lose_and_double_nothing(server, fetch, name, tmp_path, saved):
    server.polices_pace = False
    moments = random.Random(4).sample(range(30, {"pubmed": 139, "openalex": 211}[name]), 8)
    command = [sys.executable, "-c", KILLER, name, tmp_path, *map(str, moments)]
    statuses = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert set(statuses) <= {"0", "-9"}
    assert statuses.count("-9") > len(moments) / 2
    for number in range(len(moments) // 2):  # each folder has seen two kills
        folder = tmp_path / str(number)
        if list(folder.glob("[!.]*.gz")):
            assert len(saved(folder)) == len(set(saved(folder)))
        assert fetch("coronary", folder).missing == 0
        assert saved(folder) == ALL
        assert {path.name for path in folder.glob(".*")} == {".fetch-lock", ".fetches.json"}


def test_the_command_fetches_into_a_folder_named_after_the_query(
    server, name, coscout, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    words = "fetch", name, "coronary", "--years", "2008-2013"
    assert "finds 900 " in coscout(*words, "--count").out
    ran = coscout(*words)
    assert ran.out.splitlines() == [
        "Found 900 records: 900 downloaded.",
        f'Next: coscout build "{name}-coronary-2008-2013"',
    ]
    assert ("disclaimer" in ran.err) == (name == "pubmed")
    assert "900 already there" in coscout(*words).out
    assert "Passed over" not in "".join(
        vars(coscout("inspect", f"{name}-coronary-2008-2013"))[s] for s in ("out", "err")
    )


@pytest.mark.parametrize("words", [[], ["gout"], ["--count"], ["coronary", "--years", "recent"]])
def test_the_command_answers_a_mistake_with_status_2(server, name, coscout, tmp_path, words):
    ran = coscout("fetch", name, *words, "--output", tmp_path)
    assert (ran.status, ran.out) == (2, "")


def test_the_command_restores_the_quotes_that_the_shell_took(pubmed, coscout):
    coscout("fetch", "pubmed", "heart failure", "AND", "gout", "--count")
    assert pubmed.asked("esearch")[0]["term"] == '"heart failure" AND gout'
