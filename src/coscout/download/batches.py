"""The folder that a fetch fills.

The batch files are the only account of what has arrived, and each appears whole or not at all. So
neither a kill nor a file that the user deletes can put the account and the records out of step.
"""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from coscout import progress
from coscout.download.service import RESUME
from coscout.errors import CoscoutError
from coscout.files.atomic import DRAFT_PREFIX, replacing
from coscout.files.locks import locked
from coscout.files.origin import Origin, compress

LOCK = ".fetch-lock"
BATCH_RECORDS = 2000
DIGEST_LENGTH = 12


@dataclass(frozen=True)
class Layout:
    """How a service's records are filed. `id_pattern` finds the id of each in a batch."""

    prefix: str
    suffix: str
    id_pattern: re.Pattern[bytes]
    opening: bytes = b""
    closing: bytes = b""


class BatchStore:
    """The records in a folder, each once. New batches are marked with `origin`."""

    def __init__(self, folder: Path, layout: Layout, origin: Origin) -> None:
        self.folder, self.origin = folder, origin
        self.held: set[str] = set()
        self.added = 0
        self.written: list[Path] = []
        self._layout = layout
        self._unsaved: list[bytes] = []
        batches = self.batches()
        with progress.task("Checking what is already downloaded", len(batches)) as advance:
            for batch in batches:
                self._take_stock(batch)
                advance(1)

    def batches(self) -> list[Path]:
        prefix, suffix = self._layout.prefix, self._layout.suffix
        return sorted(self.folder.glob(f"{prefix}-{'[0-9a-f]' * DIGEST_LENGTH}{suffix}"))

    def lacking(self, ids: Iterable[str]) -> list[str]:
        """Those of `ids` that are not here, in numerical order."""
        return sorted(set(ids) - self.held, key=lambda id_: (len(id_), id_))

    def add(self, records: Mapping[str, bytes]) -> None:
        """File the records, given by id, that are not here yet."""
        for id_ in self.lacking(records):
            self._unsaved.append(records[id_])
            self.held.add(id_)
            self.added += 1
        if len(self._unsaved) >= BATCH_RECORDS:
            self.save()

    def save(self) -> None:
        # Taken first: a save that is interrupted after its rename must not be repeated.
        records, self._unsaved = self._unsaved, []
        if records:
            layout = self._layout
            content = b"".join([layout.opening, b"\n".join(records), b"\n", layout.closing])
            digest = hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]
            batch = self.folder / f"{layout.prefix}-{digest}{layout.suffix}"
            with replacing(batch) as draft:
                draft.write_bytes(compress(content, self.origin))
            self.written.append(batch)

    def digests(self) -> list[str]:
        """How the digests of this fetch's batches begin; of all, if it has written none."""
        self.save()
        names = (
            batch.name.removesuffix(self._layout.suffix) for batch in self.written or self.batches()
        )
        return [name[-DIGEST_LENGTH:] for name in names]

    def _take_stock(self, batch: Path) -> None:
        try:
            ids = self._layout.id_pattern.findall(gzip.decompress(batch.read_bytes()))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            ids = []
        self.held.update(id_.decode() for id_ in ids)
        if not ids:
            aside = batch.replace(batch.with_name(f".damaged-{batch.name}"))
            progress.note(f"{batch} is damaged, so it is set aside as {aside.name}.")


@contextmanager
def open_store(folder: Path, layout: Layout, origin: Origin) -> Iterator[BatchStore]:
    """Be the one fetch that adds to `folder`. What has arrived is saved however the work ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder / LOCK, f"Waiting for another fetch into {folder}"):
            for draft in folder.glob(f"{DRAFT_PREFIX}*.gz"):
                draft.unlink()
            store = BatchStore(folder, layout, origin)
            try:
                yield store
            finally:
                store.save()
    except OSError as error:
        raise CoscoutError(
            f"Cannot write to {folder}: {error.strerror or error}. "
            f"Make room or choose another folder. {RESUME}"
        ) from None
