"""Write docs/api.md from the docstrings and annotations of the public names.

python scripts/api_reference.py
"""

import ast
import dataclasses
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import coscout
from coscout import blocks, progress, web

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
OPENING = """\
# API reference

Made from the docstrings by `scripts/api_reference.py`. [Python](python.md) has an overview.
"""
FIRST = ("Project", "Filters")
ELSEWHERE = {
    "coscout.progress": [progress.listening, progress.Listener],
    "coscout.blocks": [blocks.cluster],
    "coscout.web": [web.create_app, web.access_token],
}


def source_of(thing: object) -> str:
    return textwrap.dedent(inspect.getsource(inspect.unwrap(thing)))


def definition(thing: object) -> ast.stmt:
    return ast.parse(source_of(thing)).body[0]


def function(thing: object, prefix: str, level: str) -> Iterator[str]:
    """The signature as it stands in the source, then the docstring."""
    node = definition(thing)
    lines = source_of(thing).splitlines()[node.lineno - 1 : node.body[0].lineno - 1]
    signature = re.sub(
        r"^def |(?<=\()self(, )?|^ +self,\n|(?<=  )self, ", "", "\n".join(lines), flags=re.M
    )
    if any("property" in ast.unparse(decorator) for decorator in node.decorator_list):
        signature = signature.replace("() ->", ":")
    yield f"{level} `{prefix}{node.name}`"
    yield textwrap.indent(signature.removesuffix(":"), "    ")
    yield prose(ast.get_docstring(node))


def prose(docstring: str | None) -> str:
    """Examples are indented, to show as code."""
    paragraphs = (docstring or "").split("\n\n")
    return "\n\n".join(textwrap.indent(p, "    ") if p[:3] == ">>>" else p for p in paragraphs)


def fields(kind: type) -> str:
    """A dataclass's fields as they stand in the source, with their comments."""
    lines = []
    for owner in filter(dataclasses.is_dataclass, reversed(kind.__mro__)):
        source, node = inspect.getsource(owner).splitlines(), definition(owner)
        body = node.body[1:] if ast.get_docstring(node) else node.body
        if data := [each for each in body if not isinstance(each, ast.FunctionDef)]:
            lines += source[data[0].lineno - 1 : data[-1].end_lineno]
    return "\n".join(lines)


def describe(thing: object, prefix: str) -> Iterator[str]:
    if not inspect.isclass(thing):
        yield from function(thing, prefix, "##")
        return
    yield f"## `{prefix}{thing.__name__}`"
    yield prose(ast.get_docstring(definition(thing)))
    yield fields(thing)
    owners = [each for each in thing.__mro__ if each is thing or dataclasses.is_dataclass(each)]
    for name, member in (item for owner in owners for item in vars(owner).items()):
        member = getattr(member, "fget", getattr(member, "func", member))  # of either property
        if inspect.isfunction(member) and name[0] != "_" and member.__doc__:
            yield from function(member, f"{thing.__name__}.", "###")


def reference() -> str:
    names = [*FIRST, *(name for name in coscout.__all__ if name not in FIRST)]
    homes = {"coscout": [getattr(coscout, name) for name in names]} | ELSEWHERE
    blocks = (
        block for home, things in homes.items() for t in things for block in describe(t, f"{home}.")
    )
    return "\n".join([OPENING, *(f"{block}\n" for block in blocks if block)])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
