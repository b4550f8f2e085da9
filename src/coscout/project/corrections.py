"""Correcting who is who, hiding people and turning down suggestions. All of it can be undone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from coscout.project.base import ProjectBase
from coscout.project.manifest import CORRECTIONS
from coscout.project.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

    from coscout.corpus import Corpus
    from coscout.identity import Correction


@dataclass(frozen=True)
class Corrected:
    """`number` is what `undo` takes; `author_ids` are the people concerned, as they are now."""

    number: int
    description: str
    author_ids: tuple[str, ...]


class Correcting(ProjectBase):
    def merge(self, person: str, other: str, *more: str) -> Corrected:
        """Make one person of several. The id of the one with most papers stays; all still work."""
        from coscout.project import drafting

        return self._record(lambda state, _: drafting.merge(state, [person, other, *more]))

    def split(self, person: str, papers: str | Iterable[str]) -> Corrected:
        """Take papers, named by id, DOI or PMID, from a person and give them to one new person.

        The result's `author_ids` are the new person and the old.
        """
        from coscout.project import drafting

        named = [papers] if isinstance(papers, str) else [str(paper) for paper in papers]
        return self._record(lambda state, _: drafting.split(state, person, named))

    def separate(self, person: str, other: str) -> Corrected:
        """Say that two people are different: they leave the review and are never joined later."""
        from coscout.project import drafting

        return self._record(lambda state, _: drafting.about("separate", state, person, other))

    def hide(self, person: str) -> Corrected:
        """Leave a person out of every result. Their papers still count for their co-authors."""
        from coscout.project import drafting

        return self._record(lambda state, _: drafting.about("hide", state, person))

    def dismiss(self, person: str, candidate: str) -> Corrected:
        """Never suggest `candidate` to `person` again."""
        from coscout.project import drafting

        return self._record(lambda state, _: drafting.about("dismiss", state, person, candidate))

    def undo(self, number: int | None = None) -> Corrected:
        """Withdraw a correction by its number in `corrections()`; by default the latest."""
        from coscout.project import drafting

        return self._record(lambda _, earlier: drafting.undo(earlier, number))

    def corrections(self) -> "pl.DataFrame":
        """Every correction: number, made, action, description, status and author_ids.

        The status is "applied", "undone", "waiting" while its papers are not in the project, or
        "overruled" where a later correction or an own id says otherwise.
        """
        from coscout.identity import read_corrections
        from coscout.project.drafting import listed

        state = self._state()
        return listed(state.corpus, state, read_corrections(self.path / CORRECTIONS))

    def _record(self, draft: Callable[[Snapshot, list["Correction"]], "Correction"]) -> Corrected:
        from coscout.identity import append_correction, read_corrections
        from coscout.project.drafting import listed

        entries: list[Correction] = []
        before: Corpus

        def edit(state: Snapshot, path: Path) -> None:
            nonlocal before
            before = state.corpus
            entries.extend(read_corrections(path))
            entries.append(append_correction(path, draft(state, entries)))

        self._state()  # takes in edits by hand, so that names mean what the user sees
        after, entry = self._correct(edit), entries[-1]
        about = [c for c in entries if c.number == (entry.undoes or entry.number)]
        row = listed(before, after, about).row(0, named=True)
        return Corrected(row["number"], row["description"], tuple(row["author_ids"]))
