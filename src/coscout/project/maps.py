"""Maps of the field, and its networks as files."""

from pathlib import Path

from coscout.advice.maps.field_map import draw_map, recent_years
from coscout.advice.maps.items import Scope, items_of
from coscout.advice.maps.subjects import Subjects
from coscout.choices import Level
from coscout.corpus import Filters
from coscout.project.snapshot import Snapshot
from coscout.report.maps import FieldMap
from coscout.report.network_files import NETWORK_SUFFIXES, write_network
from coscout.report.tables import check_output

Years = tuple[int, int] | None


def subjects_of(snapshot: Snapshot) -> Subjects:
    return snapshot.load("subjects", lambda: Subjects(snapshot.expertise))


def field_map(
    snapshot: Snapshot, level: Level, size: int | None, years: Years, filters: Filters
) -> FieldMap:
    """The usual map of each level is kept, since the Field page shows it to every visitor."""

    def draw() -> FieldMap:
        corpus, limit = snapshot.corpus, snapshot.settings.max_authors
        scope = Scope.of(corpus, years or recent_years(corpus), filters, limit)
        recommender = None if level == "topics" else snapshot.recommender()
        return FieldMap(**vars(draw_map(subjects_of(snapshot), recommender, level, scope, size)))

    usual = size is None and years is None and filters == Filters()
    return snapshot.memo(("map", level), draw) if usual else draw()


def export_network(
    snapshot: Snapshot, path: Path, level: Level, size: int | None, years: Years, filters: Filters
) -> list[Path]:
    check_output(path, NETWORK_SUFFIXES)
    corpus, subjects, limit = snapshot.corpus, subjects_of(snapshot), snapshot.settings.max_authors
    scope = Scope.of(corpus, years or (0, 9999), filters, limit)
    items = items_of(subjects, level, scope)
    if size is None:
        return write_network(items.described(corpus), items.joint_papers(corpus, limit), path)
    shown = draw_map(subjects, None, level, scope, size).members.select("id", "cluster", "x", "y")
    rows = shown.join(items.table.with_row_index(), on="id", maintain_order="left")["index"]
    items = items[rows.to_numpy()]
    nodes = items.described(corpus).hstack(shown.drop("id"))
    return write_network(nodes, items.joint_papers(corpus, limit), path)
