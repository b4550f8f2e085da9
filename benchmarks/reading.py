"""How fast exports are read, beside wosfile and Biopython.

    python benchmarks/reading.py wos|pubmed [MEGABYTES]   `coscout inspect` and its peer
    python benchmarks/reading.py formats [RECORDS]        every other format
    python benchmarks/reading.py merge [PAPERS]           reading and merging the synthetic field

Inputs are real exports from ../shared, repeated up to the size asked for. Each timing is of a new
process, start-up included.
"""

import lzma
import re
import shutil
import sys
import tarfile
import tempfile
from itertools import count, cycle, islice
from pathlib import Path

from measuring import COSCOUT, SHARED, cost_of, print_header, print_row

READ = "from coscout.records import read; read(path)"
MERGE = "from coscout.records import merge, read; merge(read(path))"
PEERS = {
    "wos": (
        "wosfile",
        "wos-bone",
        "import wosfile; sum(1 for _ in wosfile.read(glob.glob(path + '/*')))",
    ),
    "pubmed": (
        "Biopython",
        "pubmed-alzheimer",
        "from Bio import Entrez\nfor name in glob.glob(path + '/*'): Entrez.read(open(name, 'rb'))",
    ),
}
RUNS = {"wos": 3, "pubmed": 1}  # the quickest counts
# Each format's sample, and the number of lines above its first record. A workbook is copied whole.
SAMPLES = {
    "wos_tab/wosfile_utf8_bom.txt": 1,
    "wos_excel/user_smart_on_fhir.xls": None,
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


def python(code, path):
    return [sys.executable, "-c", f"import glob, sys; path = sys.argv[1]\n{code}", path]


def print_cost(name, folder, command, runs=1):
    size = sum(file.stat().st_size for file in folder.iterdir())
    seconds, megabytes = min(cost_of(*command) for _ in range(runs))
    print_row(name, size >> 20, f"{seconds:.1f}", f"{megabytes:,.0f}")


def as_other_papers(data, copy):
    """The same records under other ids and titles, so that copies are not merged."""
    data = re.sub(rb"(\nPM |<PMID[^>]*>)\d?(?=\d{7}\D)", rb"\1", data)
    return IDENTITIES.sub(rb"\g<0>%d" % (copy + 10), data)


def against_peer(folder, kind, megabytes=520):
    peer, corpus, code = PEERS[kind]
    with tarfile.open(SHARED / f"bench/raw/{corpus}.tar.xz") as archive:
        files = [file.read() for member in archive if (file := archive.extractfile(member))]
    runs, size = RUNS[kind], 0
    for number in count():
        data = as_other_papers(files[number % len(files)], number // len(files))
        size += (folder / str(number)).write_bytes(data)
        if size >= megabytes << 20:
            break
    print_cost("`coscout inspect`", folder, [*COSCOUT, "inspect", folder], runs)
    print_cost("`records.read`", folder, python(READ, folder), runs)
    print_cost(peer, folder, python(code, folder), runs)


def formats(folder, records=50_000):
    from coscout.records import read

    for name, above in SAMPLES.items():
        sample = SHARED / "exports" / name
        (source,) = read(sample)
        copies = -(-records // source.found)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            if above is None:
                for copy in range(copies):
                    shutil.copyfile(sample, Path(scratch, str(copy)))
            else:
                lines = sample.read_bytes().rstrip().splitlines(keepends=True)
                with Path(scratch, "export").open("wb") as file:
                    file.writelines([*lines[:above], *[b"".join(lines[above:]) + b"\n"] * copies])
            print_cost(source.format, Path(scratch), python(READ, scratch))
    with (
        lzma.open(SHARED / "bench/corpora/bone.jsonl.xz") as papers,
        (folder / "export").open("wb") as file,
    ):
        file.writelines(islice(cycle(papers), records))
    print_cost("JSON Lines", folder, python(READ, folder))


def merge(folder, papers=125_000):
    from coscout.demo import write_field

    write_field(folder, papers, 0)
    print_cost("read", folder, python(READ, folder))
    print_cost("read and merge", folder, python(MERGE, folder))


def main(topic="", *sizes):
    others = {"formats": formats, "merge": merge}
    if topic not in PEERS | others:
        sys.exit(__doc__)
    print_header(topic, "MB", "seconds", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        if topic in PEERS:
            against_peer(Path(folder), topic, *map(int, sizes))
        else:
            others[topic](Path(folder), *map(int, sizes))


if __name__ == "__main__":
    main(*sys.argv[1:])
