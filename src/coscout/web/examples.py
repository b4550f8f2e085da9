"""Example people and topics for empty forms."""

from typing import Any

from coscout.project import Project


def example_people(project: Project, count: int = 3) -> list[dict[str, Any]]:
    """Those with most papers, among the people who published last."""
    order = ["last_year", "papers", "author_id"]
    return project.authors().top_k(count, by=order).sort(order, descending=True).to_dicts()


def example_topics(project: Project, count: int = 4) -> list[str]:
    """The subject on which each of those people has written most."""
    topics = (project.topics(person["author_id"]) for person in example_people(project, count))
    commonest = (each.sort("papers", "weight")["topic"][-1] for each in topics if len(each))
    return list(dict.fromkeys(commonest))
