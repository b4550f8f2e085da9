"""What holds for all of `Project`."""

import inspect
import typing

import pytest

import coscout
from coscout import CoscoutError, Filters, Project
from coscout.cli import ADVICE as COMMAND_ADVICE
from coscout.errors import Remedy
from coscout.web.context import ADVICE as PAGE_ADVICE

METHODS = [each for name, each in vars(Project).items() if callable(each) and name[0] != "_"]


@pytest.mark.parametrize("method", METHODS)
def test_a_method_has_a_docstring_and_an_exported_result(method):
    result = typing.get_type_hints(method)["return"]
    assert inspect.getdoc(method)
    if getattr(result, "__module__", "").startswith("coscout"):
        assert getattr(coscout, result.__name__) is result


def test_each_interface_words_every_remedy_for_itself():
    assert set(COMMAND_ADVICE) == set(PAGE_ADVICE) == set(Remedy)
    assert not [
        text for text in (*PAGE_ADVICE.values(), *(r.value for r in Remedy)) if "--" in text
    ]


def test_an_error_is_advised_in_the_interface_that_met_it(tmp_path, coscout):
    with pytest.raises(CoscoutError, match=r"`build\(\.\.\.\)`") as raised:
        Project(tmp_path).authors()
    told = coscout("export", "authors", "-p", tmp_path).err
    assert told.startswith(raised.value.cause) and "--project" in told


def test_a_list_of_people_is_given_in_the_same_ways_everywhere(demo_project, tmp_path):
    one, other = demo_project.experts("anticoagulation", 2)["author_id"]
    (file := tmp_path / "staff.txt").write_text(one, "utf-8")
    for people in (file, str(file), [one], one):
        listed = demo_project.experts("anticoagulation", filters=Filters(roster=people))
        assert listed["author_id"].to_list() == [one]
        assert demo_project.conflicts(people, [other]).pairs["applicant_id"].item() == one
