"""Starting from a name or from a staff list."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from coscout import Namesakes, Project, find_namesakes, progress
from coscout.choices import BUDGET, ServiceName
from coscout.download.ledger import OPEN_END
from coscout.errors import CoscoutError
from coscout.web.context import Context, RequestContext
from coscout.web.jobs import Onward
from coscout.web.queries import LONGEST_LIST
from coscout.web.rendering import address

router = APIRouter(prefix="/start")
Line = Annotated[str, Form(max_length=300)]
Service = Annotated[ServiceName, Form()]
STAFF = "Staff"


@router.post("/name")
def look_up_name(
    context: Context, name: Line, organisation: Line = "", service: Service = "pubmed"
) -> Response:
    work = partial(find_namesakes, name, organisation, service=service)
    typed = {"name": name, "organisation": organisation, "service": service}
    return context.start("Looking up your papers", "/start/papers", work, form="name", **typed)


@router.get("/papers")
def papers_page(context: Context, job: int = 0) -> Response:
    if not (done := context.site.jobs.find(job)) or not isinstance(done.outcome, Namesakes):
        return RedirectResponse("/data#add", 303)
    found = done.outcome
    papers = found.papers.rows_by_key("group", named=True)
    groups = [group | {"rows": papers[group["group"]]} for group in found.groups.to_dicts()]
    return context.page("namesakes.html", job=done, found=found, groups=groups, budget=BUDGET)


@router.post("/papers")
def start_from_papers(
    context: Context,
    job: Annotated[int, Form()],
    mine: Annotated[str, Form()] = "",
    group: Annotated[list[int] | None, Form()] = None,
    subject: Line = "",
) -> Response:
    """`mine` has the ticked papers. Without a script, only whole groups are ticked."""
    found = _found(context, job)
    ids = list(found.places(mine.split() or found.papers_of(group or ())))
    work = partial(_start, context.site.project, found, ids, subject.strip() or None)
    back = address("/start/papers", job=job)
    typed = {"job": job, "mine": " ".join(ids), "subject": subject, "back": back}
    return context.start("Getting the papers around you", "/", work, form="subject", **typed)


@router.post("/list")
def start_from_list(
    context: Context,
    people: Annotated[str, Form(max_length=LONGEST_LIST)] = "",
    organisation: Line = "",
    since: Annotated[int | None, Form()] = None,
    service: Service = "pubmed",
) -> Response:
    site = context.site
    work = partial(_staff, site.project, site.folder(), people, organisation, since, service)
    typed = {"people": people, "organisation": organisation, "since": since, "service": service}
    return context.start("Getting your staff’s papers", "/", work, form="list", **typed)


def _found(context: RequestContext, number: int) -> Namesakes:
    if (job := context.site.jobs.find(number)) and isinstance(job.outcome, Namesakes):
        return job.outcome
    raise CoscoutError("Those papers are no longer here. Look the name up again.")


def _start(project: Project, found: Namesakes, mine: Sequence[str], subject: str | None) -> Onward:
    person = project.start(found, mine=mine, subject=subject)
    return Onward(address("/person", id=person, needs=subject and _as_need(project, subject)))


def _as_need(project: Project, subject: str) -> str | None:
    """A subject that only the service understood has still chosen the field."""
    try:
        return subject if len(project.experts(subject, 1)) else None
    except CoscoutError:
        return None


def _staff(
    project: Project,
    folder: TemporaryDirectory[str],
    people: str,
    organisation: str,
    since: int | None,
    service: ServiceName,
) -> Onward:
    with folder as path:
        listed = Path(path, "The list")
        listed.write_text(people, "utf-8-sig", errors="replace")
        years = None if since is None else (since, OPEN_END)
        project.start_from_list(listed, organisation=organisation, years=years, service=service)
        names = (f"{STAFF} {number}" if number > 1 else STAFF for number in count(1))
        name = next(name for name in names if not project.list_named(name))
        with progress.listening(progress.Silent()):  # its page says the same
            project.match(listed, keep=name)
    return Onward(address("/lists", people=name), after_notes=True)
