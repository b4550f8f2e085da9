import subprocess
import sys

import pytest

FILTERS = ["--country", "--organisation", "--roster", "--active-since", "--stage", "--exclude"]


@pytest.mark.parametrize("command", ["recommend", "predict", "experts", "team"])
def test_the_filters_stand_under_their_heading(coscout, command):
    listed = coscout(command, "--help").out.rpartition("Filters")[2]
    assert [option for option in FILTERS if option not in listed] == []
    assert ("--other-organisation" in listed) == (command != "experts")


def test_help_loads_no_heavy_library():
    program = (
        "import sys; from coscout.cli import run; assert run(['recommend', '--help']) == 0;"
        "sys.exit(str({'polars', 'numpy', 'numba', 'matplotlib', 'fastapi'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert ran.stderr.strip() == b"set()"


def test_looking_people_up_loads_no_compiler():
    program = "import sys, coscout.project.project; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
