"""`coscout inspect`."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coscout.cli.output import say

if TYPE_CHECKING:
    from coscout.records import Account
    from coscout.records.gaps import Gap

SHOWN_LINES = 10
SHOWN_TYPES = 6


def inspect(
    paths: Annotated[list[Path], typer.Argument(help="Export files, folders and archives.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
) -> None:
    """Tell what exports hold and lack, and what would become of each record."""
    from coscout import records

    account = records.inspect([path.expanduser() for path in paths])
    if as_json:
        print(account.to_json())
    else:
        print_account(account, in_full=True)


def print_account(account: "Account", in_full: bool = False) -> None:
    """`in_full` adds what the kept papers are like."""
    formats = Counter(file.format for file in account.files)
    files = ", ".join(f"{_counted(count, 'file')} of {name}" for name, count in formats.items())
    say(f"Found {_counted(account.records, 'record')} in {files}.", "bold")
    width = len(f"{account.records:,}") + 2
    for fate, count in ({"kept": account.papers} | account.left_out()).items():
        say(f"{count:>{width},}  {fate}")
    if in_full and account.papers:
        _print_contents(account)
    _print_list("Unreadable", account.problems)
    _print_list("Passed over", account.passed_over)
    for remedy, gaps in groupby(_by_remedy(account.lacking), lambda gap: gap.remedy):
        for gap in gaps:
            say(f"{gap} {gap.cost}", "yellow")
        say(f"  {remedy}")


def _by_remedy(gaps: list["Gap"]) -> list["Gap"]:
    """With those that one remedy mends side by side, so that it is told once."""
    remedies = [gap.remedy for gap in gaps]
    return sorted(gaps, key=lambda gap: remedies.index(gap.remedy))


def _print_contents(account: "Account") -> None:
    years = "-".join(map(str, dict.fromkeys((account.first_year, account.last_year))))
    say(f"Years: {years}")
    say(
        f"Authorships: {account.authorships:,} found; of those kept, {account.full_name_share:.0%} "
        f"have a full given name and {account.address_share:.0%} an address"
    )
    say(f"Abstracts: {account.abstract_share:.0%} of the papers")
    if types := [f"{name} {count:,}" for name, count in account.types.items()]:
        say(f"Types: {', '.join(types[:SHOWN_TYPES])}{', …' if types[SHOWN_TYPES:] else ''}")


def _print_list(heading: str, entries: Sequence[object]) -> None:
    for entry in entries[:SHOWN_LINES]:
        say(f"{heading}: {entry}.", "yellow")
    if len(entries) > SHOWN_LINES:
        say(f"  and {len(entries) - SHOWN_LINES:,} more, which `coscout inspect --json` lists.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
