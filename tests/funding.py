"""A small field with a panel, and a round's sheets as an office keeps them."""

import xlsxwriter
from small import paper, project_of

SUBJECTS = {
    "heart": "Mitral valve regurgitation on echocardiography in atrial fibrillation",
    "bone": "Osteoblast scaffolds of hydroxyapatite for fracture healing",
    "eye": "Retinal photoreceptor degeneration and macular imaging",
}
PEOPLE = {  # with their subject and their university
    "Hart, Eve": ("heart", "Leeds"),
    "Valk, Ida": ("heart", "Leeds"),
    "Corda, Leo": ("heart", "Oslo"),
    "Pulse, Max": ("heart", "Bergen"),
    "Bone, Ola": ("bone", "Turku"),
    "Femur, Pia": ("bone", "Ghent"),
    "Ulna, Rex": ("bone", "Porto"),
    "Iris, Sam": ("eye", "Basel"),
    "Quill, Ada": ("heart", "York"),
    "Chen, Bo": ("bone", "Porto"),
}
PANEL = list(PEOPLE)[:7]


def author(name):
    place = f"Department of Medicine, University of {PEOPLE[name][1]}"
    return {"name": name, "id": name.split(",")[0].lower(), "affiliations": [place]}


def funding_project(folder):
    """Quill wrote with Pulse, and Chen works where Ulna does. Nobody on the panel knows eyes."""
    papers = [
        paper(2020 + n, author(name), title=f"{SUBJECTS[subject]}, part {n}")
        for name, (subject, _) in PEOPLE.items()
        for n in range(2 if name == "Corda, Leo" else 4)
    ]
    papers.append(paper(2023, author("Quill, Ada"), author("Pulse, Max"), title=SUBJECTS["heart"]))
    return project_of(papers, folder)


def write_workbook(path, title, *rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([[title], [], *rows]):
            sheet.write_row(number, 0, row)
    return path


def write_round(folder, applicant="Dr Ada Quill", **more):
    """`more` has further columns, each with its cell for the first proposal."""
    return write_workbook(
        folder / "Spring round.xlsx",
        "Seed fund, spring round",
        ["Application No.", "Project title", "Principal investigator", "Amount", "Summary", *more],
        ["H1", "Leaking mitral valves", applicant, 20000, SUBJECTS["heart"], *more.values()],
        ["B1", "Healing <b>fractures</b>", "Chen, Bo", 15000, SUBJECTS["bone"]],
        ["E1", "Imaging the macula", "Ada Quill", 9000, SUBJECTS["eye"]],
    )


def write_panel(folder, **limits):
    names = [name.split(", ") for name in PANEL]
    rows = [[*name, f"{name[1]}@example.org", limits.get(name[0], "")] for name in names]
    header = ["Surname", "First name", "E-mail", "Max. proposals"]
    return write_workbook(folder / "Panel.xlsx", "Panel of the seed fund", header, *rows)
