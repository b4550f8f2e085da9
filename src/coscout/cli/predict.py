"""`coscout predict`."""

from coscout import progress
from coscout.cli import options
from coscout.cli.cards import BeyondCircle, Model, print_links
from coscout.cli.output import say, show


def predict(
    top: options.Top = 20,
    model: Model = "ranker",
    project: options.ProjectFolder = options.DEFAULT_PROJECT,
    output: options.Output = None,
    beyond_circle: BeyondCircle = False,
    country: options.Countries = None,
    organisation: options.Organisations = None,
    other_organisation: options.OtherOrganisation = False,
    roster: options.Roster = None,
    active_since: options.ActiveSince = None,
    stage: options.Stage = None,
    exclude: options.Exclude = None,
    scheduler: options.Scheduler = None,
) -> None:
    """The likeliest new links of the whole field. Both people of a link pass the filters."""
    filters = options.make_filters(
        country, organisation, other_organisation, roster, active_since, stage, exclude
    )
    opened = options.open_project(project)
    found = opened.predict(top, model=model, filters=filters, beyond_circle=beyond_circle)
    if output is not None:
        show(found, output)
    elif found.is_empty():
        say("No new link is in sight. Try fewer filters, or add more papers.")
    else:
        print_links(found)
    progress.note(opened.describe_model(model))
