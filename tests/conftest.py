import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from services import openalex, pubmed  # noqa: F401 (fixtures; no test can reach the real services)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """The web app's tokens are neither taken from the developer's nor left among them."""
    with pytest.MonkeyPatch.context() as patch:
        config = str(tmp_path_factory.mktemp("config"))
        for name in ("XDG_CONFIG_HOME", "APPDATA", *["HOME"] * (sys.platform == "darwin")):
            patch.setenv(name, config)
        patch.delenv("COSCOUT_TOKEN", raising=False)
        yield


@pytest.fixture(scope="session")
def shared():
    """The reference data beside the checkout, which is not ours to distribute."""
    if not SHARED.is_dir():
        stop = pytest.fail if os.environ.get("COSCOUT_TEST_EVERYTHING") else pytest.skip
        stop("the reference data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def demo_files(tmp_path_factory):
    from coscout.demo import write_field

    return write_field(tmp_path_factory.mktemp("exports"), 1500, 1)


@pytest.fixture(scope="session")
def demo_project(demo_files, tmp_path_factory):
    """A project of 1,500 synthetic papers. Tests that change one use `own_project`."""
    from coscout import Project

    return Project(tmp_path_factory.mktemp("demo") / "project").build(*demo_files)


@pytest.fixture
def own_project(demo_project, tmp_path):
    import shutil

    from coscout import Project

    return Project(shutil.copytree(demo_project.path, tmp_path / "project"))


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def coscout(capsys):
    """Run a command line in this process."""
    from coscout.cli import run

    def call(*words):
        capsys.readouterr()
        status = run([str(word) for word in words])
        return Ran(status, *capsys.readouterr())

    return call
