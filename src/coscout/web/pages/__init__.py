"""One module for each group of pages, with the JSON and the downloads of the same answers."""

from coscout.web.pages import (
    conflicts,
    corrections,
    data,
    evidence,
    experts,
    field,
    jobs,
    lists,
    pair,
    partners,
    people,
    search,
    team,
)

_GROUPS = (
    search,
    people,
    partners,
    pair,
    experts,
    team,
    conflicts,
    corrections,
    field,
    evidence,
    data,
)
ROUTERS = [
    *(router for group in _GROUPS for router in (group.pages, group.api)),
    jobs.pages,
    lists.api,
]
