"""`Project`, the one object that users hold, and its folder on disk."""

from coscout.project.build import Building
from coscout.project.circle import Circles
from coscout.project.contents import Contents
from coscout.project.corrections import Correcting
from coscout.project.evidence import Evidence
from coscout.project.groups import Groups
from coscout.project.partners import Partners
from coscout.project.people import Authors


class Project(Building, Contents, Authors, Correcting, Partners, Groups, Circles, Evidence):
    """A field's papers and people in a folder, and every question that can be asked of them.

    It always answers from the folder's current state, and may be shared between threads.
    """


__all__ = ["Project"]
