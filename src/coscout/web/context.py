"""What the whole app shares, and what belongs to one request."""

import re
import tempfile
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request, Response
from fastapi.responses import RedirectResponse

from coscout import AmbiguousName, AmbiguousOrganisation, Project, progress
from coscout.download import NCBI_NOTICE
from coscout.errors import CoscoutError, Remedy
from coscout.web.access import Access
from coscout.web.examples import example_people
from coscout.web.jobs import Jobs, Work
from coscout.web.rendering import render
from coscout.web.rounds import Rounds
from coscout.web.template_filters import DOWNLOADS

Answer = TypeVar("Answer")
BEFORE_A_PROJECT = (
    "start.html",
    "job.html",
    "namesakes.html",
)  # other pages lead to the start
ADVICE = {
    Remedy.BUILD: "Add papers on the start page.",
    Remedy.OTHER_FOLDER: "Start coscout with a new or empty folder.",
    Remedy.RETRAIN: "Whoever runs coscout can repair it from its sources, as its manual describes.",
    Remedy.ADD_AGAIN: "Upload that file again under Data, or take it out there.",
    Remedy.SOURCES: "The Data page lists them.",
    Remedy.INSPECT: "Check that the files have authors and years.",
    **DOWNLOADS,
    Remedy.SEARCH: "Type more of the name.",
    Remedy.ORGANISATIONS: "Choose one from the list that opens as you type.",
    Remedy.PAPERS: "Their Papers tab lists their papers.",
    Remedy.CORRECTIONS: "The Review page lists them.",
    Remedy.WINDOWS: "Add papers of more years under Data.",
    Remedy.CUTOFF: "Add papers of more years under Data.",
    Remedy.MAX_AUTHORS: "Whoever runs coscout can lower the limit on authors per paper.",
    Remedy.IN_PIECES: "Whoever runs coscout can write them to a file.",
}


class AppState:
    def __init__(self, project: Project, access: Access) -> None:
        self.project, self.access = project, access
        self._scratch = tempfile.TemporaryDirectory(prefix="coscout-", ignore_cleanup_errors=True)
        self.scratch = Path(self._scratch.name)  # holds a folder for each upload or download
        self.rounds = Rounds(self.scratch)
        self.jobs = Jobs(self.public_message, self.warm)

    def folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True)

    def public_message(self, message: str | CoscoutError) -> str:
        """A note or an error with the app's own advice, and without the server's folders."""
        message = message.advised(ADVICE) if isinstance(message, CoscoutError) else message
        message = message.replace(str(self.project.path), self.project.path.name)
        # Of any run of the app, since an earlier coscout stored uploads under such names.
        folder = rf"{re.escape(str(self.scratch.with_name('coscout-')))}\w+[/\\]\w+"
        message = re.sub(rf"{folder}[/\\](?!\.download)", "", message)
        return re.sub(rf"{folder}(?:[/\\]\.download)?", "the download", message)

    def warm(self) -> None:
        """Ask a question of each kind, so that no visitor waits for loading or compiling."""
        project = self.project
        # A project may have no answer to these, and one that is damaged says so on every page.
        with suppress(CoscoutError), progress.listening(progress.Silent()):
            for person in example_people(project, 1):
                project.search(person["name"])
                project.person(person["author_id"])
                project.recommend(person["author_id"])
                for topic in project.topics(person["author_id"], 1)["topic"]:
                    project.experts(topic)

    def close(self) -> None:
        self.jobs.stop()
        self._scratch.cleanup()


class NoProject(CoscoutError):
    """A question was asked before anything was built."""


class RequestContext(progress.Listener):
    """One request. It gathers the notes that arise while it is answered."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.site: AppState = request.app.state.site
        self.notes: list[str] = []
        self.problem: str | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @property
    def project(self) -> Project:
        if not self.site.project.exists():
            raise NoProject("There are no papers yet. Add some on the start page.")
        return self.site.project

    def note(self, message: str) -> None:
        if (message := self.site.public_message(message)) not in self.notes:
            self.notes.append(message)

    def attempt(self, ask: Callable[[], Answer]) -> Answer | None:
        """Call `ask`. A user's error is shown beside the form, which keeps what was typed."""
        try:
            return ask()
        except (AmbiguousName, AmbiguousOrganisation, NoProject):
            raise
        except CoscoutError as error:
            self.problem = self.site.public_message(error)
            return None

    def people_by_id(self, typed: Iterable[str]) -> dict[str, dict[str, Any]]:
        """Those of `typed` that are ids, so that a form can show names in their place."""
        found = (row for text in typed for row in self.project.search(text, 1).to_dicts())
        return {row["author_id"]: row for row in found}

    def folder(self) -> Path:
        """A place for files that last as long as the request."""
        self._folder = self._folder or self.site.folder()
        return Path(self._folder.name)

    def file_of(self, name: str, text: str) -> Path:
        """Pasted text as a file, for the readers of lists. Their messages call it `name`."""
        path = self.folder() / name
        path.write_text(text, "utf-8-sig", errors="replace")
        return path

    def list_of(self, name: str, text: str) -> Path | str:
        """A box of people as `Project` takes it: the name of a kept list, or else a file."""
        return self.project.list_named(text) or self.file_of(name, text)

    def open_lines(self, box: str, role: str) -> list[dict[str, Any]]:
        """The lines of the request's `box` of people that leave a choice."""
        text = self.request.query_params.get(box, "")
        if self.problem or not text.strip():
            return []
        with progress.listening(progress.Silent()), suppress(CoscoutError):
            matched = self.project.match(self.list_of(box, text), role=role)
            return [row for row in matched.iter_rows(named=True) if row["doubtful"]]
        return []

    def completed(self) -> dict[str, dict[str, Any]]:
        """By id, when a person's papers were looked up."""
        return {row["author_id"]: row for row in self.project.completed().to_dicts()}

    def usual_service(self) -> str:
        """PubMed, unless the project's downloads are all OpenAlex's."""
        services = set(self.project.sources()["service"].drop_nulls())
        return "openalex" if services == {"OpenAlex"} else "pubmed"

    def page(self, template: str, **shown: object) -> Response:
        bare = template in BEFORE_A_PROJECT and not self.site.project.exists()
        common = {
            "summary": None if bare else self.project.summary(),
            "editable": not self.site.access.read_only,
            "projects_page": self.site.access.chooser,
            "project_name": self.site.project.path.name,
            "running": self.site.jobs.running,
            "notes": self.notes,
            "problem": self.problem,
            "people_by_id": self.people_by_id,
            "open_lines": self.open_lines,
            "notice": NCBI_NOTICE,
            "completed": self.completed,
            "usual_service": self.usual_service,
            "list_names": lambda: self.project.lists()["name"].to_list(),
        }
        return render(self.request, template, common | shown)

    def start(self, title: str, result: str, work: Work, **typed: object) -> Response:
        """Do `work` in the background, and send the visitor to watch it."""
        job = self.site.jobs.start(title, result, work, **typed)
        return RedirectResponse(f"/jobs/{job.number}", 303)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


async def _context(request: Request) -> AsyncIterator[RequestContext]:
    # Being async, this sets the listener in the context that the request's threads inherit.
    context = RequestContext(request)
    try:
        with progress.listening(context):
            yield context
    finally:
        context.close()


Context = Annotated[RequestContext, Depends(_context)]
