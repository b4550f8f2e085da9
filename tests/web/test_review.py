from playwright.sync_api import expect
from small import paper, project_of


def test_a_pair_that_the_model_never_judged_shows_its_reason(open_app, tmp_path):
    team = [{"name": name} for name in ("Okonkwo, Adaeze", "Lindqvist, Torsten")]
    papers = [paper(2020, {"name": f"Amirault, {given}"}, *team) for given in ("Eitan", "Ethan")]
    project = project_of(papers, tmp_path)
    one, other = project.review().select("author_id", "other_id").row(0)
    page = open_app(project)
    for address in ("/review", f"/person/papers?id={one}", f"/pair?a={one}&b={other}"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("alike in name", ignore_case=True)
        expect(page.locator("main")).not_to_contain_text("% likely")
