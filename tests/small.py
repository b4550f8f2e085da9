"""Small corpora written by hand, in the plain JSON Lines format."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from coscout import Project
from coscout.corpus import from_own_ids
from coscout.records import merge, read


def paper(year, *authors, **fields):
    """An author is a dict, or a string that serves as both name and id."""
    listed = [{"name": a, "id": a} if isinstance(a, str) else a for a in authors]
    return {"year": year, "authors": listed, **fields}


def write_jsonl(path, papers):
    """Papers without an id get one from the file's name and their line."""
    lines = (json.dumps({"id": f"{path.stem}{n:05}", **p}) + "\n" for n, p in enumerate(papers))
    path.write_text("".join(lines), encoding="utf-8")
    return path


def records_of(papers):
    with tempfile.TemporaryDirectory() as folder:
        return merge(read([write_jsonl(Path(folder, "p.jsonl"), papers)]))[0]


def corpus_of(papers):
    """Every author needs an id."""
    return from_own_ids(records_of(papers))


def project_of(papers, folder, **settings):
    return Project(folder / "project").build(write_jsonl(folder / "p.jsonl", papers), **settings)


def number(corpus, author_id):
    return corpus.ids["author_id"].index_of(author_id)


@contextmanager
def room_for(size):
    """Writing a file of more bytes fails, as on a full disk."""
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
