"""Make the shipped table of organisations from a dump of the Research Organization Registry.

    python scripts/make_registry.py DUMP

DUMP is ROR's zip file, or the JSON in it, in schema 2. JSON Lines of flat records (id, name,
aliases, labels, acronyms, types, country, city, status, relationships) are read too.
"""

import sys
from pathlib import Path

from coscout.places.registry.dump import read_dump, write_table
from coscout.places.registry.table import SHIPPED

MOST_BYTES = 6_000_000

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    table = read_dump(Path(sys.argv[1]))
    write_table(table, SHIPPED)
    size = SHIPPED.stat().st_size
    print(f"{len(table):,} organisations in {size / 1e6:.1f} MB")
    sys.exit("That is too large to ship." if size > MOST_BYTES else 0)
