"""How fast exports are read, beside wosfile and Biopython.

    python benchmarks/reading.py wos|pubmed [MEGABYTES]   `coscout inspect` and its peer
    python benchmarks/reading.py formats [RECORDS]        every other format
    python benchmarks/reading.py scale [THOUSANDS...]     reading, merging, and merging again

Inputs are real exports from ../shared, repeated up to the size asked for; `scale` uses the
synthetic field. Each timing is of a new process, start-up included.
"""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from itertools import count
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
INSPECT = "from coscout.cli import main; sys.argv[1:1] = ['inspect']; main()"
READ = "from coscout.records import read; read(sys.argv[1])"
PEERS = {
    "wos": (
        "wosfile",
        "wos-bone",
        "import wosfile; sum(1 for _ in wosfile.read(glob.glob(sys.argv[1] + '/*')))",
    ),
    "pubmed": (
        "Biopython",
        "pubmed-alzheimer",
        "from Bio import Entrez\n"
        "for name in glob.glob(sys.argv[1] + '/*'): Entrez.read(open(name, 'rb'))",
    ),
}
# Each format's sample, and the number of lines above its first record.
SAMPLES = {
    "wos_tab/wosfile_utf8_bom.txt": 1,
    "wos_bibtex/pybibx_wos_m.bib": 0,
    "wos_ris/user_genai_authorship.ris": 0,
    "pubmed_nbib/pybibx_large.txt": 0,
    "pubmed_csv/user_smart_on_fhir.csv": 1,
    "scopus_csv/tethne_2015_layout.csv": 1,
    "scopus_ris/synthesisr_old.ris": 0,
    "scopus_bibtex/pybibx_2023.bib": 0,
    "bibtex_plain/pubmed_parser_paper.bib": 0,
    "embase/asreview_embase_com.csv": 4,
    "lens_csv/asreview_2021_medical.csv": 1,
    "openalex_csv/bibliometrix_2026_narrow.csv": 1,
    "openalex_json/derived_works_2026_first40.jsonl": 0,
}
IDENTITIES = re.compile(
    rb'\nUT WOS:|\nPM |\nDI 10\.\d+/|\nTI |<PMID[^>]*>|"doi">10\.\d+/|<ArticleTitle>'
)


def timed(code: str, *arguments: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    command = [sys.executable, "-c", f"import glob, sys\n{code}", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {code}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def as_other_papers(data: bytes, copy: int) -> bytes:
    """The same records under other ids and titles, so that copies are not merged."""
    data = re.sub(rb"(\nPM |<PMID[^>]*>)\d?(?=\d{7}\D)", rb"\1", data)
    return IDENTITIES.sub(rb"\g<0>%d" % (copy + 10), data)


def against_peer(folder: Path, kind: str, megabytes: int = 520) -> None:
    peer, corpus, code = PEERS[kind]
    with tarfile.open(SHARED / f"bench/raw/{corpus}.tar.xz") as archive:
        files = [file.read() for member in archive if (file := archive.extractfile(member))]
    size = 0
    for number in count():
        data = as_other_papers(files[number % len(files)], number // len(files))
        size += (folder / str(number)).write_bytes(data)
        if size >= megabytes << 20:
            break
    print(f"| {size >> 20} MB of {corpus} | seconds | MB/s | peak MB |\n|---|--:|--:|--:|")
    for name, run in (("`coscout inspect`", INSPECT), ("`records.read`", READ), (peer, code)):
        seconds, peak = timed(run, folder)
        print(
            f"| {name} | {seconds:.1f} | {(size >> 20) / seconds:.0f} | {peak:,.0f} |", flush=True
        )


def formats(folder: Path, records: int = 50_000) -> None:
    from coscout.records import read

    print(f"| {records:,} records | MB | seconds | peak MB |\n|---|--:|--:|--:|")
    for name, above in SAMPLES.items():
        (source,) = read(SHARED / "exports" / name)
        lines = Path(source.name).read_bytes().rstrip().splitlines(keepends=True)
        body = (b"".join(lines[above:]) + b"\n") * -(-records // source.found)
        size = (folder / "export").write_bytes(b"".join(lines[:above]) + body)
        del body
        seconds, peak = timed(READ, folder / "export")
        print(f"| {source.format} | {size >> 20} | {seconds:.1f} | {peak:,.0f} |", flush=True)


def scale(folder: Path, *thousands: int) -> None:
    from coscout.demo import write_field

    files = write_field(folder / "field", 125_000, 0)
    added = folder / "added"
    added.write_bytes(as_other_papers(files[0].read_bytes(), 89))
    start = "from coscout.records import *; from pathlib import Path; to = Path(sys.argv[2])\n"
    store = "for at, source in enumerate(read(sys.argv[1])): source.save(to / str(at))"
    again = "merge([*map(Source.load, to.iterdir()), *read(sys.argv[1])])"
    print("| papers | read and merge | peak MB | merge stored with 1,000 more |\n|--:|--:|--:|--:|")
    for size in thousands or (125,):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            export, stored = Path(scratch, "one-file"), Path(scratch, "stored")
            with export.open("wb") as out:
                for number in range(size):
                    data = files[number % len(files)].read_bytes()
                    out.write(as_other_papers(data, number // len(files)) + b"\n")
            seconds, peak = timed(f"{start}merge(read(sys.argv[1]))", export, stored)
            timed(start + store, export, stored)
            update, _ = timed(start + again, added, stored)
        print(f"| {size * 1000:,} | {seconds:.1f} s | {peak:,.0f} | {update:.1f} s |", flush=True)


def main(topic: str = "", *sizes: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if topic in PEERS:
            against_peer(Path(folder), topic, *map(int, sizes))
        elif topic in ("formats", "scale"):
            {"formats": formats, "scale": scale}[topic](Path(folder), *map(int, sizes))
        else:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
