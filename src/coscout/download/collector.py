"""Taking the hits of one search after another into a folder, within a budget of records."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date

from coscout import progress
from coscout.download.batches import BatchStore
from coscout.download.catalogues import Catalogue
from coscout.download.completeness import MAX_RECORDS, Download, Hits, reconcile, some
from coscout.download.ledger import Search, record_fetch


class Collector:
    """`known` records, each with whether it is background, are neither fetched nor counted.

    Hits of a background search that match the `subject` belong to the field.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        store: BatchStore,
        budget: int = MAX_RECORDS,
        known: Mapping[str, bool] | None = None,
        subject: str | None = None,
    ) -> None:
        self.catalogue, self.store, self.budget = catalogue, store, budget
        self.subject, self._known = subject, known or {}
        self.taken: set[str] = set()
        self.searches: list[Search] = []
        self._waiting: dict[str, bool] = {}  # by id, whether it is background

    @property
    def left(self) -> int:
        return self.budget - len(self.taken)

    def search(self, search: Search, since: date | None = None) -> int | None:
        """Take the hits, and give their number: None for a person with too many namesakes.

        With `since`, it may pass over what the service had before that day.
        """
        catalogue, years, whole = self.catalogue, search.years, search.most is None
        if search.person:
            too_many = False
            for wording in catalogue.wordings(search.person, years):
                hits, ids = catalogue.newest(wording, search.most or wording.most)
                if 0 < hits <= wording.most:
                    whole = wording.whole and len(ids) >= hits
                    break
                too_many |= hits > wording.most
            else:
                return None if too_many else 0
            # Only now, since a few weeks' hits would not show that a name has too many bearers.
            if since and ids - self._known.keys():
                ids = catalogue.newest(wording, search.most or wording.most, since).ids
        elif search.most:
            ids = catalogue.best(search.query or "", years, search.most, since)
        else:
            ids = catalogue.every(search.query or "", years)
        # A background paper that one of the field's queries finds joins the field.
        joins = not (search.background or search.person)
        new = [id_ for id_ in ids if id_ not in self._known or (joins and self._known[id_])]
        fits = self._take(new, search.background)
        self.searches.append(replace(search, whole=whole and fits))
        return len(ids)

    def search_people(self, searches: Collection[Search]) -> None:
        """In their order, until the budget is spent. Notes name those who fared worse."""
        fates: dict[str, list[str]] = {}
        with progress.task("Searching for each person's papers", len(searches)) as advance:
            for search in searches:
                hits = self.search(search) if self.left > 0 else -1
                fate = {
                    -1: f"Not looked up, as the budget of {self.budget:,} records is spent",
                    None: "Left out for having too many namesakes (add an ORCID or organisation)",
                    0: "No papers found (check the spelling, or add an ORCID)",
                }.get(hits)
                if not fate and not self.searches[-1].whole:
                    fate = "Papers may be missing, because of namesakes or the budget"
                if fate and search.person:
                    fates.setdefault(fate, []).append(search.person.written)
                advance(1)
        for fate, names in fates.items():
            progress.note(f"{fate}: {some(names, 200)}.")

    def _take(self, ids: Collection[str], background: bool) -> bool:
        """Note records for `download`, the highest ids first. False if not all fit the budget."""
        if not background:
            self._waiting |= {id_: False for id_ in ids if id_ in self._waiting}
        new = sorted(set(ids) - self.taken, key=lambda id_: (len(id_), id_), reverse=True)
        fitting = new[: max(self.left, 0)]
        self.taken.update(fitting)
        self._waiting |= dict.fromkeys(self.store.lacking(fitting), background)
        return len(fitting) == len(new)

    def file(self, records: Mapping[str, bytes], background: bool) -> None:
        """Store records that are at hand. A batch holds those of one role."""
        if background != self.store.origin.background:
            self.store.save()
            self.store.origin = replace(self.store.origin, background=background)
        self.taken.update(records)
        self.store.add(records)

    def download(self) -> None:
        waiting, self._waiting = self._waiting, {}
        others = self.store.lacking(id_ for id_, background in waiting.items() if background)
        if self.subject and others:
            for ids in self.catalogue.requests("Picking out the papers on the subject", others):
                waiting |= dict.fromkeys(self.catalogue.about(self.subject, ids), False)
        for role in (False, True):
            if wanted := self.store.lacking(id_ for id_ in waiting if waiting[id_] == role):
                for ids in self.catalogue.requests(f"Downloading {len(wanted):,} records", wanted):
                    self.file(self.catalogue.records(ids), role)
        self.store.save()

    def account(self) -> Download:
        """Download what is left, and hold the folder to every hit that was taken."""
        self.download()
        return reconcile(self.catalogue.name, Hits(self.taken), self.store)

    def finish(self) -> Download:
        """`account`, and enter the searches in the folder's ledger."""
        done = self.account()
        record_fetch(self.store, self.searches, self.subject)
        return done
