"""What a project holds: its files, its tables and its network."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from coscout.project.base import ProjectBase
from coscout.project.manifest import SOURCE_ID_LENGTH
from coscout.project.settings import Settings

if TYPE_CHECKING:
    import polars as pl

    from coscout.records import Account


@dataclass(frozen=True)
class Summary:
    papers: int
    people: int
    active: int  # with a paper in the last three years
    first_year: int
    last_year: int
    settings: Settings
    now: int  # the present year, which a few papers dated later cannot move
    late_note: str | None  # a sentence that names those papers


class Contents(ProjectBase):
    def summary(self) -> Summary:
        """The project's size, years and settings."""
        from coscout.corpus.calendar import late_note

        state = self._state()
        corpus = state.corpus
        counts = len(corpus.papers), len(corpus.ids), len(corpus.active())
        years = corpus.first_year, corpus.last_year
        return Summary(*counts, *years, state.settings, corpus.now, late_note(corpus))

    def account(self) -> "Account":
        """What became of every record, and what the exports lack."""
        return self._state().account

    def sources(self) -> "pl.DataFrame":
        """The files that were read: `id` and `name`."""
        import polars as pl

        sources = self._state().manifest.sources
        rows = [(digest[:SOURCE_ID_LENGTH], source.name) for digest, source in sources.items()]
        return pl.DataFrame(rows, ["id", "name"], orient="row").sort("name", "id")

    def growth(self) -> "pl.DataFrame":
        """For each year: its papers, their authors, and the newcomers among those."""
        import polars as pl

        return (
            self._state()
            .corpus.authorships.with_columns(new=pl.col("person").is_first_distinct())
            .group_by("year")
            .agg(
                papers=pl.col("paper").n_unique(),
                authors=pl.col("person").n_unique(),
                newcomers=pl.col("new").sum(),
            )
            .sort("year")
        )

    def papers(self) -> "pl.DataFrame":
        """One row a paper."""
        return self._state().records.papers

    def authors(self) -> "pl.DataFrame":
        """One row a person, less the hidden ones."""
        return self._state().corpus.people.filter(hidden=False).drop("hidden")

    def authorships(self) -> "pl.DataFrame":
        """One row a name in a byline, with its person and addresses, less the hidden people."""
        import polars as pl

        corpus = self._state().corpus
        bylines, people = corpus.authorships, corpus.ids[corpus.authorships["person"]]
        places = corpus.affiliations.group_by("authorship").agg(
            organisations=pl.col("organisation").drop_nulls().unique(maintain_order=True),
            countries=pl.col("country").drop_nulls().unique(maintain_order=True),
            affiliations=pl.col("address"),
        )
        paper_id = corpus.papers["paper_id"].gather(bylines["paper"])
        return (
            bylines.select(paper_id, "position", people["author_id"], "name", "year", "orcid")
            .with_row_index("authorship")
            .filter(~people["hidden"])
            .join(places, on="authorship", how="left", maintain_order="left")
            .drop("authorship")
        )

    def export_network(
        self, path: str | Path, *, years: tuple[int, int] | None = None
    ) -> list[Path]:
        """Write the co-authorship network: `.graphml`, or `.txt` for VOSviewer's two files."""
        from coscout.report.network_files import write_network

        state = self._state()
        return write_network(
            state.corpus, Path(path), years=years, max_authors=state.settings.max_authors
        )
