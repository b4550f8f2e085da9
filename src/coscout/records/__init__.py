"""From export files to the tables of papers, authorships and affiliations."""

from coscout.names.parse import Name, parse_name
from coscout.places.countries import parse_country
from coscout.places.organisations import organisation_key
from coscout.records.account import Account
from coscout.records.cleaning.identifiers import parse_orcid
from coscout.records.files.decoding import read_text
from coscout.records.files.sheets import read_aliases, read_table
from coscout.records.merging import inspect, merge
from coscout.records.reading import read
from coscout.records.rosters import People, read_members, read_roster
from coscout.records.selection import Selection
from coscout.records.source import Source
from coscout.records.tables import Records

__all__ = [
    "Account",
    "Name",
    "People",
    "Records",
    "Selection",
    "Source",
    "inspect",
    "merge",
    "organisation_key",
    "parse_country",
    "parse_name",
    "parse_orcid",
    "read",
    "read_aliases",
    "read_members",
    "read_roster",
    "read_table",
    "read_text",
]
