"""How fast distinct addresses are matched to the registry.

python benchmarks/organisations.py
"""

import json
import lzma
import time

import polars as pl
from measuring import SHARED

from coscout.places.analysis import address_analyser
from coscout.places.registry.table import load_registry

if __name__ == "__main__":
    with lzma.open(SHARED / "bench" / "corpora" / "department.jsonl.xz") as lines:
        authors = (author for line in lines for author in json.loads(line)["authors"])
        written = {address for author in authors for address in author["affiliations"]}
    addresses = pl.DataFrame({"address": sorted(written)})
    for label, some in (("start", addresses.head(1)), ("then", addresses)):
        wall, cpu = time.perf_counter(), time.process_time()
        address_analyser(load_registry())(some)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{label}: {len(some):,} in {wall:.1f} s ({cpu:.1f} s of CPU)")
    print(f"{len(addresses) / wall:,.0f} addresses a second")
