"""Getting papers by their DOIs, which a service may not know."""

from collections.abc import Callable, Collection, Sequence

from coscout import progress, records
from coscout.download.batches import BatchStore
from coscout.download.completeness import some
from coscout.errors import CoscoutError

PER_SEARCH = 50  # so many fit into an address


def fetch_by_doi(
    dois: Collection[str], store: BatchStore, get: Callable[[Sequence[str]], dict[str, str]]
) -> set[str]:
    """The ids of the papers. `get` stores those of some DOIs, and gives their ids by DOI."""
    if not dois:
        return set()
    ids = _held(store)
    wanted = sorted(set(dois) - ids.keys())
    with progress.task(f"Looking up {len(wanted):,} DOIs", len(wanted)) as advance:
        for start in range(0, len(wanted), PER_SEARCH):
            asked = wanted[start : start + PER_SEARCH]
            ids |= get(asked)
            advance(len(asked))
    if unknown := [doi for doi in wanted if doi not in ids]:
        service = store.origin.service
        lacking = f"{service} has no record for {len(unknown):,} of {len(dois):,} DOIs"
        lacking += f": {some(unknown, 10)}."
        if service == "PubMed":
            lacking += " It covers biomedicine, and OpenAlex all fields."
        if len(unknown) == store.origin.listed and not (store.origin.query or store.origin.people):
            raise CoscoutError(lacking)
        progress.note(lacking)
    return {ids[doi] for doi in dois if doi in ids}


def _held(store: BatchStore) -> dict[str, str]:
    """By DOI, the ids of the records that the folder holds."""
    ids = {}
    for source in records.read(batches) if (batches := store.batches()) else ():
        for doi, pmid, source_id in source.records["doi", "pmid", "source_id"].iter_rows():
            own = {pmid, (source_id or "").partition(":")[2]} & store.held
            if doi and own:
                ids[doi] = own.pop()
    return ids
