"""The stages from sources to a ready project. Each writes one part."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from coscout import progress
from coscout.corpus import Corpus, assemble
from coscout.corpus.storage import (
    keep_descriptions,
    load_names,
    load_records,
    load_regrouping,
    regrouped,
    same_people,
    save_people,
    save_records,
    save_regrouping,
)
from coscout.errors import CoscoutError, Remedy
from coscout.files.memo import Memo
from coscout.identity import in_force, read_corrections
from coscout.project.identities import group_bylines, settle_people
from coscout.project.manifest import CORRECTIONS, Part
from coscout.project.recovery import SETTINGS
from coscout.project.registries import registry_path
from coscout.project.settings import Settings
from coscout.project.store import add_part, fill_once
from coscout.records import Account, Records, Selection, Source, merge
from coscout.text import Bags, make_bags
from coscout.text.tokens import Stream, tokenise_papers

Parts = Mapping[str, Part]
ACCOUNT, RANKER = "account.json", "ranker.json"


def memo_of(project: Path, earlier: Parts) -> Memo:
    """The names and addresses that the `earlier` records have analysed."""
    return Memo(_folder(project, earlier, "records"))


def select_records(
    project: Path, sources: Sequence[Source], settings: Settings, memo: Memo
) -> tuple[Records, Account]:
    selection = Selection(
        types=tuple(settings.types),
        keep_retracted=settings.keep_retracted,
        keep_errata=settings.keep_errata,
        aliases=settings.aliases,
        registry=registry_path(project, settings.registry),
    )
    records, account = merge(sources, selection, memo)
    if records.papers.is_empty():
        raise CoscoutError(
            "No paper with a year and an author would be left, so nothing was changed.",
            Remedy.INSPECT,
        )
    if records.papers["background"].all():
        raise CoscoutError(
            "Only background papers would be left, so nothing was changed. They tell about the "
            "people of a field, so add the field's own papers too."
        )
    return records, account


def tokenise(project: Path, records: Records, earlier: Parts) -> Stream:
    """The papers' tokens. Texts that the `earlier` index holds are not tokenised again."""
    previous = _folder(project, earlier, "index")
    with progress.task("Tokenising titles and abstracts"):
        return tokenise_papers(records.papers, Stream.load(previous) if previous else None)


def store_records(
    project: Path, records: Records, account: Account, stream: Stream, memo: Memo
) -> Part:
    def fill(folder: Path) -> None:
        save_records(records, make_bags(records.papers, stream), memo, folder)
        (folder / ACCOUNT).write_text(account.to_json(), "utf-8")

    with progress.task("Counting words and references"):
        return add_part(project, "records", fill)


def index_papers(project: Path, stream: Stream) -> Part:
    from coscout.text.indexing import build_index  # looking people up needs no Numba

    return add_part(project, "index", partial(build_index, stream))


def group(project: Path, settings: Settings, parts: Parts, earlier: Parts) -> Part:
    """Who is who, before corrections."""
    stored, previous = project / parts["records"].folder, _folder(project, earlier, "grouping")
    fill = partial(group_bylines, stored, settings.identity, previous=previous)
    return add_part(project, "grouping", fill)


def list_people(
    project: Path, settings: Settings, parts: Parts, earlier: Parts
) -> tuple[Part, Corpus]:
    """Who is who after the corrections, with the ids of the `earlier` people."""
    stored = project / parts["records"].folder
    records = load_records(stored, bulky=False)
    corpus: Corpus

    def fill(folder: Path) -> None:
        nonlocal corpus
        grouping, previous = project / parts["grouping"].folder, _folder(project, earlier, "people")
        people = settle_people(records, grouping, project / CORRECTIONS, folder, previous)
        (folder / "corpus").mkdir()
        standing = in_force(read_corrections(project / CORRECTIONS))
        regrouping = [(c.action, *c.organisations) for c in standing if c.organisations]
        save_regrouping(regrouping, folder / "corpus")
        placed = regrouped(records, folder / "corpus")
        corpus = assemble(
            replace(placed, authorships=records.authorships.with_columns(people.orcids)),
            Bags.load(stored),
            people.author_ids,
            aliases=people.aliases,
            doubts=people.doubts,
            dismissed=people.dismissed,
            hidden=people.hidden,
            names=load_names(stored),
        )
        if "people" in parts and _same_organisations(folder, project / parts["people"].folder):
            keep_descriptions(corpus, project / parts["people"].folder / "corpus")
        save_people(corpus, folder / "corpus")
        (folder / SETTINGS).write_text(json.dumps(asdict(settings)), "utf-8")

    with progress.task("Listing the people"):
        return add_part(project, "people", fill), corpus


def finish(project: Path, settings: Settings, parts: Parts, earlier: Parts) -> dict[str, Part]:
    """Add to `parts` what depends on who is who. The model is trained if they have none.

    A correction passes the parts in use. It keeps their `serving` if nobody's papers changed, and
    else leaves that to the first question that needs it, so that corrections in a row are quick.
    """
    people, corpus = list_people(project, settings, parts, earlier)
    settled = {**parts, "people": people}
    if "serving" not in parts:
        settled["serving"] = add_part(
            project, "serving", partial(prepare_serving, corpus, settings)
        )
    elif not same_people(corpus, (before := project / parts["people"].folder) / "corpus") or (
        not _same_organisations(project / people.folder, before)
    ):
        settled["serving"] = add_part(project, "serving", lambda folder: None)
    if "models" not in parts:
        train = partial(_train, corpus, settings, project / settled["serving"].folder)
        settled["models"] = add_part(project, "models", train)
    return settled


def prepare_serving(corpus: Corpus, settings: Settings, part: Path) -> Path:
    """The ranker's profiles in the part `serving`. They depend on who is who, not on the model."""
    from coscout import ranking  # a correction needs no Numba

    return fill_once(part, lambda folder: ranking.prepare(corpus, folder, settings.max_authors))


def _same_organisations(people: Path, other: Path) -> bool:
    return load_regrouping(people / "corpus") == load_regrouping(other / "corpus")


def _train(corpus: Corpus, settings: Settings, serving: Path, into: Path) -> None:
    """Only the default model is worth every build's time."""
    from coscout import ranking

    prepared = prepare_serving(corpus, settings, serving)
    ranking.train(corpus, "ranker", settings.max_authors, prepared).save(into / RANKER)


def _folder(project: Path, parts: Parts, name: str) -> Path | None:
    return project / parts[name].folder if name in parts else None
