"""Each person's shortlist of possible partners, with notes, in a file of the project's folder."""

from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

import orjson
import polars as pl

from coscout.corpus import Corpus, find_person
from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.project import store

SHORTLISTS = "shortlists.json"
LONGEST_NOTE = 10_000


@dataclass(frozen=True)
class Entry:
    author_id: str
    candidate_id: str
    candidate_name: str  # shown if the candidate's papers are taken out of the project
    note: str
    added: str


def list_entries(project: Path, corpus: Corpus, who: str) -> pl.DataFrame:
    """The person's entries in the order of their adding, less the hidden candidates."""
    person, entries = find_person(corpus, who), _read(project)
    numbers = _numbers(corpus, entries)
    own = [entry for entry in entries if numbers.get(entry.author_id) == person]
    stored = pl.DataFrame(own, dict.fromkeys(Entry.__annotations__, pl.String), orient="row")
    now = corpus.people[pl.Series([numbers.get(e.candidate_id) for e in own], dtype=pl.UInt32)]
    return (
        stored.select(
            candidate_id=now["author_id"].fill_null(stored["candidate_id"]),
            candidate_name=now["name"].fill_null(stored["candidate_name"]),
            **now.select("organisation", "country", "orcid").to_dict(),
            note="note",
            added=pl.col("added").str.to_date(strict=False),
            in_project=now["author_id"].is_not_null(),
        )
        .filter(~now["hidden"].fill_null(False))
        .group_by("candidate_id", maintain_order=True)  # two entries may since have been merged
        .agg(pl.exclude("note").first(), pl.col("note").str.join("\n").str.strip_chars())
    )


def add(project: Path, corpus: Corpus, who: str, candidate: str, note: str | None) -> None:
    """Add the candidate, or replace their note if one is given."""
    if note is not None and len(note) > LONGEST_NOTE:
        raise CoscoutError(f"A note has at most {LONGEST_NOTE:,} characters. Shorten it.")
    with store.writing(project):
        entries = _read(project)
        if not (earlier := _entries_for(corpus, entries, who, candidate)):
            one, other = (find_person(corpus, typed, typos=False) for typed in (who, candidate))
            if one == other:
                raise CoscoutError("A shortlist is of other people. Name someone else.")
            ids, name = corpus.ids["author_id"], corpus.people["name"][other]
            entries.append(Entry(ids[one], ids[other], name, note or "", str(date.today())))
        elif note is not None:
            entries[entries.index(earlier[0])] = replace(earlier[0], note=note)
            entries = [entry for entry in entries if entry not in earlier[1:]]
        _write(project, entries)


def remove(project: Path, corpus: Corpus, who: str, candidate: str) -> None:
    with store.writing(project):
        entries = _read(project)
        if not (unwanted := _entries_for(corpus, entries, who, candidate)):
            raise CoscoutError(f"{candidate!r} is not on this shortlist.")
        _write(project, [entry for entry in entries if entry not in unwanted])


def _entries_for(corpus: Corpus, entries: list[Entry], who: str, candidate: str) -> list[Entry]:
    person, numbers = find_person(corpus, who, typos=False), _numbers(corpus, entries)
    own = [entry for entry in entries if numbers.get(entry.author_id) == person]
    gone = [e for e in own if e.candidate_id == candidate and candidate not in numbers]
    if gone:
        return gone
    other = find_person(corpus, candidate, typos=False)
    return [entry for entry in own if numbers.get(entry.candidate_id) == other]


def _numbers(corpus: Corpus, entries: list[Entry]) -> dict[str, int]:
    """The person behind each id of the entries that still means someone."""
    named = [each for entry in entries for each in (entry.author_id, entry.candidate_id)]
    ids = corpus.ids.with_row_index("person").select(alias="author_id", person="person")
    known = pl.concat([corpus.aliases.select(ids.columns), ids])
    return dict(known.filter(pl.col("alias").is_in(named)).iter_rows())


def _read(project: Path) -> list[Entry]:
    path = project / SHORTLISTS
    try:
        return [Entry(**each) for each in orjson.loads(path.read_bytes())] if path.exists() else []
    except (ValueError, TypeError) as error:
        raise CoscoutError(f"{path} cannot be read ({error}). Mend it, or move it away.") from None


def _write(project: Path, entries: list[Entry]) -> None:
    with replacing(project / SHORTLISTS) as draft:
        draft.write_bytes(orjson.dumps(list(map(asdict, entries)), option=orjson.OPT_INDENT_2))
