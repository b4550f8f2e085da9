import pytest

from coscout import progress


class Notes(progress.Listener, list):
    def note(self, message):
        self.append(message)

    def __str__(self):
        return "\n".join(self)


@pytest.fixture
def notes():
    with progress.listening(heard := Notes()):
        yield heard


@pytest.fixture
def saved(tmp_path):
    """The numbers of the records in the test's folder as `records` reads them, repeats included."""
    from coscout import records

    def numbers(folder=tmp_path):
        rows = (row for source in records.read(folder) for row in source.records.rows(named=True))
        return sorted(int(row["pmid"] or row["source_id"].partition("W")[2]) for row in rows)

    return numbers
