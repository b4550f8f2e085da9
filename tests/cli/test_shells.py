"""A command line means the same in every shell, and so does what it prints."""

import os
import subprocess
import sys

from small import paper, project_of, write_jsonl

from coscout import Project


def command(*words, **options):
    return subprocess.run([sys.executable, "-m", "coscout", *words], capture_output=True, **options)


def test_wildcards_name_files(tmp_path, coscout):
    (folder := tmp_path / "exports [2020]").mkdir()
    for name in ("a1", "a2", "b1"):
        write_jsonl(folder / f"{name}.jsonl", [paper(2020, name)])
    assert coscout("build", folder / "a*.jsonl", "--project", tmp_path / "p").status == 0
    assert Project(tmp_path / "p").authors()["author_id"].to_list() == ["a1", "a2"]
    assert coscout("build", folder / "c*.jsonl", "--project", tmp_path / "p").status == 2


def test_a_query_keeps_its_wildcard(tmp_path, pubmed):
    (tmp_path / "coronary").mkdir()
    command("fetch", "pubmed", "coronar*", "--years", "2020", "--output", "out", cwd=tmp_path)
    assert "coronar*" in str(pubmed.requests)


def test_redirected_output_keeps_its_accents(tmp_path):
    project = project_of([paper(2020, {"name": "Wałęsa, Łukasz", "id": "a"})], tmp_path)
    legacy = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    ran = command("authors", "search", "Walesa", "--project", project.path, env=legacy)
    assert "Wałęsa" in ran.stdout.decode()
