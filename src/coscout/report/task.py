"""The backtest's task for anyone's model, and its files."""

from pathlib import Path

import polars as pl

from coscout.errors import CoscoutError
from coscout.files.results import saving_all
from coscout.report.pages import render
from coscout.report.tables import check_output, write_file, write_pieces, write_table
from coscout.study.past import Past
from coscout.study.split import Split

_DESCRIPTION, _TITLE = "README.md", "# Who will write with whom: a task by coscout"
_TABLES = {
    "people": "people.csv",
    "papers": "papers.csv",
    "authorships": "authorships.csv",
    "edges": "network.csv",
    "training": "training.parquet",
}
_CANDIDATES, _ANSWERS = "candidates.parquet", "answers/answers.csv"


class Task:
    """A backtest's split: the `past`, which a model may know, and the `answers`."""

    def __init__(self, split: Split) -> None:
        self.past = Past(split.past, split.cutoff, split.asked, split.max_authors)
        self._split = split

    def __repr__(self) -> str:
        return f"<Task at the end of {self.past.cutoff}: {len(self._split.truth):,} answers>"

    @property
    def answers(self) -> pl.DataFrame:
        """The new partners of the asked: author_id, candidate_id, and `distance` at the cutoff."""
        ids, truth = self.past.corpus.ids["author_id"], self._split.truth
        ends = {"author_id": truth["person"], "candidate_id": truth["candidate"]}
        named = pl.DataFrame({name: ids.gather(people) for name, people in ends.items()})
        return named.with_columns(truth["distance"])

    def describe(self) -> str:
        """The task, its tables and its measures, in Markdown."""
        return render("task.md", [], [], title=_TITLE, split=self._split, past=self.past) + "\n"

    @saving_all()
    def save(self, folder: str | Path) -> Path:
        """Write the tables and the description into a folder; give the description's path."""
        folder = check_task_folder(folder)
        write_file(folder / _DESCRIPTION, self.describe())
        for table, name in _TABLES.items():
            write_table(getattr(self.past, table), folder / name)
        write_pieces(self.past.candidates_in_pieces(), folder / _CANDIDATES)
        write_table(self.answers, folder / _ANSWERS)
        return folder / _DESCRIPTION

    def _repr_markdown_(self) -> str:
        return self.describe()


def check_task_folder(folder: str | Path) -> Path:
    """The folder for a task's files, which may replace an earlier task's but no others."""
    folder = Path(folder).expanduser()
    paths = [folder / name for name in (_DESCRIPTION, *_TABLES.values(), _CANDIDATES, _ANSWERS)]
    for path in paths:
        check_output(path, (path.suffix,))
    present = [path for path in paths if path.exists()]
    if present and not (paths[0] in present and paths[0].read_bytes().startswith(_TITLE.encode())):
        raise CoscoutError(f"The task would replace {present[0]}. Name a new or empty folder.")
    return folder
