"""Who is who: bylines grouped into people, the user's corrections, and ids that last."""

from coscout.identity.corrections.anchors import Anchor, anchor, locate
from coscout.identity.corrections.file import (
    Correction,
    append_correction,
    in_force,
    read_corrections,
)
from coscout.identity.grouping import Grouping
from coscout.identity.ids import LEDGER
from coscout.identity.keys import first_organisations
from coscout.identity.methods import METHODS, group, identify
from coscout.identity.people import People, settle

__all__ = [
    "LEDGER",
    "METHODS",
    "Anchor",
    "Correction",
    "Grouping",
    "People",
    "anchor",
    "append_correction",
    "first_organisations",
    "group",
    "identify",
    "in_force",
    "locate",
    "read_corrections",
    "settle",
]
