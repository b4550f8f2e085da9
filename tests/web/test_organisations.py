from playwright.sync_api import expect


def rows(demo, table, name):
    return demo.get(f"/api/organisation/{table}", params={"name": name}).json()["rows"]


def largest(demo):
    return demo.rows("organisations")[0]


def test_an_organisation_has_a_page_with_its_people_and_partners(demo):
    name = largest(demo)["organisation"]
    assert name in demo.words("/organisations")
    words = demo.words("/organisation", name=name)
    assert rows(demo, "partners", name)[0]["organisation"] in words
    people = rows(demo, "people", name)
    assert len(people) == largest(demo)["people"]
    assert people[0]["name"].partition(",")[0] in words


def test_a_name_that_fits_several_is_asked_about(demo):
    assert "Which organisation do you mean?" in demo.words("/organisation", name="Hosp")
    assert demo.get("/api/organisation/people", params={"name": "Hosp"}).status_code == 400


def test_a_newcomer_from_an_unknown_place_gets_a_note(demo):
    words = demo.words("/newcomer", about="heart failure", at="Nowhere Polytechnic")
    assert "no colleague can introduce you" in words and "to approach" in words


def test_a_box_completes_an_organisation(demo, open_app, demo_project):
    name = largest(demo)["organisation"]
    page = open_app(demo_project)
    page.goto("/newcomer")
    box = page.get_by_label("Your organisation (optional)")
    box.fill(name[:-1])
    page.locator(".completer .choice", has_text=name).first.click()
    expect(box).to_have_value(name)
