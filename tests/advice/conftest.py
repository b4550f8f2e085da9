import pytest
from small import paper, project_of

SUBJECTS = {
    "Ada": ("atrial fibrillation", "Oslo University Hospital"),
    "Ben": ("atrial fibrillation", "Oslo University Hospital"),
    "Cleo": ("machine learning", "Lund University"),
    "Dev": ("machine learning", "Lund University"),
    "Eli": ("machine learning", "Kyoto University"),
    "Fay": ("kidney transplantation", "Lund University"),
    "Gus": ("heart failure", "Oslo University Hospital"),
}


def author(name):
    place = SUBJECTS[name][1] if name in SUBJECTS else "Leiden University"
    return {"name": f"{name}son, {name}", "id": name, "affiliations": [place]}


def written(year, subject, *names):
    return paper(
        year,
        *map(author, names),
        title=f"A study of {subject} in adults",
        abstract=f"We examined {subject} in a cohort. Outcomes of {subject} were recorded.",
        keywords=[subject, "Humans", "expression"],
    )


@pytest.fixture(scope="session")
def clinic_papers():
    """Ada and Ben know Gus, who knows Cleo. Eli is the best on machine learning, and far away."""
    papers = [written(2010, subject, name) for name, (subject, _) in SUBJECTS.items()]
    for year in (2018, 2019, 2020):
        papers += [
            written(year, "atrial fibrillation", "Ada", "Ben"),
            written(year, "machine learning", "Cleo", "Dev"),
            written(year, "machine learning", "Eli"),
            written(year, "kidney transplantation", "Fay"),
        ]
    return [
        *papers,
        written(2020, "machine learning", "Eli"),
        written(2019, "heart failure", "Gus", "Ada"),
        written(2020, "heart failure", "Gus", "Cleo"),
        written(2020, "atrial fibrillation", "Ben", "Ivy", "Ada"),
    ]


@pytest.fixture(scope="session")
def clinic(clinic_papers, tmp_path_factory):
    return project_of(clinic_papers, tmp_path_factory.mktemp("clinic"))


@pytest.fixture
def own_clinic(clinic_papers, tmp_path):
    return project_of(clinic_papers, tmp_path)
