"""Watching and cancelling background work, and going on where it has stopped."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import RedirectResponse

from coscout.web.context import Context
from coscout.web.jobs import Job, Onward
from coscout.web.rendering import address, render

router = APIRouter(prefix="/jobs/{number}")


def _job(number: int, context: Context) -> Job:
    if job := context.site.jobs.find(number):
        return job
    raise HTTPException(404, "That work is no longer listed. The app may have been restarted.")


ThisJob = Annotated[Job, Depends(_job)]


@router.get("")
def job_page(job: ThisJob, context: Context) -> Response:
    if job.status == "done":
        if not isinstance(onward := job.outcome, Onward):
            return RedirectResponse(address(job.result, job=job.number), 303)
        if not (onward.after_notes and job.remarks):
            return RedirectResponse(onward.address, 303)
    return context.page("job.html", job=job, this_year=date.today().year)


@router.get("/progress")
def job_progress(job: ThisJob, context: Context) -> Response:
    if job.status != "running":
        return Response(status_code=204, headers={"HX-Refresh": "true"})
    return render(context.request, "job_progress.html", {"job": job})


@router.post("/offers/{offer}")
def accept_offer(job: ThisJob, offer: int, context: Context) -> Response:
    return RedirectResponse(f"/jobs/{context.site.jobs.accept(job, offer).number}", 303)


@router.post("/cancel")
def cancel_job(job: ThisJob) -> Response:
    job.cancelling = True
    return RedirectResponse(f"/jobs/{job.number}", 303)
