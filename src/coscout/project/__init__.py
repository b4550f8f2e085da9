"""`Project`, the one object that users hold, and its folder on disk."""

from coscout.project.project import Project

__all__ = ["Project"]
