"""Lists of people that a project keeps under a name, with the user's choice for each line.

A choice is an `author_id`, and so lasts as ids do: through updates, merges and retraining.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from coscout.errors import CoscoutError
from coscout.files.atomic import replacing
from coscout.files.locks import locked
from coscout.records.rosters import ROSTER, People, list_file, read_roster
from coscout.spelling import fold

NOBODY = ""  # the choice that none of the project's people is meant
KEPT = pl.Schema({**ROSTER, "chosen": pl.String()})
LONGEST_NAME = 60


@dataclass(frozen=True)
class Lists:
    """A JSON file for each list, in `folder`. Names differ by more than case and punctuation."""

    folder: Path | None = None

    def resolve(self, people: People | pl.DataFrame, role: str = "") -> pl.DataFrame:
        """The rows of any argument that takes a list: a kept list's name, a file, or people."""
        if isinstance(people, pl.DataFrame):  # a roster that was read before
            return pl.concat([KEPT.to_frame(), people], how="diagonal")
        if name := self.name_of(people):
            return self._read(self._file(name))[1]
        path = list_file(people)
        if path and not path.suffix and not path.exists() and (kept := self.names()):
            raise CoscoutError(f"{path} is no file and no kept list. Kept: {'; '.join(kept)}.")
        return read_roster(people, role).with_columns(chosen=pl.lit(None, pl.String))

    def name_of(self, people: People) -> str | None:
        """The kept list that `people` names, if any. A `Path` is a file where there is one."""
        if self.folder is None or not isinstance(people, str | os.PathLike):
            return None
        text = os.fspath(people).strip()
        if len(text) > LONGEST_NAME or "\n" in text or not self._file(text).is_file():
            return None
        is_file = not isinstance(people, str) and Path(people).is_file()
        return None if is_file else self._read(self._file(text))[0]

    def names(self) -> list[str]:
        files = sorted(self.folder.glob("list-*.json")) if self.folder else []
        return [self._read(file)[0] for file in files]

    def keep(self, name: str, roster: pl.DataFrame) -> None:
        """Keep a list, or replace one. A line that was there before keeps its choice."""
        name = " ".join(name.split())
        if (
            not 0 < len(fold(name)) <= 2 * LONGEST_NAME
            or len(name) > LONGEST_NAME
            or list_file(name)
        ):
            raise CoscoutError(
                f'Name the list in up to {LONGEST_NAME} characters, such as "our staff", '
                "and not like a file."
            )
        same = ["written", "organisation", "turn"]
        turn = pl.int_range(pl.len()).over("written", "organisation")
        with self._changing():
            earlier = self.resolve(name) if self.name_of(name) else KEPT.to_frame()
            rows = roster.with_columns(turn=turn).join(
                earlier.with_columns(turn=turn).select(*same, before="chosen"),
                on=same,
                how="left",
                nulls_equal=True,
                maintain_order="left",
            )
            self._write(name, rows.with_columns(chosen=pl.coalesce("chosen", "before")))

    def choose(self, name: str, line: int | str, chosen: str | None) -> None:
        """Set the choice of a line, given by its number or as written. None withdraws it."""
        name = self.known(name)
        with self._changing():
            rows = self.resolve(name)
            lines = {str(number): [number - 1] for number in range(1, len(rows) + 1)}
            at = lines.get(str(line)) or [
                at for at, written in enumerate(rows["written"]) if fold(written) == fold(str(line))
            ]
            if len(at) != 1:
                raise CoscoutError(
                    f"{name} has {'several lines' if at else 'no line'} {str(line)!r}. "
                    f"Give the line's number, from 1 to {len(rows):,}."
                )
            self._write(name, rows.with_columns(rows["chosen"].scatter(at, chosen)))

    def forget(self, name: str) -> None:
        with self._changing():
            self._file(self.known(name)).unlink()

    def known(self, name: str) -> str:
        """`name_of` for a list that must be kept."""
        if not (known := self.name_of(name)):
            kept = "; ".join(self.names()) or "none"
            raise CoscoutError(f"No list is kept as {name!r}. Kept: {kept}.")
        return known

    def _file(self, name: str) -> Path:
        return (self.folder or Path()) / f"list-{fold(name).replace(' ', '-')[:200]}.json"

    @contextmanager
    def _changing(self) -> Iterator[None]:
        folder = self._file("").parent
        folder.mkdir(exist_ok=True)
        with locked(folder / ".lock", "Waiting for another change to the lists"):
            yield

    def _write(self, name: str, rows: pl.DataFrame) -> None:
        people = rows.select(KEPT.names()).drop("line").to_dicts()
        filled = [{key: value for key, value in one.items() if value is not None} for one in people]
        text = json.dumps({"name": name, "people": filled}, ensure_ascii=False, indent=1)
        with replacing(self._file(name)) as draft:
            draft.write_text(text, "utf-8")

    def _read(self, file: Path) -> tuple[str, pl.DataFrame]:
        try:
            kept = json.loads(file.read_text("utf-8-sig"))
            rows = [
                one | {"written": one["written"], "line": n}
                for n, one in enumerate(kept["people"], 1)
            ]
            return str(kept["name"]), pl.DataFrame(rows, KEPT)
        except (ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
            raise CoscoutError(
                f"{file} is no list any more ({error}). Mend or delete it."
            ) from None
