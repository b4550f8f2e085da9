from itertools import count

import pytest

from coscout.records import Selection, merge, read


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a new file, whose name tells nothing of its format."""
    numbers = count(1)

    def write(content, name=None):
        path = tmp_path / (name or f"export{next(numbers)}.dat")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def load(save):
    """The records and the account of some files' contents."""
    return lambda *contents, **selection: merge(read(map(save, contents)), Selection(**selection))
