"""`coscout predict`."""

import coscout
from coscout import progress
from coscout.cli import options
from coscout.cli.listings import print_links
from coscout.cli.output import show


@options.with_filters()
def predict(
    top: options.Top = 20,
    model: options.Model = "ranker",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    beyond_circle: options.BeyondCircle = False,
    scheduler: options.Scheduler = None,
    *,
    filters: "coscout.Filters",
) -> None:
    """The likeliest new links of the whole field. Both people of a link pass the filters."""
    opened = coscout.Project(project)
    found = opened.predict(top, model=model, filters=filters, beyond_circle=beyond_circle)
    show(found, output, print_links, "No new link is in sight. Try fewer filters or more papers.")
    progress.note(opened.describe_model(model))
