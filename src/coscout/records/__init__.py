"""From export files to the tables of papers, authorships and affiliations."""

from coscout.records.tables import Records

__all__ = ["Records"]
