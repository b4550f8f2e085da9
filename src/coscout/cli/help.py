"""`--help` as plain text under headings, which takes half the time of Typer's boxes."""

from inspect import cleandoc
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

Entry = tuple[str, str, str]  # heading, name, description


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return ["[OPTIONS]", *map(_spelling, arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        entries = []
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                if isinstance(parameter, TyperArgument):
                    entries.append(("Arguments", _spelling(parameter), parameter.help or ""))
                else:
                    entries.append((_heading(parameter, "Options"), *record))
        _write(formatter, entries)


class Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        entries = [
            (_heading(command, "Commands"), name, cleandoc(command.help or "").split("\n\n")[0])
            for name, command in self.commands.items()
        ]
        _write(formatter, entries)


def _spelling(argument: TyperArgument) -> str:
    name = (argument.metavar or argument.name or "").upper().strip("[].")
    name += "" if argument.nargs == 1 else "..."
    return name if argument.required else f"[{name}]"


def _heading(item: object, default: str) -> str:
    heading = getattr(item, "rich_help_panel", None)
    return heading if isinstance(heading, str) else default


def _write(formatter: Any, entries: list[Entry]) -> None:
    for heading in dict.fromkeys(entry[0] for entry in entries):
        with formatter.section(heading):
            formatter.write_dl([entry[1:] for entry in entries if entry[0] == heading])
