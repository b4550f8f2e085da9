"""The jobs that change a project's files, and what each of them changed."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from coscout import Project, progress
from coscout.download import fetch_pubmed
from coscout.download.listed import Listed, read_listed
from coscout.errors import CoscoutError, Remedy
from coscout.project.intake import BadFiles
from coscout.report.wording import counted
from coscout.web.context import ADVICE, AppState
from coscout.web.jobs import Offer, Undecided

DOWNLOADING = "Getting papers from PubMed"


@dataclass(frozen=True)
class Change:
    """How the project differs after a job."""

    is_first: bool  # it had no papers before, or only the demo's
    papers: int  # gained, or lost if negative
    records: int  # in the added sources
    added: frozenset[str]  # ids of sources
    removed: frozenset[str]


def measured(project: Project, work: Callable[[], object]) -> Change:
    def state() -> tuple[int, frozenset[str], bool]:
        with suppress(CoscoutError):  # there is no project yet, or `work` is to mend it
            summary, ids = project.summary(), frozenset(project.sources()["id"])
            return summary.papers + summary.background_papers, ids, summary.settings.synthetic
        return 0, frozenset(), False

    papers_before, before, was_demo = state()
    work()
    papers, after, is_demo = state()
    if is_first := not before or was_demo != is_demo:
        papers_before, before = 0, frozenset()
    added = project.sources().filter(~pl.col("id").is_in(list(before)))
    records = int(added["records"].sum())
    return Change(is_first, papers - papers_before, records, after - before, before - after)


def add_query(site: AppState, query: str, years: tuple[int, int]) -> Change:
    # The same request gets the same folder, and so resumes a download that was cut off.
    folder = site.scratch / hashlib.sha256(f"{years} {query}".encode()).hexdigest()
    fetch_pubmed(query, folder, years=years)
    return measured(site.project, lambda: site.project.build(folder, relative_to=folder))


class Upload:
    """Uploaded files. They are deleted once read, or kept while an offer to use them stands."""

    def __init__(self, site: AppState, folder: TemporaryDirectory[str]) -> None:
        self._project, self._folder, self.path = site.project, folder, Path(folder.name)

    def add(self, paths: Sequence[Path], listed: Listed | None = None) -> Change:
        """Read the files, together with PubMed's records of the `listed` papers."""
        is_kept = False
        try:
            files = [*paths, *self._download(paths, listed)] if listed else paths
            build = partial(self._project.build, *files, relative_to=self.path)
            try:
                return measured(self._project, build)
            except BadFiles as bad:
                raise self._what_next(paths, bad) from None
        except Undecided:
            is_kept = True
            raise
        finally:
            if not is_kept:
                self._folder.cleanup()

    def _download(self, paths: Sequence[Path], listed: Listed) -> list[Path]:
        folder = self.path / ".download"  # no upload's name begins with a dot
        try:
            fetch_pubmed(output=folder, pmids=[*listed.pmids, *listed.dois])
        except CoscoutError as error:
            again = Offer("Try again", DOWNLOADING, partial(self.add, paths, listed))
            offers = [again, *self._reading(paths)]
            raise Undecided(error.cause, offers, self._folder.cleanup) from None
        return sorted(folder.glob("[!.]*"))

    def _what_next(self, paths: Sequence[Path], bad: BadFiles) -> CoscoutError:
        good = [path for path in paths if path not in bad.faults]
        listed, faults, lists = Listed(), [], []
        for path, fault in bad.faults.items():
            if fault.remedy is not Remedy.FETCH_PUBMED:
                faults.append(fault.advised(ADVICE))
                continue
            try:
                papers = read_listed(path)
            except CoscoutError as error:
                faults.append(error.cause)
                continue
            listed |= papers
            lists.append(f"{path.name} names {counted(len(papers), 'paper')} by PMID or DOI.")
        offers = self._reading(good)
        if listed:
            label = f"Get {counted(len(listed), 'paper')} from PubMed"
            label += f" and read {_good_files(good)}" if good else ""
            offers.insert(0, Offer(label, DOWNLOADING, partial(self.add, good, listed)))
            sent = "PubMed can give the full records. Only the PMIDs and DOIs leave the computer."
            progress.note(" ".join([*lists, sent]))
        cause = "\n\n".join(faults)
        return Undecided(cause, offers, self._folder.cleanup) if offers else CoscoutError(cause)

    def _reading(self, paths: Sequence[Path]) -> list[Offer]:
        title = f"Reading {counted(len(paths), 'file')}"
        offer = Offer(f"Go on with {_good_files(paths)}", title, partial(self.add, paths))
        return [offer] if paths else []


def _good_files(paths: Sequence[Path]) -> str:
    return paths[0].name if len(paths) == 1 else f"the {len(paths):,} good files"
