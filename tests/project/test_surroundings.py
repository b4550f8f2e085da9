"""Odd folders and locales change nothing."""

import os
import subprocess
import sys

import pytest
from small import paper, write_jsonl

PAPERS = [
    paper(2019, "Müller, Jürgen", "Bo, Li", title="Heart valves"),
    paper(2020, "Bo, Li", "Þórsdóttir, Ása", title="Heart valves in children"),
]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
RUN_EACH = """
import sys
from coscout.cli import main
for line in sys.argv[1:]:
    sys.argv[1:] = line.split("|")
    try:
        main()
    except SystemExit as end:
        assert not end.code, line
"""


@pytest.mark.parametrize("locale", [{}, ASCII_LOCALE], ids=["utf-8", "ascii"])
def test_accents_spaces_and_patterns_in_paths_and_names(tmp_path, locale):
    folder = tmp_path / ("mes données [2020]" + " *" * (sys.platform != "win32"))
    folder.mkdir()
    write_jsonl(folder / "p.jsonl", PAPERS).rename(folder / "données.jsonl")
    lines = [
        "build|données.jsonl",
        "recommend|Jürgen Müller|--output|idées.csv",
        "experts|heart valves à deux|--output|idées.parquet",
        "export|network|--output|réseau.txt",
        "sources|--output|sources.csv",
        "authors|hide|Ása Þórsdóttir",
    ]
    command = [sys.executable, "-c", RUN_EACH, *lines]
    ran = subprocess.run(command, cwd=folder, env=os.environ | locale, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    assert "Þórsdóttir" in (folder / "idées.csv").read_text("utf-8")
    assert "données.jsonl" in (folder / "sources.csv").read_text("utf-8")
    assert "Müller" in (folder / "réseau.map.txt").read_text("utf-8")


def test_a_name_in_another_encoding_than_the_locale_gets_a_message(coscout, demo_project):
    ran = coscout("recommend", "M\udcfcller", "--project", demo_project.path)
    assert (ran.status, ran.err) == (
        2,
        '"M?ller" is not in the encoding of the locale. Check LANG.\n',
    )
