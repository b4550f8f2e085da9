"""The stages from sources to a ready project. Each writes one part."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from coscout import progress
from coscout.corpus import Corpus, assemble
from coscout.corpus.storage import (
    keep_descriptions,
    load_records,
    same_people,
    save_people,
    save_records,
)
from coscout.errors import CoscoutError
from coscout.project.identities import group_bylines, settle_people
from coscout.project.manifest import CORRECTIONS, Part
from coscout.project.settings import Settings
from coscout.project.state import ACCOUNT
from coscout.project.store import add_part
from coscout.records import Account, Records, Selection, Source, merge
from coscout.text import Bags, make_bags

Parts = Mapping[str, Part]


def select_records(sources: Sequence[Source], settings: Settings) -> tuple[Records, Account]:
    selection = Selection(
        types=tuple(settings.types),
        keep_retracted=settings.keep_retracted,
        keep_errata=settings.keep_errata,
        aliases=settings.aliases,
    )
    records, account = merge(sources, selection)
    if records.papers.is_empty():
        raise CoscoutError(
            "No paper with a year and an author would be left, so nothing was changed. "
            "`coscout inspect` tells what became of each record."
        )
    return records, account


def digest_papers(
    project: Path, records: Records, account: Account, earlier: Parts
) -> dict[str, Part]:
    """The parts that need the papers' whole text. Work is reused from the `earlier` ones."""
    from coscout.advice import build_index

    def store(folder: Path) -> None:
        save_records(records, make_bags(records.papers), folder)
        (folder / ACCOUNT).write_text(account.to_json(), "utf-8")

    def index(folder: Path) -> None:
        build_index(records, folder, _folder(project, earlier, "index"))

    with progress.task("Counting words and references"):
        parts = {"records": add_part(project, "records", store)}
    parts["index"] = add_part(project, "index", index)
    return parts


def group(project: Path, settings: Settings, parts: Parts, earlier: Parts) -> Part:
    """Who is who, before corrections. The records are read back, so that no abstract is held."""
    stored, previous = project / parts["records"].folder, _folder(project, earlier, "grouping")
    fill = partial(
        group_bylines,
        load_records(stored, bulky=False),
        Bags.load(stored),
        settings.identity,
        previous=previous,
    )
    return add_part(project, "grouping", fill)


def settle(project: Path, settings: Settings, parts: Parts, earlier: Parts) -> dict[str, Part]:
    """Add to `parts` what depends on who is who. The model is trained if they have none.

    A correction passes the parts in use. It keeps their `serving` if nobody's papers changed, and
    else leaves that to the first question that needs it, so that corrections in a row are quick.
    """
    records = load_records(project / parts["records"].folder, bulky=False)
    corpus: Corpus

    def identify(folder: Path) -> None:
        nonlocal corpus
        grouping, previous = project / parts["grouping"].folder, _folder(project, earlier, "people")
        people = settle_people(records, grouping, project / CORRECTIONS, folder, previous)
        corpus = assemble(
            records,
            Bags.load(project / parts["records"].folder),
            people.author_ids,
            aliases=people.aliases,
            doubts=people.doubts,
            dismissed=people.dismissed,
            hidden=people.hidden,
        )
        (folder / "corpus").mkdir()
        if "people" in parts:
            keep_descriptions(corpus, project / parts["people"].folder / "corpus")
        save_people(corpus, folder / "corpus")

    with progress.task("Listing the people"):
        settled = {**parts, "people": add_part(project, "people", identify)}
    if "serving" not in parts:
        from coscout.project.models import prepare_serving  # a correction needs no Numba

        settled["serving"] = add_part(
            project, "serving", partial(prepare_serving, corpus, settings)
        )
    elif not same_people(corpus, project / parts["people"].folder / "corpus"):
        settled["serving"] = add_part(project, "serving", lambda folder: None)
    if "models" not in parts:
        from coscout.project.models import train_models

        train = partial(train_models, corpus, settings, project / settled["serving"].folder)
        settled["models"] = add_part(project, "models", train)
    return settled


def _folder(project: Path, parts: Parts, name: str) -> Path | None:
    return project / parts[name].folder if name in parts else None
